"""A tiny token-classification model whose weights are set by hand, so that it knows a few names for certain."""

import torch
from tiny import tiny_encoder_config, tiny_tokenizer
from transformers import AutoModelForTokenClassification

# Single letters, because each is sure to be one token.
NAMES = {"B-PER": "pqr", "B-ORG": "xy"}


def save_tiny_ner(folder):
    """It reads 32 tokens at a time, and takes P, Q and R for people, and X and Y for organisations."""
    config, tokenizer = tiny_encoder_config(), tiny_tokenizer()
    config.update({"id2label": dict(enumerate(["O", *NAMES])), "max_position_embeddings": 32})
    model = AutoModelForTokenClassification.from_config(config)
    with torch.no_grad():
        for name, weight in model.named_parameters():
            weight.fill_(name.endswith("LayerNorm.weight"))
        model.classifier.bias[0] = 1
        for label, letters in enumerate(NAMES.values(), 1):
            model.get_input_embeddings().weight[tokenizer.convert_tokens_to_ids(list(letters)), label] = 1
            model.classifier.weight[label, label] = 1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
