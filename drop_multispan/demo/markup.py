"""A visitor's text as HTML, in which it stays text."""

import html
from collections.abc import Sequence

from ..display.stretches import pieces
from ..model.answers import EvidenceItem


def escaped(text: str) -> str:
    """Gradio's HTML component is a template, so its delimiters are escaped too."""
    return html.escape(text).translate({ord(character): f"&#{ord(character)};" for character in "${}`"})


def marked(text: str, start: int, end: int, evidence: Sequence[EvidenceItem]) -> str:
    """`text[start:end]`, with its evidence marked."""
    parts = pieces(text, start, end, evidence)
    return "".join(f"<mark>{escaped(piece)}</mark>" if is_marked else escaped(piece) for piece, is_marked in parts)
