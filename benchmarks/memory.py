"""Peak memory and processor time at the sizes of docs/how-to/scale.md, each case in its own capped process (Linux).

python benchmarks/memory.py drop_dataset_dev.json --cases full-drop
python benchmarks/memory.py --random_layers 1 --cases report table word million
"""

import argparse
import json
import multiprocessing
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import datasets
import transformers
from inputs import add_arguments, find_encoder, read_questions

from drop_multispan import DropModel, Example, Run, parse_arguments
from drop_multispan.model.heads.head_table import HEADS

if sys.platform != "linux":
    sys.exit("This benchmark caps and measures a process's memory as Linux does, and runs only there.")

import resource

FULL_DROP = 77_000
STEPS = 2
CAP_BYTES = 4 * 10**9


def prose(examples: Sequence[Example], characters: int) -> str:
    passages = list(dict.fromkeys(example.context for example in examples))
    return "\n\n".join(islice(cycle(passages), characters // min(map(len, passages)) + 1))[:characters]


def table(numbers: int) -> str:
    chance = random.Random(0)
    return "\n".join(
        f"Plot {n} | {' | '.join(str(chance.randrange(9999)) for _ in range(4))}" for n in range(numbers // 5)
    )


# A passage at some share of its full size.
PASSAGES: dict[str, Callable[[Sequence[Example], float], str]] = {
    "report": lambda examples, share: prose(examples, int(300_000 * share)),  # 100 pages
    "table": lambda examples, share: table(int(5000 * share)),
    "word": lambda examples, share: " ".join(["buffalo"] * int(10_000 * share)),
    "million": lambda examples, share: prose(examples, int(1_000_000 * share)),
}


def write_drop(path: Path, examples: Sequence[Example]) -> None:
    passages: dict[str, list] = {}
    for example in examples:
        answer = {"spans": example.answers[0], "number": "", "date": dict.fromkeys(("day", "month", "year"), "")}
        if example.type == "number":
            answer |= {"spans": [], "number": example.answers[0][0]}
        pair = {"query_id": example.id, "question": example.question, "answer": answer}
        passages.setdefault(example.context, []).append(pair)
    path.write_text(
        json.dumps({n: {"passage": text, "qa_pairs": pairs} for n, (text, pairs) in enumerate(passages.items())})
    )


def replicated(examples: Sequence[Example], count: int) -> list[Example]:
    """Each copy of a passage differs, so that it shares neither work nor memory with the others."""
    return [
        Example(str(n), e.question, f"{e.context} Copy {n // len(examples)}.", e.answers[:1], e.type)
        for n, e in enumerate(islice(cycle(examples), count))
    ]


def questions_on(passage: str) -> list[Example]:
    """A batch with every kind of answer."""
    words = passage.split()
    answers = [[words[-2]], [" ".join(words[-5:-2])], [words[0], " ".join(words[1:3])], ["3"], ["1234"], ["May 1921"]]
    return [
        Example(str(n), f"What does the text say about {words[n]}?", passage, [answer])
        for n, answer in enumerate(answers * 2)
    ]


def train(encoder: str, file: Path, *flags: str) -> None:
    flags += ("--max_steps", str(STEPS), "--save_strategy", "no", "--disable_tqdm", "true", "--use_cpu")
    paths = "--model_name_or_path", encoder, "--train_file", str(file), "--output_dir", str(file.with_suffix(""))
    Run(parse_arguments([*paths, *flags])).train()


def answer(encoder: str, passage: str) -> None:
    model = DropModel.from_encoder_pretrained(encoder, heads=list(HEADS))
    # A long list of answers makes many heads decode, whichever an untrained model prefers.
    model.predict("What does the text say about the first year?", passage, top_k=20)


def measure(name: str, work: Callable, *args: Any) -> bool:
    def child() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES,) * 2)
        started = time.process_time()
        with redirect_stdout(sys.stderr):
            work(*args)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        print(f"| {name} | {time.process_time() - started:.1f} s | {peak:.2f} GB |", flush=True)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    if process.exitcode:
        print(f"| {name} | failed | |", flush=True)
    return not process.exitcode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--cases", nargs="+", choices=["full-drop", *PASSAGES], default=["full-drop", *PASSAGES])
    parser.add_argument("--shares", nargs="+", type=float, default=[1], help="of the full sizes, to see the growth")
    args = parser.parse_args()

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    examples, passed = read_questions(args), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        datasets.config.HF_DATASETS_CACHE = folder / "cache"
        encoder = find_encoder(args, examples, folder / "encoder")
        print("| case | processor time | peak memory |\n| --- | --- | --- |", flush=True)
        for case in args.cases:
            for share in args.shares:
                file, label = folder / f"{case}-{share}.json", case if share == 1 else f"{case} × {share:g}"
                if case == "full-drop":
                    write_drop(file, replicated(examples, int(FULL_DROP * share)))
                    passed.append(measure(label, train, encoder, file))
                    continue
                passage = PASSAGES[case](examples, share)
                write_drop(file, questions_on(passage))
                passed.append(measure(f"{label}, training", train, encoder, file, "--heads", *HEADS))
                passed.append(measure(f"{label}, answering", answer, encoder, passage))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
