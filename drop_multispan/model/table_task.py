"""The Hub's table-question-answering task: its request, and the reply that a client of TAPAS expects."""

import re
from collections.abc import Mapping
from typing import Any

from .answers import Answer
from .config.errors import InputError
from .heads.query import MAX_EVIDENCE_CELLS

# They say how TAPAS fits a table into its window, or that questions follow on. The Hub's client adds "model".
TAPAS_PARAMETERS = ("padding", "sequential", "truncation", "model")

_NAME = r'"(?:[^"]|"")*"'
_ONE_AGGREGATE = re.compile(rf"SELECT (?:(?P<of_cells>SUM|AVG)\({_NAME}\)|COUNT\(\*\)) FROM t\b")
_AGGREGATORS = {"SUM": "SUM", "AVG": "AVERAGE", None: "COUNT"}


class TableAnswer(Answer):
    """`aggregator` applied to `cells` gives the answer. `coordinates` count rows from the first below the header."""

    aggregator: str  # "SUM", "AVERAGE", "COUNT" or "NONE"
    cells: list[str]
    coordinates: list[list[int]]  # of `cells`; empty if those are the result, and not cells of the table


def as_question(inputs: Mapping[str, Any], parameters: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The inputs and the parameters of the same request in the question-answering task."""
    if inputs.get("question") is not None or inputs.get("table") is None:
        raise InputError("A query goes with a table, and in place of a question.")
    if parameters.get("sequential"):
        raise InputError("sequential is not supported: each question is answered by itself.")
    asked = {"question": inputs["query"], "context": inputs.get("context"), "table": inputs["table"]}
    own = {name: value for name, value in parameters.items() if name not in TAPAS_PARAMETERS}
    return asked, own | {"top_k": 1}


def as_table_answer(answer: Answer) -> TableAnswer:
    """Unlike TAPAS's, its `answer` is the result, and not a list of cells to add up."""
    used = [item for item in answer["evidence"] if item["source"] == "table" and "role" not in item]
    cells, coordinates = [item["text"] for item in used], [[item["row"] - 1, item["column"]] for item in used]
    aggregate = _ONE_AGGREGATE.match(answer["expression"] or "")
    if aggregate and (len(cells) < MAX_EVIDENCE_CELLS if aggregate["of_cells"] else len(cells) == answer["value"]):
        aggregator = _AGGREGATORS[aggregate["of_cells"]]
        return {**answer, "aggregator": aggregator, "cells": cells, "coordinates": coordinates}
    are_cells = [cell.strip() for cell in cells] == answer["answers"] and all(row >= 0 for row, _ in coordinates)
    return {**answer, "aggregator": "NONE", "cells": answer["answers"], "coordinates": coordinates if are_cells else []}
