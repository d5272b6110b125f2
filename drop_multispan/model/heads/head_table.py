"""The table of heads. A new head is one file and one row here."""

from ..config.configuration_drop import DropConfig
from ..config.errors import InputError
from .arithmetic import ArithmeticHead
from .count import CountHead
from .date import DateHead
from .head import Head
from .item_count import ItemCountHead
from .multi_span import MultiSpanHead
from .no_answer import NoAnswerHead
from .operation import OperationHead
from .passage_span import PassageSpanHead
from .query import QueryHead
from .question_span import QuestionSpanHead
from .statement import StatementHead
from .whole_list import WholeListHead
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
    "statement": StatementHead,
    "query": QueryHead,
}


def head_classes(config: DropConfig) -> dict[str, type[Head]]:
    names = config.heads
    if isinstance(names, str) or not names or len(set(names)) < len(names) or not set(names) <= HEADS.keys():
        raise InputError(f"heads must list one or more of {', '.join(HEADS)}, each once, not {names!r}.")
    if config.whole_lists and not {"passage_span", "multi_span"} <= set(names):
        raise InputError("whole_lists chooses between passage_span and multi_span, and needs both among the heads.")
    if config.split_lists and not config.whole_lists:
        raise InputError("split_lists needs whole_lists.")
    table = dict(HEADS)
    if config.whole_lists:
        table["multi_span"] = WholeListHead
    if config.count_items:
        table["count"] = ItemCountHead
    return {name: table[name] for name in names}
