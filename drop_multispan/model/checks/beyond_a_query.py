"""Objections to a query where the question asks for something that no query of ours gives."""

import regex

from ..query.column_names import name_words
from ..query.query import Query
from ..query.summary import SheetView
from .verdict import NOT_FOUND, Objection, quoted

_ONE_END, _OTHER_END = "min(?:imum)?|lowest|smallest|earliest", "max(?:imum)?|highest|largest|latest"
_BEYOND = regex.compile(
    r"\b(?:percentiles?|quartiles?|standard deviation|variance|correlat\w+|days? of the week|weekdays?|weekends?"
    r"|(?<=how many )(?:characters|words|letters)"
    r"|(?:mean|average) and (?:the )?median|median and (?:the )?(?:mean|average)"
    rf"|(?:{_ONE_END}) and (?:the )?(?:{_OTHER_END})|(?:{_OTHER_END}) and (?:the )?(?:{_ONE_END}))\b"
)
# The units of one kind, each with its spellings.
_UNITS = (
    (
        "ms milliseconds",
        "sec secs second seconds",
        "mins minute minutes",
        "hr hrs hour hours",
        "day days",
        "week weeks",
    ),
    ("km kilometres kilometers", "mi mile miles"),
    ("cm centimetres centimeters", "metres meters", "ft feet", "inch inches"),
    ("kg kilos kilograms", "grams", "lb lbs pounds", "tons tonnes"),
)
_AFTER_AN_AMOUNT = regex.compile(
    r"(?:\d ?|\b(?:in|many|an?|one|two|three|four|five|six|seven|eight|nine|ten) )(\p{L}+)"
)


def beyond_a_query(question: str, view: SheetView, query: Query) -> Objection | None:
    """A word that the sheet has too, as in a column of percentiles, is no objection."""
    lowered = question.lower()
    for asked in _BEYOND.findall(lowered):
        if not _is_in_the_sheet(asked, view):
            return Objection(NOT_FOUND, f"No one query gives {quoted(asked)}.")
    measured = [query.measure.column] if query.measure and query.measure.column else []
    tested = [each.field.column for each in query.conditions if isinstance(each.value, int | float)]
    return _other_unit(set(_AFTER_AN_AMOUNT.findall(lowered, overlapped=True)), [*measured, *tested])


def _is_in_the_sheet(phrase: str, view: SheetView) -> bool:
    names = [column.name for column in view.columns]
    names += [str(mention.value) for mention in view.mentions if mention.names_cells]
    own = {word for name in names for word in name_words(name) if len(word) > 2} - {"and", "the"}
    return any(word.startswith(known) for word in phrase.split() for known in own)


def _other_unit(said: set[str], headings: list[str]) -> Objection | None:
    for kind in _UNITS:
        units = {spelling: unit for unit in kind for spelling in unit.split()}
        stated = {units[word]: heading for heading in headings for word in name_words(heading) if word in units}
        asked = sorted(said & units.keys())
        if stated and asked and not any(units[word] in stated for word in asked):
            return Objection(NOT_FOUND, f"{quoted(next(iter(stated.values())))} is not in {asked[0]}.")
    return None
