"""The kinds of hint that a config turns on. Each gives one integer of bits for each token."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..config.configuration_drop import DropConfig
from ..text.pair import Pair
from .hint_bits import OWN_HINTS
from .hints import BITS, hints
from .table_hints import OWN_TABLE_HINTS, TableHint, table_hints


class HintKind(NamedTuple):
    """`own_bits` has those of a passage's bits set that do not depend on the question."""

    bits: int
    own_bits: int
    find: Callable[[Pair], np.ndarray]


def hint_kinds(config: DropConfig) -> dict[str, HintKind]:
    """By name. A model's weights for one are `<name>_in`, `<name>_out` and with shared layers `<name>_joint`."""
    kinds = {}
    if config.hints:
        kinds["hints"] = HintKind(len(BITS), OWN_HINTS.value, hints)
    if config.table_features:
        kinds["table_hints"] = HintKind(len(TableHint), OWN_TABLE_HINTS.value, table_hints)
    return kinds
