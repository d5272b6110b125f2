"""Askers: functions from a fact to a question with its answer. Importing a module enters its askers in the table."""

from . import (  # noqa: F401
    calculations,
    cells,
    comparisons,
    events,
    game,
    game_numbers,
    implied,
    listings,
    operations,
    quantities,
    rankings,
    remarks,
    results,
    several_steps,
    unanswerable,
    yes_no,
)
from .registry import Question, ask, can_ask

__all__ = ["Question", "ask", "can_ask"]
