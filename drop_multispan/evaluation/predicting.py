"""A model's answers to examples."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..data.example import Example

if TYPE_CHECKING:
    from ..model.modeling_drop import DropModel


def predict_examples(model: "DropModel", examples: Sequence[Example], table: Any = None, **settings: Any) -> list[Any]:
    """`model.predict` on each one's question, context and table, or else on `table`. `settings` are passed on."""
    if table is None and any(example.table for example in examples):
        table = [example.table or None for example in examples]
    return model.predict(
        question=[example.question for example in examples],
        context=[example.context for example in examples],
        table=table,
        **settings,
    )
