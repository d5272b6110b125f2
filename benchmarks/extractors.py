"""What questions over real passages and tables add to a short training, against as many over invented ones.

python benchmarks/extractors.py real drop_train_2.json.gz tatqa_train.json.gz
python benchmarks/extractors.py invented drop_train_2.json.gz tatqa_train.json.gz

Both runs train a small encoder on the same public and written questions, and score passages that were held out.
"""

import argparse
import random
import tempfile

from transformers import set_seed

from drop_multispan import DropModel, DropTrainer, DropTrainingArguments, Example
from drop_multispan.data.reading.questions import hold_out, read_examples
from drop_multispan.generator import REAL_KINDS, generate, generate_from, generate_from_tables
from drop_multispan.generator.kinds import TABLE_WEIGHTS
from drop_multispan.model.config.configuration_drop import OPTIONS
from drop_multispan.ready.written import written_questions, written_rows
from drop_multispan.training.arguments import DEFAULT_ENCODER
from drop_multispan.training.recipes import load_recipe

# Questions at `--size 1`: for training, of each public set and written; generated, of prose and of tables; scored.
PUBLIC, WRITTEN, GENERATED, SCORED = 500, 1000, 600, 600


def generated(kind: str, prose: list[Example], reports: list[Example], count: int, seed: int) -> list[Example]:
    if kind == "invented":
        return generate(count, seed, kinds=REAL_KINDS) + generate(count, seed + 1, kinds=list(TABLE_WEIGHTS))
    passages = list(dict.fromkeys(example.context for example in prose))
    return generate_from(passages, count, seed) + generate_from_tables(reports, count, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["real", "invented"])
    parser.add_argument("drop")
    parser.add_argument("tatqa")
    parser.add_argument("--size", type=float, default=1, help="multiplies the numbers of questions")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    def sample(examples: list[Example], count: int) -> list[Example]:
        return random.Random(args.seed).sample(examples, min(len(examples), round(count * args.size)))

    prose, held_prose = hold_out(read_examples(args.drop), 0.3, 0)
    reports, held_reports = hold_out(read_examples(args.tatqa), 0.3, 0)
    written, held_written = (written_questions(written_rows(part)) for part in ("train", "validation"))
    training = sample(prose, PUBLIC) + sample(reports, PUBLIC) + sample(written, WRITTEN)
    training += generated(args.kind, prose, reports, round(GENERATED * args.size), args.seed)

    set_seed(args.seed)
    options = {name: value for name, value in load_recipe("reports").items() if name in OPTIONS}
    model = DropModel.from_encoder_pretrained(DEFAULT_ENCODER, **options | {"max_train_windows": 1})
    with tempfile.TemporaryDirectory() as folder:
        rates = {"learning_rate": 2e-4, "head_learning_rate": 1e-3, "per_device_train_batch_size": 8}
        plain = {"num_train_epochs": 1, "freeze_embeddings": True, "save_strategy": "no", "seed": args.seed}
        trainer = DropTrainer(model, DropTrainingArguments(folder, **rates, **plain), training)
        trainer.train()
        for name, held in {"DROP": held_prose, "TAT-QA": held_reports, "written": held_written}.items():
            scores = trainer.evaluate(sample([example for example in held if any(example.answers)], SCORED))
            print(f"| {args.kind} | {name} | F1 {scores['eval_f1']:.1f} | loss {scores['eval_loss']:.2f} |", flush=True)


if __name__ == "__main__":
    main()
