"""How a reader tells of the parts of a file that it left out."""

import logging
from collections.abc import Callable, Sequence

logger = logging.getLogger(__name__)

# It is given a sentence, such as "Page 2 is a scan, and was not read."
OnUnread = Callable[[str], None]

_MOST_NAMED = 10


def warning_about(name: str) -> OnUnread:
    return lambda sentence: logger.warning("%s: %s", name, sentence)


def listed(kind: str, items: Sequence[object]) -> str:
    """The first few items, after the name of their kind.

    >>> listed("page", [2]), listed("page", [2, 5])
    ('page 2', 'pages 2, 5')
    """
    named = ", ".join(map(str, items[:_MOST_NAMED]))
    others = f" and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else ""
    return f"{kind}{'s' if len(items) > 1 else ''} {named}{others}"
