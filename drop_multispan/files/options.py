"""How a user's file is to be read."""

import argparse
from dataclasses import dataclass, field, fields
from typing import Any

from ..model.config.errors import InputError
from ..model.tables.forms import MAX_TABLE_CELLS


def _option(default: Any, description: str, **metadata: Any) -> Any:
    return field(default=default, metadata={"help": description, **metadata})


@dataclass
class ReadOptions:
    """Column names, the meaning of ambiguous cells, and limits. Each field is also a command-line flag."""

    question_column: str | None = _option(None, "The column of questions, if its name is not a usual one.")
    context_column: str | None = _option(None, "The column of passages, if its name is not a usual one.")
    answer_column: str | None = _option(None, "The column of gold answers, if its name is not a usual one.")
    id_column: str | None = _option(None, "The column of question ids, if its name is not a usual one.")
    several_answers: str = _option(
        "auto",
        "Whether a question's several answers, in one row or in a row each, are alternatives (SQuAD) or the parts of "
        "one answer (Quoref).",
        choices=["auto", "alternatives", "parts"],
    )
    answer_separator: str | None = _option(None, "The text between several answers in one cell, such as '|'.")
    decimal_mark: str = _option(
        "auto", "The decimal mark of answers that are numbers.", choices=["auto", "point", "comma"]
    )
    encoding: str | None = _option(None, "A text file's encoding, if it is not UTF-8 and has no byte-order mark.")
    sheet: str | None = _option(None, "The Excel sheet to read, if several have the needed columns.")
    max_passage_chars: int = _option(1_000_000, "The longest passage accepted, in characters.")
    max_question_chars: int = _option(10_000, "The longest question accepted, in characters.")
    max_json_depth: int = _option(64, "The deepest nesting accepted in JSON.")
    max_unpacked_bytes: int = _option(1_000_000_000, "The largest file accepted, in bytes after unpacking.")
    max_table_cells: int = _option(MAX_TABLE_CELLS, "The largest table accepted, in cells.")

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata.get("choices")
            if choices and value not in choices:
                raise InputError(f"--{option.name} is one of {', '.join(choices)}, not {value!r}.")
            if option.type is int and (not isinstance(value, int) or value < 1):
                raise InputError(f"--{option.name} is a whole number above 0, not {value!r}.")
        try:
            "text".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"--encoding {self.encoding!r} is not a known text encoding.") from None

    @classmethod
    def add_arguments(cls, parser: argparse.ArgumentParser) -> None:
        """Add one flag for each field, as `HfArgumentParser` does but without importing transformers."""
        group = parser.add_argument_group("reading files")
        for option in fields(cls):
            kind = int if option.type is int else str
            group.add_argument(f"--{option.name}", type=kind, default=option.default, **option.metadata)

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> "ReadOptions":
        """The options that the flags of `add_arguments` give."""
        return cls(**{option.name: getattr(args, option.name) for option in fields(cls)})
