"""From requests to the model's answers, by way of the pipeline that an Inference Endpoint uses too."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..model.config.errors import InputError
from ..model.qa_pipeline import DropPipeline
from ..model.text.passage import is_one_question, paired
from .batching import check_question_count
from .schema import Asking, Parameters

# Windows that overlap by more would read a long passage dozens of times while other clients wait.
_MOST_OVERLAP = 0.75
# A CPU pays for padding, so the questions that wait together are answered in this many groups of similar length.
_GROUPS_ON_A_CPU = 8
_LIMITS = ("max_passage_chars", "max_question_chars")


class Prepared(NamedTuple):
    """A request as one row for each question. `single` says that it held no list."""

    rows: list[dict[str, Any]]
    parameters: dict[str, Any]
    single: bool


class Answerer:
    """`defaults` are arguments of `predict`, which a request's parameters override."""

    def __init__(self, model: Any, defaults: Mapping[str, Any]) -> None:
        self._pipeline = DropPipeline(model, device=model.device)
        self._defaults = dict(defaults)
        self._config = model.config.replace(**{name: defaults.get(name) for name in (*_LIMITS, "max_seq_length")})
        self._on_cpu = model.device.type == "cpu"
        # A wrong default must stop the server here, and not be blamed on a client.
        self.answer([{"question": "Q", "context": "1"}], {})

    def prepare(self, request: Asking, most_questions: int) -> Prepared:
        """Make every check that needs no model, so that most bad requests never join a batch."""
        parameters = request.parameters or Parameters()
        self._check_overlap(parameters)
        inputs = request.inputs
        texts = self._pipeline.preprocess([dict(row) for row in inputs] if isinstance(inputs, list) else dict(inputs))
        for given in (texts["question"], texts["context"]):
            if isinstance(given, list):
                check_question_count(len(given), most_questions)
        questions, passages = paired(**texts, config=self._config)
        rows = [
            {"question": question, "context": passage.context, "table": passage.table or None}
            for question, passage in zip(questions, passages, strict=True)
        ]
        return Prepared(rows, parameters.model_dump(exclude_none=True), is_one_question(**texts))

    def answer(self, rows: Sequence[Mapping[str, Any]], parameters: Mapping[str, Any]) -> list[Any]:
        """For each row its answers, best first."""
        grouping = {"batch_size": math.ceil(len(rows) / _GROUPS_ON_A_CPU)} if self._on_cpu else {}
        found = self._pipeline(list(rows), **grouping | self._defaults | dict(parameters))
        return [answers if isinstance(answers, list) else [answers] for answers in found]

    def _check_overlap(self, parameters: Parameters) -> None:
        window = parameters.max_seq_len or self._config.max_seq_length
        if parameters.doc_stride and parameters.doc_stride > (most := int(_MOST_OVERLAP * window)):
            raise InputError(
                f"doc_stride is the overlap of windows, and can be at most {most} of their {window} tokens."
            )
