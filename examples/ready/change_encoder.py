"""Put a trained model's heads on another encoder of the same width and tokenizer.

    python examples/ready/change_encoder.py outputs/ready-10 deepset/roberta-base-squad2 questions.jsonl outputs/new

The result answers badly until it is trained, best with the old model as `--teacher_name_or_path`.
"""

import argparse
import random

import torch
from torch import Tensor, nn

from drop_multispan import DropModel, load
from drop_multispan.data.example import Example
from drop_multispan.data.reading.questions import read_examples
from drop_multispan.model.config.configuration_drop import OPTIONS

SAMPLE = 32  # questions on which the two encoders' vectors are compared


def with_encoder(old: DropModel, encoder: str) -> DropModel:
    """The old heads on a new encoder. The tokenizer stays, since a teacher and its student must have the same one."""
    options = {name: getattr(old.config, name) for name in OPTIONS} | {"min_score": 0.0}
    new = DropModel.from_encoder_pretrained(encoder, **options)
    heads = {name: weight for name, weight in old.state_dict().items() if not name.startswith("encoder.")}
    new.load_state_dict(new.state_dict() | heads)
    new.processor, new.config.license = old.processor.with_config(new.config), old.config.license
    return new


@torch.no_grad()
def match_vectors(new: DropModel, old: DropModel, examples: list[Example]) -> None:
    """Rescale the last normalisation, so that each dimension has the mean and the spread that the heads know."""
    given, wanted = vectors(new, examples), vectors(old, examples)
    norm = [module for module in new.encoder.modules() if isinstance(module, nn.LayerNorm)][-1]
    factor = wanted.std(0) / given.std(0)
    norm.weight.mul_(factor)
    norm.bias.sub_(given.mean(0)).mul_(factor).add_(wanted.mean(0))


def vectors(model: DropModel, examples: list[Example]) -> Tensor:
    found: list[Tensor] = []
    with model.encoder.register_forward_hook(lambda _, __, output: found.append(output[0].flatten(0, 1))):
        for example in examples:
            model(**model.processor(example.question, example.context, table=example.passage.table or None))
    return torch.cat(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("model", "encoder", "questions", "output_dir"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    old = load(arguments.model)
    new = with_encoder(old, arguments.encoder)
    match_vectors(new, old, random.Random(0).sample(read_examples(arguments.questions), SAMPLE))
    new.save_pretrained(arguments.output_dir)


if __name__ == "__main__":
    main()
