"""The server's rate, what a large request costs small ones, and the peak memory of `predict --file` (Linux).

python benchmarks/serving.py rate drop_dev.json
python benchmarks/serving.py beside drop_dev.json
python benchmarks/serving.py memory drop_dev.json --canned
"""

import argparse
import json
import multiprocessing
import random
import re
import select
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import urlopen

import pandas as pd

from drop_multispan import Example, generate, read_examples
from drop_multispan.cli import main as run_command
from drop_multispan.commands import answering
from drop_multispan.evaluation.predicting import predict_examples

WARM_UP = 8
SAVERS: dict[str, Callable[[pd.DataFrame, Path], Any]] = {
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


def model_flags(args: argparse.Namespace) -> list[str]:
    return [args.model, "--precision", args.precision, *(["--device", args.device] if args.device else [])]


@contextmanager
def running_server(args: argparse.Namespace) -> Iterator[str]:
    """The URL of the real command, in a process of its own."""
    command = [sys.executable, "-m", "drop_multispan", "serve", *model_flags(args), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())
            if not url:
                raise SystemExit("The server did not start.")
            yield url[0]
        finally:
            server.terminate()


def ask(url: str, example: Example) -> dict[str, Any] | None:
    inputs = {"question": example.question, "context": example.context, "table": example.table or None}
    try:
        with urlopen(url, json.dumps({"inputs": inputs}).encode()) as reply:
            return json.load(reply)
    except OSError as error:
        print(f"Lost {example.id}: {error}", file=sys.stderr)
        return None


def timed(answer: Callable[[Sequence[Example]], list], examples: Sequence[Example]) -> tuple[float, list]:
    """The questions a second, and their answers."""
    started = time.perf_counter()
    answers = answer(examples)
    return len(examples) / (time.perf_counter() - started), answers


def rate(args: argparse.Namespace, examples: list[Example]) -> None:
    """Each client asks one question at a time. The questions come in random order, as unrelated clients' would."""
    model = answering.load_model(args)
    sample = random.Random(0).sample(examples, min(len(examples), WARM_UP + args.questions))
    warm_up, asked = sample[:WARM_UP], sample[WARM_UP:]

    def on_a_list(examples: Sequence[Example]) -> list:
        return predict_examples(model, examples, precision=args.precision)

    with running_server(args) as url, ThreadPoolExecutor(args.clients) as clients:

        def served(examples: Sequence[Example]) -> list:
            return list(clients.map(partial(ask, url), examples))

        on_a_list(warm_up)
        served(warm_up)
        print("| `predict`, a second | served, a second | ratio | lost | answered differently |")
        print("| ---: | ---: | ---: | ---: | ---: |")
        for _ in range(args.repeats):
            list_rate, expected = timed(on_a_list, asked)
            served_rate, replies = timed(served, asked)
            pairs = zip(replies, expected, strict=True)
            different = sum(reply is not None and reply["answers"] != answer["answers"] for reply, answer in pairs)
            rates = f"{list_rate:.1f} | {served_rate:.1f} | {served_rate / list_rate:.2f}"
            print(f"| {rates} | {replies.count(None)} | {different} |", flush=True)


def large_requests(examples: Sequence[Example], size: float) -> dict[str, dict[str, Any]]:
    """At `size` 1, each is close to a default limit: of a passage, of a request's work, and of its bytes."""
    text = " ".join(islice(cycle(example.context for example in examples if example.context), 20_000))
    rows = [[f"Store {n}", f"Region {n % 7}", str(100 + 37 * n % 400)] for n in range(int(200_000 * size))]
    return {
        "one long passage": {"question": "Who won?", "context": text[: int(1_000_000 * size)]},
        "256 questions": {"question": [f"Who won game {n}?" for n in range(256)], "context": text[: int(5_700 * size)]},
        "a long table": {"question": "What is the total of sales?", "table": [["Store", "Region", "Sales"], *rows]},
    }


@contextmanager
def sending(url: str, inputs: dict[str, Any]) -> Iterator[set[int]]:
    """One client sends this request again and again, and leaves when the block ends. It gives the replies' statuses."""
    body, statuses, done = json.dumps({"inputs": inputs}).encode(), set(), threading.Event()

    def send() -> None:
        connection = HTTPConnection(urlsplit(url).netloc)
        while not done.is_set() and statuses <= {200}:
            connection.request("POST", "/", body)
            while not (done.is_set() or select.select([connection.sock], [], [], 0.1)[0]):
                pass
            if not done.is_set():
                with connection.getresponse() as reply:
                    reply.read()
                    statuses.add(reply.status)
        connection.close()

    with ThreadPoolExecutor(1) as client:
        sent = client.submit(send)
        try:
            yield statuses
        finally:
            done.set()
        sent.result()


def beside(args: argparse.Namespace, examples: list[Example]) -> None:
    """How long small requests wait beside a client that sends large ones, against their wait without it."""
    asked = random.Random(0).sample(examples, min(len(examples), args.questions))

    def measure(url: str) -> tuple[float, int, float]:
        """The mean wait, the requests lost, and the longest wait for /health."""

        def wait_for(example: Example) -> float | None:
            started = time.perf_counter()
            return ask(url, example) and time.perf_counter() - started

        with ThreadPoolExecutor(args.clients) as clients:
            replies, health = [clients.submit(wait_for, example) for example in asked], 0.0
            while wait(replies, timeout=0.1).not_done:
                started = time.perf_counter()
                urlopen(f"{url}/health").close()
                health = max(health, time.perf_counter() - started)
        waits = [reply.result() for reply in replies]
        return statistics.fmean(filter(None, waits)), waits.count(None), health

    print("| beside | mean wait alone | mean wait beside it | ratio | lost | longest wait for `/health` |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    with running_server(args) as url:
        for example in asked[:WARM_UP]:
            ask(url, example)
        alone = measure(url)[0]
        for name, inputs in large_requests(examples, args.size).items():
            with sending(url, inputs) as statuses:
                waited, lost, health = measure(url)
            figures = f"{alone:.2f} s | {waited:.2f} s | {waited / alone:.2f} | {lost} | {health:.2f} s"
            print(f"| {name} | {figures if statuses <= {200} else f'refused with {max(statuses)}'} |", flush=True)


def peak_megabytes(command: list[str], canned: bool) -> float:
    """Run the command in this process, which must be a new one."""
    real = answering.predictor

    def canned_predictor(model: Any, settings: dict[str, Any], given: answering.Given) -> answering.Predict:
        [answer] = real(model, settings, given)([Example("canned", "Who won?", "The Owls won 24-20.")])
        return lambda examples: [answer] * len(examples)

    if canned:
        answering.predictor = canned_predictor
    run_command(command)
    # `getrusage` would count the parent's peak too.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def memory(args: argparse.Namespace, examples: list[Example]) -> None:
    """Every row has an id and a passage of its own, so that nothing is shared."""
    print("| format | rows | file | peak memory |\n| --- | ---: | ---: | ---: |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for form in args.formats:
            for count in args.rows:
                repeated = enumerate(islice(cycle(examples), count))
                rows = [(f"q{n}", e.question, f"{e.context} Copy {n}.") for n, e in repeated]
                file = Path(folder, f"questions.{form}")
                SAVERS[form](pd.DataFrame(rows, columns=["id", "question", "context"]), file)
                command = ["predict", *model_flags(args), "--file", str(file), "--output", f"{folder}/answers.csv"]
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                    peak = child.submit(peak_megabytes, command, args.canned).result()
                print(f"| {form} | {count:,} | {file.stat().st_size / 1e6:.0f} MB | {peak:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["rate", "beside", "memory"])
    parser.add_argument("file", nargs="?", help="a file of questions; without one, they are generated")
    parser.add_argument("--model", default="ready")
    parser.add_argument("--device")
    parser.add_argument("--precision", default="auto")
    group = parser.add_argument_group("rate and beside")
    group.add_argument("--questions", type=int, default=480)
    group.add_argument("--clients", type=int, default=32)
    group.add_argument("--repeats", type=int, default=2, help="of rate")
    group.add_argument("--size", type=float, default=1, help="of the large requests, as a share of the limits")
    group = parser.add_argument_group("memory")
    group.add_argument("--rows", nargs="+", type=int, default=[20_000, 200_000])
    group.add_argument("--formats", nargs="+", choices=SAVERS, default=list(SAVERS))
    group.add_argument("--canned", action="store_true", help="load the model, but repeat one answer, to save hours")
    args = parser.parse_args()
    examples = read_examples(args.file, labelled=False) if args.file else generate(3000, seed=0)
    {"rate": rate, "beside": beside, "memory": memory}[args.measure](args, examples)


if __name__ == "__main__":
    main()
