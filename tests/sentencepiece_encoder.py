"""An encoder's folder laid out as microsoft/deberta-v3-base is: spm.model, no tokenizer.json, float16 weights."""

import json

import sentencepiece
import torch
from tiny import tiny_encoder_config
from transformers import AutoModel, set_seed

from drop_multispan import generate


def save_sentencepiece_encoder(folder):
    folder.mkdir()
    specials = {"pad": (0, "[PAD]"), "bos": (1, "[CLS]"), "eos": (2, "[SEP]"), "unk": (3, "[UNK]")}
    with (folder / "spm.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(example.context for example in generate(40, seed=0)),
            model_writer=file,
            vocab_size=300,
            minloglevel=2,
            num_threads=1,
            **{f"{name}_id": number for name, (number, _) in specials.items()},
            **{f"{name}_piece": piece for name, (_, piece) in specials.items()},
        )
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False, "vocab_type": "spm"}))
    set_seed(0)
    config = tiny_encoder_config("deberta-v3")
    config.pad_token_id = 0
    torch.save(AutoModel.from_config(config).half().state_dict(), folder / "pytorch_model.bin")
    config.save_pretrained(folder)
    return folder
