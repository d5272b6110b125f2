"""Askers: functions from a fact to a question with its answer. Importing a module enters its askers in the table."""

from . import comparisons, events, game, game_numbers, listings, operations, quantities, results, unanswerable
from .registry import Question, ask, can_ask

__all__ = [
    "Question",
    "ask",
    "can_ask",
    "comparisons",
    "events",
    "game",
    "game_numbers",
    "listings",
    "operations",
    "quantities",
    "results",
    "unanswerable",
]
