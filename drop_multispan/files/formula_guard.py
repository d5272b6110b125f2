"""Keep a CSV cell from running as a formula when a spreadsheet opens it, in a way that can be undone."""

import re

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?%?")


def protect(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate. A negative number stays as it is."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unprotect(text: str) -> str:
    """The inverse of `protect`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
