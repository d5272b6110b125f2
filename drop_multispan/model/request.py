"""A call's arguments: one table and one check, for `predict`, the pipeline, the handler, the server and the flags."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from .config.configuration_drop import OPTIONS
from .config.errors import InputError, check_value

Method = TypeVar("Method", bound=Callable[..., Any])


class Argument(NamedTuple):
    kind: Any  # int, float, bool, str or list[str]
    help: str
    choices: tuple[str, ...] = ()
    least: float | None = None
    most: float | None = None


ARGUMENTS = {
    "top_k": Argument(int, "Give up to this many distinct answers to each question.", least=1),
    "heads": Argument(list[str], "Answer with these heads only."),
    "handle_impossible_answer": Argument(bool, "Allow or forbid 'no answer'. By default, a model may decline."),
    "batch_size": Argument(int, "The most questions that are answered at a time.", least=1),
} | {
    name: Argument(option.type, *(option.metadata[field] for field in ("help", "choices", "least", "most")))
    for name, option in OPTIONS.items()
    if option.metadata["per_call"]
}

# What a request over HTTP may set, by its name in the Hub's task. It cannot lift the limits of the model's owner.
REQUEST_PARAMETERS = {
    "top_k": "top_k",
    "min_score": "min_score",
    "handle_impossible_answer": "handle_impossible_answer",
    "heads": "heads",
    "day_first": "day_first",
    "max_answer_len": "max_answer_length",
    "max_question_len": "max_question_length",
    "max_seq_len": "max_seq_length",
    "doc_stride": "doc_stride",
    "align_to_words": "align_to_words",
}

_INPUT_KEYS = ("question", "context", "table", "query")
_LABEL_KEYS = ("id", "title", "answers")  # the rest of a row of SQuAD, which a client may send along


def checked(given: Mapping[str, Any], caller: str, other_names: Mapping[str, str] | None = None) -> dict[str, Any]:
    """The arguments that are not None, by the names of `predict`. An error uses the name that was given."""
    names = {name: name for name in ARGUMENTS} | dict(other_names or {})
    if unknown := sorted(given.keys() - names.keys()):
        raise InputError(f"{caller} does not take {', '.join(unknown)}. It takes {', '.join(names)}.")
    given = {name: value for name, value in given.items() if value is not None}
    for name, value in given.items():
        argument = ARGUMENTS[names[name]]
        check_value(name, value, argument.kind, argument.choices, argument.least, argument.most)
    return {names[name]: value for name, value in given.items()}


def listing_arguments(method: Method) -> Method:
    """End the method's docstring with the table, so that `help` shows every argument."""
    listed = "".join(f"    {name}: {argument.help}\n        " for name, argument in ARGUMENTS.items())
    method.__doc__ = f"{method.__doc__}{listed}"
    return method


def check_input_keys(inputs: Any) -> None:
    """In a request, a misspelt `table` beside a context, or a misplaced parameter, would go unread in silence."""
    for row in inputs if isinstance(inputs, list) else [inputs]:
        for key in row if isinstance(row, Mapping) else ():
            if key not in _INPUT_KEYS + _LABEL_KEYS:
                raise InputError(
                    f"{key!s:.60} is not expected in an input, which has a question with a context, a table or both. "
                    "Settings go in parameters."
                )


def texts_of(inputs: Any) -> dict[str, Any]:
    """The task's inputs, one dictionary or a list of them, as the `question`, `context` and `table` of `predict`."""
    several = isinstance(inputs, list | tuple)
    for row in inputs if several else [inputs]:
        if not isinstance(row, Mapping):
            raise InputError(f"Expected a dictionary with question and context, not {type(row).__name__}.")
        needed = ["question", "context"] if row.get("table") is None else ["question"]
        if missing := [name for name in needed if row.get(name) is None]:
            raise InputError(f"An input has no {' and no '.join(missing)}.")
    if not several:
        return {name: inputs.get(name) for name in ("question", "context", "table")}
    rows = [single for row in inputs for single in _one_question_each(row)]
    return {
        "question": [row["question"] for row in rows],
        "context": ["" if row.get("context") is None else row["context"] for row in rows],
        "table": [row.get("table") for row in rows] or None,
    }


def _one_question_each(row: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """A dictionary in a list may itself hold lists, of which a string goes with every item."""
    lists = {name: row[name] for name in ("question", "context") if isinstance(row.get(name), list | tuple)}
    if not lists:
        return [row]
    if len({len(texts) for texts in lists.values()}) > 1:
        raise InputError(f"An input has {len(row['question'])} questions but {len(row['context'])} contexts.")
    return [{**row, **dict(zip(lists, texts, strict=True))} for texts in zip(*lists.values(), strict=True)]
