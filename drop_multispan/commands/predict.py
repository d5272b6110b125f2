"""Answer one question, or a file of them."""

import argparse
import json
import logging
import sys
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from pathlib import Path

from ..data.example import Example
from ..data.reading.questions import Question, read_questions, read_text
from ..display.terminal import format_answer, printable, wants_colour
from ..files.journal import open_journal
from ..files.options import ReadOptions
from ..files.spool import Spool
from ..files.writing import check_row_count, output_format
from ..model.config.errors import InputError
from . import answering
from .answering import Given, Ranked, Result
from .file_answers import answer_chunks, check_settings, write_output
from .fingerprint import fingerprint

logger = logging.getLogger(__name__)

# These choose how answers are shown, or how many are worked out at a time. Finished answers hold under any of them.
_FLAGS_OF_FORM = ("json", "format", "batch_size")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answering.add_optional_model(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--question", help="One question.")
    asked.add_argument("--file", help="A file of questions, in any format that training reads.")
    answering.add_passage_arguments(parser)
    answering.add_output_arguments(parser)
    parser.add_argument("--json", action="store_true", help="Print one JSON object a line.")
    answering.add_model_arguments(parser)
    ReadOptions.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """0 if every question was answered, and 1 if some rows of a file were bad."""
    answering.check_output_flags(args, answering.input_files(args))
    given = answering.read_passage(args, ReadOptions.from_arguments(args))
    return _answer_file(args, given) if args.file else _answer_question(args, given)


def _answer_question(args: argparse.Namespace, given: Given) -> int:
    question = _read_question(args, given)
    [answer] = answering.load(args, given)([question.example])
    if args.output:
        write_output(args, [question], [answer])
    _print(args, given, [(question, answer)])
    return _report(args, total=1, failed=0)


def _answer_file(args: argparse.Namespace, given: Given) -> int:
    questions = _read_file(args, given)
    settings = answering.read_settings(args)
    model = answering.load_model(args)
    predict = answering.predictor(model, settings, given)
    check_settings(predict)

    command, rows = _command(args), () if given.sheet is None else given.sheet.rows
    with open_journal(args.output, fingerprint(command, model, chain(questions, rows))) as journal:
        total = len(questions)
        if len(journal):
            logger.info("Resuming: %s of %s questions were finished before.", f"{len(journal):,}", f"{total:,}")
        try:
            closed_pipe = _print_chunks(args, given, answer_chunks(predict, questions, args.file, journal))
            if args.output:
                write_output(args, questions, journal)
        except KeyboardInterrupt:
            advice = " The same command goes on from there." if journal.lasting and len(journal) else ""
            print(f"Stopped after {len(journal):,} of {total:,} questions.{advice}", file=sys.stderr)
            raise
        failed = sum("error" in answer for answer in journal)
    if closed_pipe:
        raise closed_pipe
    return _report(args, total, failed)


def _command(args: argparse.Namespace) -> str:
    flags = {name: value for name, value in vars(args).items() if name not in _FLAGS_OF_FORM}
    return json.dumps(flags | {"file": str(Path(args.file).absolute())}, sort_keys=True)


def _read_file(args: argparse.Namespace, given: Given) -> Collection[Question]:
    """The whole file is checked before the first answer, and waits on disk."""
    options = ReadOptions.from_arguments(args)
    questions = read_questions(args.file, options, given.context, given.table, keep=Spool)
    if all(question.error for question in questions):
        raise InputError(next(iter(questions)).error)
    if args.output:
        check_row_count(args.output, output_format(args.output, args.format), len(questions))
    return questions


def _read_question(args: argparse.Namespace, given: Given) -> Question:
    options = ReadOptions.from_arguments(args)
    context, table, sheet = given.context, given.table, given.sheet
    if context is None and table is None:
        raise InputError("--question needs a passage or a table: give --context, --context_file or --table_file.")
    question = read_text(args.question, "question", options, "--question")
    cells = {"question": question, "context": context, "table": table if sheet is None else None}
    example = Example("question-1", question, context or "", table=table or [])
    return Question(example, {name: cell for name, cell in cells.items() if cell})


def _report(args: argparse.Namespace, total: int, failed: int) -> int:
    if args.output or failed:
        written = f", and wrote {args.output}" if args.output else ""
        print(f"Answered {total - failed:,} of {total:,} questions{written}.", file=sys.stderr)
    return 1 if failed else 0


def _print_chunks(
    args: argparse.Namespace, given: Given, chunks: Iterable[list[tuple[Question, Result]]]
) -> BrokenPipeError | None:
    """A reader that has had enough, such as `head`, must not cost --output. Its error is then returned for later."""
    try:
        for chunk in chunks:
            _print(args, given, chunk)
    except BrokenPipeError as error:
        if not args.output:
            raise
        deque(chunks, maxlen=0)
        return error
    return None


def _print(args: argparse.Namespace, given: Given, answered: Iterable[tuple[Question, Result]]) -> None:
    for question, answer in answered:
        if args.json:
            print(json.dumps({"id": question.example.id, **answer} if args.file else answer))
        elif not args.output and "error" not in answer:
            table = question.example.table if given.sheet is None else given.sheet.rows
            _show(question.example, table, answer, among_others=bool(args.file))
    sys.stdout.flush()


def _show(example: Example, table: Sequence[Sequence[str]], answer: Ranked, among_others: bool) -> None:
    if among_others:
        print(printable(f"{example.id}: {example.question}"))
    for shown in [answer, *answer.get("alternatives", [])]:
        print(format_answer(shown, example.question, example.context, wants_colour(), table))
    if among_others:
        print()
