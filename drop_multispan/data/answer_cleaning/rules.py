"""The rules of answer cleaning: which kind of name a question expects in its answer."""

import re
from collections.abc import Set
from pathlib import Path
from typing import NamedTuple

import yaml

from ...model.config.errors import InputError

BUILT_IN = Path(__file__).with_suffix(".yaml")


class Rule(NamedTuple):
    """`expects` is a list of entity types, "none" or "any"."""

    name: str
    question: re.Pattern[str]
    expects: list[str] | str

    def objection(self, found: Set[str]) -> str | None:
        """Why a mention that holds these entity types is not an answer, if it is not."""
        holds = f"it holds {', '.join(sorted(found)) or 'no name'}"
        if isinstance(self.expects, list):
            return f"expected {' or '.join(self.expects)}, but {holds}" if found.isdisjoint(self.expects) else None
        return f"expected no name, but {holds}" if found and self.expects == "none" else None


def load_rules(extra: str | Path | None = None) -> list[Rule]:
    """The rules of the file `extra`, then the built-in ones."""
    return [*(_read(Path(extra)) if extra else []), *_read(BUILT_IN)]


def _read(path: Path) -> list[Rule]:
    try:
        entries = yaml.safe_load(path.read_bytes())
    except (OSError, RecursionError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read the rules in {path}: {error}") from error
    if not isinstance(entries, list):
        raise InputError(f"{path} must be a list of rules, each with name, question and expects.")
    return [_rule(entry, f"{path}, rule {number}") for number, entry in enumerate(entries, 1)]


def _rule(entry: object, where: str) -> Rule:
    if not isinstance(entry, dict) or entry.keys() != set(Rule._fields):
        raise InputError(f"{where}: a rule has the keys name, question and expects, and no others.")
    expects = entry["expects"]
    types = isinstance(expects, list) and expects and all(isinstance(name, str) for name in expects)
    if not types and expects not in ("none", "any"):
        raise InputError(f"{where}: expects is a list of entity types such as [PER], or none, or any; not {expects!r}.")
    try:
        return Rule(str(entry["name"]), re.compile(entry["question"], re.IGNORECASE), expects)
    except (re.error, TypeError) as error:
        raise InputError(f"{where}: question is not a regular expression ({error}).") from error
