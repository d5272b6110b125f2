"""An answer and its evidence, as text for a terminal."""

import os
import re
import sys
from collections.abc import Mapping
from typing import Any

_MARGIN = 50


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned colour off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def printable(text: str) -> str:
    """The text on one line, without the control characters that a terminal would obey."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def format_answer(prediction: Mapping[str, Any], question: str, context: str, colour: bool = False) -> str:
    """The answer, how it was reached, and a line for each stretch of text that holds evidence."""
    before, after = ("\x1b[1;30;43m", "\x1b[0m") if colour else ("[[", "]]")
    how = [prediction["type"], prediction.get("expression"), f"score {prediction['score']:.2f}"]
    lines = [printable(prediction["answer"]) or "(no answer)", f"  {printable(', '.join(filter(None, how)))}"]
    for source, text in (("question", question), ("context", context)):
        marks = sorted((item["start"], item["end"]) for item in prediction["evidence"] if item["source"] == source)
        stretches: list[list[tuple[int, int]]] = []
        for start, end in marks:
            if not stretches or start - stretches[-1][-1][1] > 2 * _MARGIN:
                stretches.append([(start, end)])
            elif end > stretches[-1][-1][1]:
                stretches[-1].append((max(start, stretches[-1][-1][1]), end))
        for stretch in stretches:
            position = max(stretch[0][0] - _MARGIN, 0)
            line = "..." if position else ""
            for start, end in stretch:
                line += f"{printable(text[position:start])}{before}{printable(text[start:end])}{after}"
                position = end
            line += printable(text[position : position + _MARGIN]) + ("..." if position + _MARGIN < len(text) else "")
            lines.append(f"  {source}: {line.strip()}")
    return "\n".join(lines)
