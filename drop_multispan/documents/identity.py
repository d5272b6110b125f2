"""What tells a document from others of its kind: its name, its title, and the company and year that it opens with."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import regex

from .blocks import Block, Heading, Paragraph, could_be_heading, one_line
from .terms import numbered, stems_of

IN_OPENING, IN_NAME = 1, 2  # how strongly a term belongs to a document
_OPENING_CHARS = 700
_NAME_OR_NUMBER = regex.compile(r"\b\p{Lu}[\p{L}\d]+|\b\d{3,}\b")
_CASE_CHANGE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")  # as in "AnnualReport"

Identity = dict[int, int]  # each term's strength


def title_of(blocks: Sequence[Block]) -> Heading | Paragraph | None:
    first = blocks[0]
    return first if isinstance(first, Heading | Paragraph) and could_be_heading(first.text) else None


def labels_of(documents: Mapping[str, Sequence[Block]]) -> dict[str, Heading | Paragraph]:
    """By each path, what to write above its excerpts when several are read together: its title, or else its name."""
    if len(documents) == 1:
        return {}
    titles = {path: title_of(blocks) for path, blocks in documents.items()}
    uses = Counter(title.text for title in titles.values() if title)
    return {
        path: title if title and uses[title.text] == 1 else Heading(_name_of(path, documents), 1)
        for path, title in titles.items()
    }


def _name_of(path: str, paths: Iterable[str]) -> str:
    file = Path(path)
    is_shared = sum(Path(other).stem == file.stem for other in paths) > 1
    return one_line(f"{file.parent.name} {file.stem}" if is_shared else file.stem).replace("_", " ")


def identity_of(path: str, blocks: Sequence[Block], opening: str) -> Identity:
    file, title = Path(path).absolute(), title_of(blocks)
    names = [file.parent.name, file.stem, _CASE_CHANGE.sub(" ", file.stem), title.text if title else ""]
    opening_names = _NAME_OR_NUMBER.findall(opening[:_OPENING_CHARS])
    weak, strong = (numbered(stems_of(" ".join(words))) for words in (opening_names, names))
    return dict.fromkeys(weak, IN_OPENING) | dict.fromkeys(strong, IN_NAME)
