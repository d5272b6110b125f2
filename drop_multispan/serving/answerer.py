"""From requests to the model's answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.answers import Answer
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.request import REQUEST_PARAMETERS, check_input_keys, checked, texts_of
from ..model.table_task import as_question
from ..model.text.passage import Passage, is_one_question, paired
from .batching import Limits, Row, check_question_count, check_work
from .schema import Asking, TableAsking
from .stopping import make_stoppable
from .work import work_of

# Windows that overlap by more would read a long passage dozens of times while other clients wait.
_MOST_OVERLAP = 0.75
# A CPU pays for padding, so the questions that wait together are answered in this many groups of similar length.
_GROUPS_ON_A_CPU = 8
# It stands in for the context while an input is checked. It is told by identity, so no client can send it.
_THE_DOCUMENTS = "(the documents)"
_LIMITS = ("max_passage_chars", "max_table_cells", "max_question_chars")
_WINDOWS = ("max_seq_length", "doc_stride", "max_question_length")


class Prepared(NamedTuple):
    """A request as one row for each question, and arguments of `predict`. `single` says that it held no list."""

    rows: list[Row]
    arguments: dict[str, Any]
    single: bool
    top_k: int
    work: int


class Answerer:
    """`defaults` are arguments of `predict`, which a request's parameters override.

    `ask_documents` is the `ask` of a `Documents`. It answers an input that has only a question.
    """

    def __init__(
        self, model: DropModel, defaults: Mapping[str, Any], ask_documents: Callable[..., Any] | None = None
    ) -> None:
        self._model, self._ask_documents = model, ask_documents
        self._defaults = {"top_k": 1, **defaults}
        self._config = model.config.replace(**{name: defaults.get(name) for name in _LIMITS + _WINDOWS})
        make_stoppable(model)
        # A wrong default must stop the server here, and not be blamed on a client.
        self.answer([("Q", Passage("1"))], {})

    def prepare(self, request: Asking | TableAsking, limits: Limits) -> Prepared:
        """Make every check that needs no model, so that most bad requests never join a batch."""
        inputs: Any = (
            [dict(row) for row in request.inputs] if isinstance(request.inputs, list) else dict(request.inputs)
        )
        check_input_keys(inputs)
        parameters = dict(request.parameters or {})
        if isinstance(request, TableAsking):
            inputs, parameters = as_question(inputs, parameters)
        arguments = checked(parameters, "A request", REQUEST_PARAMETERS)
        window = arguments.get("max_seq_length", self._config.max_seq_length)
        if arguments.get("doc_stride", 0) > (most := int(_MOST_OVERLAP * window)):
            raise InputError(f"doc_stride is the overlap of windows: at most {most} of their {window} tokens.")
        if self._ask_documents:
            inputs = list(map(_with_context, inputs)) if isinstance(inputs, list) else _with_context(inputs)
        texts = texts_of(inputs)
        for given in (texts["question"], texts["context"]):
            if isinstance(given, list):
                check_question_count(len(given), limits.max_queue)
        questions, passages = paired(**texts, config=self._config)
        rows = [
            (question, None if passage.context is _THE_DOCUMENTS else passage)
            for question, passage in zip(questions, passages, strict=True)
        ]
        check_question_count(len(rows), limits.max_queue)
        work = work_of(rows, self._config.replace(**{name: arguments.get(name) for name in _WINDOWS}))
        check_work(work, limits.max_work)
        top_k = arguments.get("top_k", self._defaults["top_k"])
        return Prepared(rows, arguments, is_one_question(**texts), top_k, work)

    def answer(self, rows: Sequence[Row], arguments: Mapping[str, Any]) -> list[list[Answer]]:
        """For each row its answers, best first."""
        settings = {**self._defaults, **arguments}
        top_k = int(settings.pop("top_k"))
        found = iter(self._on_passages([row for row in rows if row[1] is not None], top_k, settings))
        return [
            self._ask_documents(question, self._model, top_k=top_k, **settings)
            if self._ask_documents and passage is None
            else next(found)
            for question, passage in rows
        ]

    def _on_passages(self, rows: Sequence[Any], top_k: int, settings: dict[str, Any]) -> list[list[Answer]]:
        if not rows:
            return []
        if self._model.device.type == "cpu":
            settings = {"batch_size": math.ceil(len(rows) / _GROUPS_ON_A_CPU)} | settings
        questions, passages = [question for question, _ in rows], [passage for _, passage in rows]
        return self._model.predict(questions, passages, top_k=top_k, **settings)


def _with_context(row: dict[str, Any]) -> dict[str, Any]:
    has_its_own = row.get("context") is not None or row.get("table") is not None
    return row if has_its_own else row | {"context": _THE_DOCUMENTS}
