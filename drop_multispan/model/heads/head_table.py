"""The table of heads. A new head is one file and one row here."""

from collections.abc import Sequence

from ..config.errors import InputError
from .arithmetic import ArithmeticHead
from .count import CountHead
from .date import DateHead
from .head import Head
from .multi_span import MultiSpanHead
from .no_answer import NoAnswerHead
from .operation import OperationHead
from .passage_span import PassageSpanHead
from .question_span import QuestionSpanHead
from .yes_no import YesNoHead

HEADS: dict[str, type[Head]] = {
    "passage_span": PassageSpanHead,
    "question_span": QuestionSpanHead,
    "count": CountHead,
    "arithmetic": ArithmeticHead,
    "multi_span": MultiSpanHead,
    "operation": OperationHead,
    "date": DateHead,
    "no_answer": NoAnswerHead,
    "yes_no": YesNoHead,
}


def head_classes(names: Sequence[str]) -> dict[str, type[Head]]:
    if isinstance(names, str) or not names or len(set(names)) < len(names) or not set(names) <= HEADS.keys():
        raise InputError(f"heads must list one or more of {', '.join(HEADS)}, each once, not {names!r}.")
    return {name: HEADS[name] for name in names}
