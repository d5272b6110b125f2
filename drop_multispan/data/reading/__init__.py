"""Rows as questions, gold answers and predictions."""

from ..files.options import ReadOptions
from .questions import hold_out, read_examples, read_hub_dataset, read_questions

__all__ = ["ReadOptions", "hold_out", "read_examples", "read_hub_dataset", "read_questions"]
