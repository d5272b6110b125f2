"""Find the column that plays each role."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.config.errors import InputError
from .options import ReadOptions
from .rows import simplify


@dataclass(frozen=True)
class Role:
    """`names` holds groups of usual names, best first; two columns from one group are ambiguous."""

    meaning: str
    names: Sequence[str]
    flag: str = ""
    chosen: str | None = None

    def matches(self, columns: Sequence[str]) -> list[str]:
        if self.chosen and self.chosen in columns:
            return [self.chosen]
        for group in [[self.chosen]] if self.chosen else map(str.split, self.names):
            wanted = set(map(simplify, group))
            if found := [column for column in columns if simplify(column) in wanted]:
                return found
        return []

    def find(self, columns: Sequence[str], source: str) -> str | None:
        """The column, or None if the file has none and the user named none."""
        return self.require(columns, source) if self.chosen or self.matches(columns) else None

    def require(self, columns: Sequence[str], source: str) -> str:
        found = self.matches(columns)
        if len(found) == 1:
            return found[0]
        advice = f"Name the right one with --{self.flag}." if self.flag else "Rename a column."
        if found:
            raise InputError(f"{source}: the columns {_list(found)} could each hold the {self.meaning}. {advice}")
        expected = self.chosen or self.names[0].split()[0]
        raise InputError(
            f"{source}: there is no column {expected!r} for the {self.meaning}; found {_list(columns)}. {advice}"
        )


def _list(columns: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in columns[:12]) + (", ..." if len(columns) > 12 else "") or "none"


def question_role(options: ReadOptions) -> Role:
    names = ["question", "questions question_text query"]
    return Role("question", names, "question_column", options.question_column)


def context_role(options: ReadOptions) -> Role:
    names = ["context passage", "contexts passages context_text passage_text paragraph document", "text story article"]
    return Role("passage", names, "context_column", options.context_column)


def answer_role(options: ReadOptions) -> Role:
    names = ["answer answers answers_spans", "answer_text gold gold_answer gold_answers", "label labels target"]
    return Role("answer", names, "answer_column", options.answer_column)


def id_role(options: ReadOptions) -> Role:
    return Role("question's id", ["query_id question_id qid", "id", "uid"], "id_column", options.id_column)


TYPE = Role("answer's type", ["answer_type", "type"])
STARTS = Role("answer's offsets", ["answer_start answer_starts", "starts"])
IMPOSSIBLE = Role("mark of a question with no answer", ["is_impossible"])
VALIDATED = Role("other accepted answers", ["validated_answers"])
TABLE = Role("table", ["table"])
SCALE = Role("answer's scale", ["scale answer_scale"])
FORMULA = Role("answer's formula", ["formula", "equation"])
SQL = Role("answer's query", ["sql"])
EVIDENCE = Role("answer's evidence", ["evidence"])
PROGRAM = Role("answer's program", ["program"])
