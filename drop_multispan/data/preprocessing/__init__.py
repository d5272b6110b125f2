"""From examples to the rows that training takes."""

from .deriving import column, derive, preprocess

__all__ = ["column", "derive", "preprocess"]
