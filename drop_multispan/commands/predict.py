"""Answer one question, or a file of them."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..data.files.atomic import check_output
from ..data.files.decoding import decode, read_bytes
from ..data.files.options import ReadOptions
from ..data.files.writing import FORMATS, join_answers, output_format, write_leaderboard, write_rows
from ..model.config.errors import InputError
from .terminal import format_answer, printable, wants_colour

if TYPE_CHECKING:
    from ..data.reading.questions import Question

Answer = dict[str, Any]
Predict = Callable[[list[str], list[str]], list[Answer]]

_CHUNK = 256
_SETTINGS: dict[str, dict[str, Any]] = {
    "heads": {"nargs": "+", "metavar": "HEAD", "help": "Answer with these heads only."},
    "top_k": {"type": int, "help": "Give this many answers: the best, and the others as its alternatives."},
    "handle_impossible_answer": {
        "action": argparse.BooleanOptionalAction,
        "help": "Allow or forbid 'no answer', for a model that has learned to give it.",
    },
    "batch_size": {"type": int, "help": "Questions answered at a time."},
    "max_seq_length": {"type": int, "help": "Tokens in a window."},
    "doc_stride": {"type": int, "help": "Tokens by which windows overlap."},
    "precision": {"help": "The encoder's precision: auto, float32, bfloat16 or float16."},
    "tag_decoding": {"help": "How a multi-span answer's tags are chosen: viterbi, beam or greedy."},
    "long_passages": {"help": "What to do with a passage longer than a window: windows or truncate."},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A trained model's folder or Hub name.")
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--question", help="One question.")
    asked.add_argument("--file", help="A file of questions, in any format that training reads.")
    passage = parser.add_mutually_exclusive_group()
    passage.add_argument("--context", help="The passage. With --file, it is the passage of every question.")
    passage.add_argument("--context_file", help="A plain text file that holds the passage.")
    parser.add_argument("--output", help="Write a row a question to this .json, .jsonl, .csv, .tsv or .xlsx file.")
    parser.add_argument("--format", choices=FORMATS, help="The format of --output, whatever its extension.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object a line.")
    settings = parser.add_argument_group("answering (the defaults are the model's own)")
    settings.add_argument("--device", help="cpu, cuda, cuda:1, mps and so on. The default is a GPU if there is one.")
    for name, keywords in _SETTINGS.items():
        settings.add_argument(f"--{name}", **keywords)
    ReadOptions.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """0 if every question was answered, and 1 if some rows of a file were bad."""
    inputs = [path for path in (args.file, args.context_file) if path]
    if args.output:
        output_format(args.output, args.format)
        check_output(args.output, [*inputs, *Path(args.model).glob("*config.json"), Path(args.model, "tokenizer.json")])
    elif args.format:
        raise InputError("--format says how to write --output; name that file too.")
    questions = _read(args)
    answers = _answer_all(_load(args), questions, args.file)

    pairs = list(zip(questions, answers, strict=True))
    if args.format == "leaderboard":
        write_leaderboard(args.output, {q.example.id: answer for q, answer in pairs if "error" not in answer}, inputs)
    elif args.output:
        write_rows(args.output, join_answers([question.cells for question in questions], answers), args.format, inputs)
    for question, answer in pairs:
        example = question.example
        if args.json:
            print(json.dumps({"id": example.id, **answer} if args.file else answer))
        elif not args.output and "error" not in answer:
            if args.file:
                print(printable(f"{example.id}: {example.question}"))
            for shown in (answer, *answer.get("alternatives", [])):
                print(format_answer(shown, example.question, example.context, wants_colour()))
            print(end="\n" if args.file else "")
    failed = sum("error" in answer for answer in answers)
    if args.output or failed:
        written = f", and wrote {args.output}" if args.output else ""
        print(f"Answered {len(answers) - failed:,} of {len(answers):,} questions{written}.", file=sys.stderr)
    return 1 if failed else 0


def _read(args: argparse.Namespace) -> list["Question"]:
    # Imported here so that --help need not wait for `datasets`.
    from ..data.example import Example
    from ..data.reading.questions import Question, read_questions, read_text

    options = ReadOptions.from_arguments(args)
    context = args.context
    if args.context_file:
        context = decode(read_bytes(Path(args.context_file), options), args.context_file, options)
    if context is not None:
        context = read_text(context, "passage", options, args.context_file or "--context")
    if args.file:
        questions = read_questions(args.file, options, context)
        if all(question.error for question in questions):
            raise InputError(questions[0].error)
        return questions
    if context is None:
        raise InputError("--question needs a passage: give --context or --context_file.")
    question = read_text(args.question, "question", options, "--question")
    return [Question(Example("question-1", question, context), {"question": question, "context": context})]


def _load(args: argparse.Namespace) -> Predict:
    import torch

    from ..model.modeling_drop import DropModel
    from ..training.cpu_kernels import cpu_kernels

    device = args.device or torch.accelerator.current_accelerator(check_available=True) or "cpu"
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"--device {device} cannot be used: {str(error).splitlines()[0]}") from None
    model = DropModel.from_pretrained(args.model).to(device)
    # A limit left at its default does not override the model's own.
    limits = [n for n in ("max_passage_chars", "max_question_chars") if getattr(args, n) != getattr(ReadOptions, n)]
    settings = {name: getattr(args, name) for name in (*_SETTINGS, *limits) if getattr(args, name) is not None}

    @cpu_kernels(model)
    def predict(questions: list[str], contexts: list[str]) -> list[Answer]:
        results = model.predict(question=questions, context=contexts, **settings)
        return [{**r[0], "alternatives": r[1:]} if isinstance(r, list) else r for r in results]

    return predict


def _answer_all(predict: Predict, questions: Sequence["Question"], file: str | None) -> list[Answer]:
    """For each question its answer, or `error`."""
    from tqdm.auto import tqdm

    if not file:
        return predict([questions[0].example.question], [questions[0].example.context])
    # A wrong setting must stop the run here, so that any later refusal is a row's own.
    predict(["Q"], ["1"])
    answers: list[Answer] = []
    with tqdm(total=len(questions), unit="question", disable=None) as progress:
        for first in range(0, len(questions), _CHUNK):
            chunk = _answer(predict, questions[first : first + _CHUNK], file)
            for answer in chunk:
                if "error" in answer:
                    progress.write(printable(answer["error"]), file=sys.stderr)
            answers += chunk
            progress.update(len(chunk))
    return answers


def _answer(predict: Predict, questions: Sequence["Question"], file: str) -> list[Answer]:
    good = [question.example for question in questions if not question.error]
    try:
        found = iter(predict([e.question for e in good], [e.context for e in good]) if good else [])
    except InputError as error:
        if len(questions) == 1:
            return [{"error": f"{file}, id {good[0].id!r}: {error}"}]
        middle = len(questions) // 2
        return _answer(predict, questions[:middle], file) + _answer(predict, questions[middle:], file)
    return [{"error": question.error} if question.error else next(found) for question in questions]
