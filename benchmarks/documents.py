"""What searching costs in F1, and how the time of a question grows with the documents.

python benchmarks/documents.py squad_dev.json.gz squad_train.json.gz

Every article of these SQuAD files becomes a text file. The first file's answerable questions are asked.
"""

import argparse
import gzip
import json
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from drop_multispan import Documents, DropModel, load
from drop_multispan.metric import score_answer
from drop_multispan.training.cpu_kernels import cpu_kernels

PAGE_CHARS = 3000
FEW_PAGES, MANY_PAGES = 50, 500
LEAST_F1_KEPT = 0.75
MOST_TIME_RATIO = 1.5

Article = dict[str, Any]  # as in SQuAD's files


class Question(NamedTuple):
    text: str
    paragraph: str
    answers: list[list[str]]


def read_articles(path: Path) -> list[Article]:
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)["data"]


def sample_questions(articles: Sequence[Article], count: int | None) -> list[Question]:
    questions = [
        Question(asked["question"], paragraph["context"], [[answer["text"]] for answer in asked["answers"]])
        for article in articles
        for paragraph in article["paragraphs"]
        for asked in paragraph["qas"]
        if asked["answers"]
    ]
    return random.Random(0).sample(questions, min(count or len(questions), len(questions)))


def first_pages(articles: Sequence[Article], pages: int) -> Iterator[Article]:
    room = pages * PAGE_CHARS
    for article in articles:
        kept = []
        for paragraph in article["paragraphs"]:
            if room > 0:
                kept.append(paragraph)
                room -= len(paragraph["context"])
        if kept:
            yield article | {"paragraphs": kept}


def count_pages(articles: Sequence[Article]) -> float:
    return sum(len(paragraph["context"]) for article in articles for paragraph in article["paragraphs"]) / PAGE_CHARS


def index(articles: Sequence[Article]) -> Documents:
    with tempfile.TemporaryDirectory() as folder:
        for number, article in enumerate(articles):
            parts = [article["title"].replace("_", " "), *(paragraph["context"] for paragraph in article["paragraphs"])]
            Path(folder, f"article-{number}.txt").write_text("\n\n".join(parts), encoding="utf-8")
        start = time.process_time()
        documents = Documents(folder)
    print(f"Read and indexed {count_pages(articles):.0f} pages in {time.process_time() - start:.1f} CPU seconds.")
    return documents


def f1(questions: Sequence[Question], answers: Sequence[Any]) -> float:
    pairs = zip(questions, answers, strict=True)
    return 100 * mean(score_answer(answer["answers"], question.answers)[1] for question, answer in pairs)


def measure_f1(model: DropModel, articles: Sequence[Article], questions: Sequence[Question]) -> None:
    documents = index(articles)
    given = f1(questions, model.predict([q.text for q in questions], [q.paragraph for q in questions]))
    answers = [documents.ask(question.text, model) for question in questions]
    searched = f1(questions, answers)
    print(f"F1 on {len(questions):,} questions: {given:.1f} given the paragraph, {searched:.1f} from the documents.")
    print(f"Declined: {mean(not answer['answers'] for answer in answers):.1%}.")
    print(f"F1 kept: {searched / given if given else float('nan'):.1%} (target: at least {LEAST_F1_KEPT:.0%}).")


def measure_time(model: DropModel, articles: Sequence[Article], count: int) -> None:
    """The same questions go to both collections by turns, so that a change in the machine's load affects both."""
    few, many = (list(first_pages(articles, pages)) for pages in (FEW_PAGES, MANY_PAGES))
    collections, questions = [index(few), index(many)], sample_questions(few, count)
    collections[0].ask("Is the model warm?", model)
    seconds = [0.0, 0.0]
    for question in questions:
        for number, documents in enumerate(collections):
            start = time.process_time()
            documents.ask(question.text, model)
            seconds[number] += (time.process_time() - start) / len(questions)
    for part, cost in zip((few, many), seconds, strict=True):
        print(f"A question on {count_pages(part):.0f} pages: {cost:.3f} CPU seconds.")
    print(f"Time ratio: {seconds[1] / seconds[0]:.2f} (target: at most {MOST_TIME_RATIO}).")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="Files in SQuAD's layout, perhaps gzipped.")
    parser.add_argument("--model", default="ready")
    parser.add_argument("--questions", type=int, help="Score a random sample of this size. Default: all.")
    parser.add_argument("--timed_questions", type=int, default=50)
    args = parser.parse_args(argv)
    by_file = [read_articles(path) for path in args.files]
    articles = [article for of_file in by_file for article in of_file]
    model = load(args.model)
    with cpu_kernels(model):
        measure_f1(model, articles, sample_questions(by_file[0], args.questions))
        measure_time(model, articles, min(args.timed_questions, args.questions or args.timed_questions))


if __name__ == "__main__":
    main()
