"""Answering a file's questions a chunk at a time, and writing --output."""

import argparse
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from tqdm.auto import tqdm

from ..data.example import Example
from ..data.reading.questions import Question
from ..display.terminal import printable
from ..display.wording import cell_names
from ..files.journal import Journal
from ..files.spool import Recomputed
from ..files.writing import SHEETS, Records, join_answers, output_format, write_leaderboard, write_rows
from ..model.config.errors import InputError
from .answering import Predict, Ranked, Result, input_files

# Large chunks sort into batches with little padding. The first ones are small, so that answers come soon.
_CHUNK_QUESTIONS = 256
_FIRST_CHUNK_CHARACTERS = 16_000
_CHUNK_CHARACTERS = 512_000


def check_settings(predict: Predict) -> None:
    """A wrong setting must stop the run at its start, so that any later refusal is a row's own."""
    predict([Example("trial", "Q", "1")])


def answer_chunks(
    predict: Predict, questions: Collection[Question], file: str, answers: list[Result] | Journal
) -> Iterator[list[tuple[Question, Result]]]:
    """Each question with its answer or `error`, in order. Those that `answers` lacks are worked out and added to it."""
    finished = islice(answers, len(answers))
    with tqdm(total=len(questions), initial=len(answers), unit="question", disable=None) as progress:
        for chunk in _chunks(questions):
            found = list(islice(finished, len(chunk)))
            if remaining := chunk[len(found) :]:
                new = _answer(predict, remaining, file)
                answers.extend(new)
                progress.update(len(new))
                found += new
            progress.clear()  # the bar makes way for whatever is printed
            for answer in found:
                if "error" in answer:
                    print(printable(answer["error"]), file=sys.stderr)
            yield list(zip(chunk, found, strict=True))
            progress.refresh()


def _chunks(questions: Iterable[Question]) -> Iterator[list[Question]]:
    """They depend on the file alone, so a resumed run makes the batches that an unbroken one would."""
    chunk: list[Question] = []
    characters, limit = 0, _FIRST_CHUNK_CHARACTERS
    for question in questions:
        chunk.append(question)
        characters += question.example.passage.characters
        if len(chunk) == _CHUNK_QUESTIONS or characters >= limit:
            yield chunk
            chunk, characters, limit = [], 0, min(2 * limit, _CHUNK_CHARACTERS)
    if chunk:
        yield chunk


def _answer(predict: Predict, questions: Sequence[Question], file: str) -> list[Result]:
    good = [question.example for question in questions if not question.error]
    try:
        found = iter(predict(good) if good else [])
    except InputError as error:
        if len(questions) == 1:
            return [{"error": f"{file}, id {good[0].id!r}: {error}"}]
        middle = len(questions) // 2
        return _answer(predict, questions[:middle], file) + _answer(predict, questions[middle:], file)
    return [{"error": question.error} if question.error else next(found) for question in questions]


def with_ids(questions: Iterable[Question], answers: Iterable[Result]) -> Iterator[tuple[str, Ranked]]:
    """The id and the answer of each question that was not refused."""
    pairs = zip(questions, answers, strict=True)
    return ((question.example.id, answer) for question, answer in pairs if "error" not in answer)


def write_output(args: argparse.Namespace, questions: Iterable[Question], answers: Iterable[Result]) -> None:
    """Write --output. A sheet names the cells of the evidence in a column of their own."""
    form = output_format(args.output, args.format)
    if form == "leaderboard":
        write_leaderboard(args.output, with_ids(questions, answers), input_files(args))
        return
    fields: Records = answers
    if form in SHEETS and any(map(_cells, answers)):
        fields = Recomputed(lambda: ({**answer, "cell": _cells(answer)} for answer in answers))
    rows = Recomputed(lambda: (question.cells for question in questions))
    write_rows(args.output, join_answers(rows, fields), form, input_files(args))


def _cells(answer: Result) -> str:
    evidence = [] if "error" in answer else answer["evidence"]
    return ", ".join(cell_names(item for item in evidence if item.get("role") != "scale"))
