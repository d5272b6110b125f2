"""The time of asking a long PDF, against that of another version, and of opening its saved index.

python benchmarks/document_times.py files/reports --baseline ../clone-of-0.2

The PDF is joined from the first pages of the folder's PDFs, and the questions are those of its questions.jsonl.
Each run is a new process, with that version's own ready model and defaults. Use an idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import pypdfium2

ROOT = Path(__file__).parents[1]
FEW_PAGES, MANY_PAGES = 50, 500

# It uses only what every version has, unless it is given an index.
RUN = """
import json, sys, time
job = json.loads(sys.argv[1])
now, times = getattr(time, job["clock"]), {}

def timed(name, work):
    start = now()
    result = work()
    times[name] = now() - start
    return result

def start_up():
    from drop_multispan import Documents, load
    return Documents, load(job["model"])

Documents, model = timed("start", start_up)
documents = timed("read", lambda: Documents(job["pdf"], **job["settings"]))
timed("first", lambda: documents.ask(job["questions"][0], model))
timed("others", lambda: [documents.ask(question, model) for question in job["questions"][1:]])
print(json.dumps(times))
"""


def joined_pdf(folder: Path, pages: int, scratch: Path) -> str:
    joined, target = pypdfium2.PdfDocument.new(), scratch / f"{pages}-pages.pdf"
    for path in cycle(sorted(folder.glob("*.pdf"))):
        source = pypdfium2.PdfDocument(path)
        joined.import_pages(source, list(range(min(len(source), pages - len(joined)))))
        if len(joined) == pages:
            break
    joined.save(target)
    return str(target)


def run(version: Path, job: dict[str, Any], **changes: Any) -> dict[str, float]:
    environment = os.environ | {"PYTHONPATH": str(version.resolve())}
    command = [sys.executable, "-c", RUN, json.dumps(job | changes)]
    return json.loads(subprocess.check_output(command, cwd=version, env=environment))


def report(work: str, baseline: float, measured: float, target: str) -> None:
    print(f"| {work} | {baseline:.3f} | {measured:.3f} | {measured / baseline:.3g} | {target} |", flush=True)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--baseline", type=Path, required=True, help="A clone of the version to compare with.")
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--questions", type=int, default=30)
    parser.add_argument("--process_time", action="store_true", help="Count processor time, on a busy machine.")
    args = parser.parse_args(argv)
    lines = (args.folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line)["question"] for line in lines[: args.questions + 1]]
    later = len(questions) - 1
    with tempfile.TemporaryDirectory() as scratch:
        pdf, few, many = (joined_pdf(args.folder, n, Path(scratch)) for n in (args.pages, FEW_PAGES, MANY_PAGES))
        job = {"pdf": pdf, "questions": questions, "model": "ready", "settings": {}}
        job["clock"] = "process_time" if args.process_time else "perf_counter"
        print("| work | baseline, seconds | measured | ratio | target |\n| --- | ---: | ---: | ---: | ---: |")

        old, new = run(args.baseline, job), run(ROOT, job)
        report("A question, after indexing", old["others"] / later, new["others"] / later, "2")
        for work, steps in (
            ("from the program's start", ("start", "read", "first")),
            ("with the model loaded", ("read", "first")),
        ):
            seconds = (sum(times[step] for step in steps) for times in (old, new))
            report(f"The first question on {args.pages} pages, {work}", *seconds, "3")

        saving = {"questions": questions[:1], "settings": {"index": f"{scratch}/index"}}
        built, opened = run(ROOT, job, **saving), run(ROOT, job, **saving)
        report("Opening a saved index, against building it", built["read"], opened["read"], "0.1")

        seconds = (run(ROOT, job, pdf=path)["others"] / later for path in (few, many))
        report(f"A question on {MANY_PAGES} pages, against {FEW_PAGES}", *seconds, "1.5")


if __name__ == "__main__":
    main()
