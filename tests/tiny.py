"""Tiny random encoders of each family, with real tokenizers trained on the spot. Nothing is downloaded."""

import string
from collections import Counter
from functools import cache

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, set_seed

from drop_multispan.generator import generate
from drop_multispan.model.config.configuration_drop import DropConfig
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.model.modeling_drop import DropModel

_SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
_RELATIVE = {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["c2p", "p2c"]}
_SPECIAL_IDS = {"bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}

# Every head, and every option that adds weights.
EVERYTHING = {"heads": list(HEADS), "hints": True, "table_features": True, "scales": True, "null_score": True}

# For each family: its kind of tokenizer, its model type, and what its config needs.
FAMILIES = {
    "bert": ("wordpiece", "bert", _SIZES),
    "distilbert": ("wordpiece", "distilbert", {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64}),
    "roberta": ("bytes", "roberta", _SIZES | {"max_position_embeddings": 514, "type_vocab_size": 1}),
    "deberta": ("bytes", "deberta", _SIZES | _RELATIVE),
    "deberta-v2": ("unigram", "deberta-v2", _SIZES | _RELATIVE | {"conv_kernel_size": 3, "position_buckets": 16}),
    "deberta-v3": ("unigram", "deberta-v2", _SIZES | _RELATIVE | {"position_buckets": 16, "share_att_key": True}),
    "modernbert": ("bytes", "modernbert", _SIZES | _SPECIAL_IDS | {"local_attention": 16}),
}


@cache
def tiny_tokenizer(kind="wordpiece"):
    examples = generate(300, seed=0)
    corpus = sorted({text for example in examples for text in (example.context, example.question)})
    alphabet = list(string.ascii_letters + string.digits + string.punctuation)
    common = {"special_tokens": ["[UNK]", "[PAD]", "[CLS]", "[SEP]"], "vocab_size": 1200, "show_progress": False}
    if kind == "wordpiece":
        # Built from counts, because WordPiece training breaks ties differently in each process.
        words = Counter(word for word, _ in pre_tokenizers.BertPreTokenizer().pre_tokenize_str(" ".join(corpus)))
        usual = [word.lower() for word, _ in words.most_common(1000)]
        pieces = dict.fromkeys([*common["special_tokens"], *alphabet, *(f"##{c}" for c in alphabet), *usual])
        backend = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
        backend.normalizer, backend.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    elif kind == "bytes":
        backend = Tokenizer(models.BPE())
        backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
        trainer = trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **common)
        backend.train_from_iterator(corpus, trainer)
    else:
        backend = Tokenizer(models.Unigram())
        backend.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(initial_alphabet=alphabet, unk_token="[UNK]", **common)
        backend.train_from_iterator(corpus, trainer)
    backend.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    names = {f"{name}_token": f"[{name.upper()}]" for name in ("unk", "pad", "cls", "sep")}
    inputs = ["input_ids", "token_type_ids", "attention_mask"]
    return PreTrainedTokenizerFast(tokenizer_object=backend, model_input_names=inputs, **names)


def tiny_encoder_config(family="bert"):
    kind, model_type, sizes = FAMILIES[family]
    return AutoConfig.for_model(model_type, vocab_size=len(tiny_tokenizer(kind)), pad_token_id=1, **sizes)


def tiny_model(family="bert", seed=0, **options):
    """An untrained model, in evaluation mode."""
    set_seed(seed)
    config = DropConfig(encoder_config=tiny_encoder_config(family), **options)
    return DropModel(config, tiny_tokenizer(FAMILIES[family][0])).eval()


def sharpened(model):
    """Random weights are so small that every input would give nearly the same scores."""
    set_seed(0)
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if model.config.base_model is None or not name.startswith("encoder"):
                weight.add_(0.5 * torch.randn_like(weight) / weight.shape[-1] ** 0.5)
    return model


def save_tiny_encoder(folder, family="bert", auto_class=AutoModel):
    """A folder to give as --model_name_or_path."""
    set_seed(0)
    auto_class.from_config(tiny_encoder_config(family)).save_pretrained(folder)
    tiny_tokenizer(FAMILIES[family][0]).save_pretrained(folder)
    return str(folder)
