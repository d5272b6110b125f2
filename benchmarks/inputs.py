"""The questions and the encoder of a benchmark, which need no download."""

import argparse
import string
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tokenizers import normalizers, pre_tokenizers
from transformers import BertConfig, BertModel, BertTokenizer, set_seed

from drop_multispan.data.example import Example
from drop_multispan.data.reading.questions import read_examples
from drop_multispan.generator import generate
from drop_multispan.training.arguments import DEFAULT_ENCODER

VOCABULARY = 30522
PEER = "distilbert/distilbert-base-cased-distilled-squad"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help="a DROP file; without one, questions are generated")
    parser.add_argument("--model_name_or_path", default=DEFAULT_ENCODER, help="a pretrained encoder")
    parser.add_argument("--random_layers", type=int, help="use a random encoder of MiniLM's width, with so many layers")


def read_questions(args: argparse.Namespace) -> list[Example]:
    return read_examples(args.file) if args.file else generate(3000, seed=0)


def find_encoder(args: argparse.Namespace, examples: Sequence[Example], folder: Path) -> str:
    """The name of the pretrained encoder, or the folder into which a random one has been saved."""
    if not args.random_layers:
        return args.model_name_or_path
    texts = sorted({text for example in examples for text in (example.question, example.context)})
    text = normalizers.BertNormalizer().normalize_str(" ".join(texts))
    words = Counter(word for word, _ in pre_tokenizers.BertPreTokenizer().pre_tokenize_str(text))
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    pieces += [word for word, _ in words.most_common(VOCABULARY - len(pieces))]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(dict.fromkeys(pieces))}).save_pretrained(folder)
    sizes = {"hidden_size": 384, "num_attention_heads": 12, "intermediate_size": 1536, "vocab_size": VOCABULARY}
    set_seed(0)
    BertModel(BertConfig(num_hidden_layers=args.random_layers, **sizes), add_pooling_layer=False).save_pretrained(
        folder
    )
    return str(folder)
