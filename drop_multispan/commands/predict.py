"""Answer one question, or a file of them."""

import argparse
import json
import sys
from typing import TYPE_CHECKING, Any

from ..data.files.options import ReadOptions
from ..model.config.errors import InputError
from ..ready import READY
from . import answering
from .terminal import format_answer, printable, wants_colour

if TYPE_CHECKING:
    from ..data.example import Example
    from ..data.reading.questions import Question


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", nargs="?", help="A folder or Hub name. Default: ready.")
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
    _find_model(args)
    answering.check_output_flags(args, answering.input_files(args))
    questions = _read(args)
    predict = answering.load(args)
    answers = answering.answer_file(predict, questions, args.file) if args.file else predict([questions[0].example])

    if args.output:
        answering.write_output(args, questions, answers)
    for question, answer in zip(questions, answers, strict=True):
        if args.json:
            print(json.dumps({"id": question.example.id, **answer} if args.file else answer))
        elif not args.output and "error" not in answer:
            _show(question.example, answer, among_others=bool(args.file))
    failed = sum("error" in answer for answer in answers)
    if args.output or failed:
        written = f", and wrote {args.output}" if args.output else ""
        print(f"Answered {len(answers) - failed:,} of {len(answers):,} questions{written}.", file=sys.stderr)
    return 1 if failed else 0


def _find_model(args: argparse.Namespace) -> None:
    """In `--handle_impossible_answer MODEL`, the parser takes the model for the flag's value."""
    if args.model is None and (args.handle_impossible_answer or "true").lower() not in ("true", "false"):
        args.model, args.handle_impossible_answer = args.handle_impossible_answer, "true"
    if args.model is None:
        args.model = READY


def _read(args: argparse.Namespace) -> list["Question"]:
    # Imported here so that --help need not wait for `datasets`.
    from ..data.example import Example
    from ..data.reading.questions import Question, read_questions, read_text

    options = ReadOptions.from_arguments(args)
    context, table = answering.read_passage(args, options)
    if args.file:
        questions = read_questions(args.file, options, context, table)
        if all(question.error for question in questions):
            raise InputError(questions[0].error)
        return questions
    if context is None and table is None:
        raise InputError("--question needs a passage or a table: give --context, --context_file or --table_file.")
    question = read_text(args.question, "question", options, "--question")
    cells = {"question": question, "context": context, "table": table}
    example = Example("question-1", question, context or "", table=table or [])
    return [Question(example, {name: cell for name, cell in cells.items() if cell})]


def _show(example: "Example", answer: dict[str, Any], among_others: bool) -> None:
    if among_others:
        print(printable(f"{example.id}: {example.question}"))
    for shown in [answer, *answer.get("alternatives", [])]:
        print(format_answer(shown, example.question, example.context, wants_colour(), example.table))
    if among_others:
        print()
