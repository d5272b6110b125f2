"""Right, wrong and declined for the ready model and two that people would try instead, on the same questions.

python benchmarks/peers.py FOLDER

FOLDER is that of ready.py. Each model runs with its defaults. A peer gives one string, which is right if it is so as
it stands or when parted at its commas and its "and"; it need not state a number's scale.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from ready import PUBLIC_SETS
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from drop_multispan import Example, load, read_examples
from drop_multispan.evaluation.predicting import predict_examples
from drop_multispan.evaluation.verdicts import VERDICTS, Verdict, verdict
from drop_multispan.ready.written import written_questions, written_rows

GENERATIVE = "google/flan-t5-base"
EXTRACTIVE = "deepset/roberta-base-squad2"
DECLINING = "unanswerable"
PROMPT = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".\n\n{}\n\n{}'
MAX_PASSAGE_TOKENS, MAX_ANSWER_TOKENS, BATCH = 900, 48, 8


def lenient_verdict(example: Example, text: str) -> Verdict:
    example = replace(example, scale=None)
    parts = [part for part in re.split(r",? and |[,;] ", text) if part]
    return "right" if verdict(example, parts) == "right" else verdict(example, [text])


def as_text(example: Example) -> str:
    return "\n".join([*(" | ".join(row) for row in example.table), example.context]).strip()


def generated_answers(name: str, examples: Sequence[Example]) -> Iterator[str]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)
    for start in range(0, len(examples), BATCH):
        batch = examples[start : start + BATCH]
        kept = tokenizer(list(map(as_text, batch)), truncation=True, max_length=MAX_PASSAGE_TOKENS)["input_ids"]
        passages = tokenizer.batch_decode(kept, skip_special_tokens=True)
        prompts = [PROMPT.format(passage, example.question) for passage, example in zip(passages, batch, strict=True)]
        with torch.inference_mode():
            inputs = tokenizer(prompts, padding=True, return_tensors="pt")
            tokens = model.generate(**inputs, max_new_tokens=MAX_ANSWER_TOKENS)
        for text in tokenizer.batch_decode(tokens, skip_special_tokens=True):
            yield "" if text.lower() == DECLINING else text


def marks_of(name: str, examples: Sequence[Example]) -> list[Verdict]:
    if name == GENERATIVE:
        examples = sorted(examples, key=lambda example: len(as_text(example)))  # for less padding
        return list(map(lenient_verdict, examples, generated_answers(name, examples)))
    model = load(name)
    answers = zip(examples, predict_examples(model, examples, progress=True), strict=True)
    if name == EXTRACTIVE:
        return [lenient_verdict(example, answer["answer"]) for example, answer in answers]
    return [verdict(example, answer["answers"], answer["scale"]) for example, answer in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", nargs="+", default=["ready", GENERATIVE, EXTRACTIVE])
    parser.add_argument("--sets", nargs="+", choices=PUBLIC_SETS, default=["drop"], help="beside the written ones")
    parser.add_argument("--questions", type=int, default=100, help="drawn at random from each set")
    args = parser.parse_args()

    sets = {"written": written_questions(written_rows("test"))}
    sets |= {name: read_examples(args.folder / PUBLIC_SETS[name][0]) for name in args.sets}
    print("| model | set | right | wrong | declined |\n| --- | --- | ---: | ---: | ---: |")
    for model in args.models:
        for name, examples in sets.items():
            counts = Counter(marks_of(model, random.Random(0).sample(examples, args.questions)))
            shares = " | ".join(f"{100 * counts[mark] / counts.total():.0f}" for mark in VERDICTS)
            print(f"| {model} | {name} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
