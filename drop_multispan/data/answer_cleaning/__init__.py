"""Removing spans of the wrong kind from list answers."""

from .cleaning import clean_answers

__all__ = ["clean_answers"]
