"""Answer a file of labelled questions, and score the answers."""

import argparse
from pathlib import Path

from ..data.reading.questions import Question, read_examples_on
from ..files.atomic import check_output
from ..files.options import ReadOptions
from ..model.config.errors import InputError
from . import answering, file_answers, score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A model's folder or Hub name, or ready.")
    parser.add_argument("file", metavar="FILE", help="Questions with their answers, in any format that training reads.")
    score.add_scoring_arguments(parser)
    answering.add_passage_arguments(parser)
    answering.add_output_arguments(parser)
    answering.add_model_arguments(parser)
    ReadOptions.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    """0 if every question was answered, and 1 if the model refused some, which then score 0."""
    _check_outputs(args)
    options = ReadOptions.from_arguments(args)
    given = answering.read_passage(args, options)
    examples = read_examples_on(args.file, options, given.context, given.table)
    baseline = score.read_baseline(args, examples)
    questions = [Question(e, {"id": e.id, "question": e.question, "gold": e.answers}) for e in examples if e.answers]
    predict = answering.load(args, given)
    file_answers.check_settings(predict)
    answers = [answer for chunk in file_answers.answer_chunks(predict, questions, args.file, []) for _, answer in chunk]

    if args.output:
        file_answers.write_output(args, questions, answers)
    predictions = dict(file_answers.with_ids(questions, answers))
    score.show_scores(args, examples, predictions, baseline, f"{Path(args.model).name} on {Path(args.file).name}")
    return 0 if len(predictions) == len(questions) else 1


def _check_outputs(args: argparse.Namespace) -> None:
    inputs = answering.input_files(args)
    if args.baseline:
        inputs.append(Path(args.baseline))
    answering.check_output_flags(args, inputs)
    if args.report:
        check_output(args.report, inputs)
    if args.report and args.output and Path(args.report).resolve() == Path(args.output).resolve():
        raise InputError("--report and --output name the same file.")
