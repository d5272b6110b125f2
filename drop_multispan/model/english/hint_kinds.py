"""The kinds of hint that a config turns on. Each gives one integer of bits for each token."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..config.configuration_drop import DropConfig
from ..text.pair import Pair
from .hints import BITS, hints
from .table_hints import TableHint, table_hints


class HintKind(NamedTuple):
    bits: int
    find: Callable[[Pair], np.ndarray]


def hint_kinds(config: DropConfig) -> dict[str, HintKind]:
    """By name. A model's weights for one are `<name>_in` and `<name>_out`."""
    kinds = {}
    if config.hints:
        kinds["hints"] = HintKind(len(BITS), hints)
    if config.table_features:
        kinds["table_hints"] = HintKind(len(TableHint), table_hints)
    return kinds
