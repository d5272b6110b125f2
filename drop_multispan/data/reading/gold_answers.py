"""Gold answers, from every shape in which files give them."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import regex

from ...files.cells import CellError, as_list, as_text, unpack
from ...files.options import ReadOptions
from ...files.rows import lookup
from ...model.numbers.months import MONTHS
from ...model.numbers.numerals import parse_number
from ...model.numbers.scales import SCALE_IN_FULL
from .respelling import date_in_passage, respell

TYPES = ("number", "span", "spans", "date", "yes_no", "no_answer")

_MONEY_OR_PERCENT = regex.compile(r"[\p{Sc}%]")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = regex.compile(rf"(?:{_DAY} )?(?:{'|'.join(MONTHS)})(?: {_DAY})?(?:,? \d{{3,4}})?|\d{{4}}-\d\d-\d\d")
_OFFSET_SLACK = 20
_SCALE_SPELLINGS = {"none": "", "unit": "", "%": "percent", "per cent": "percent", "percentage": "percent"}
_SCALE_SPELLINGS |= SCALE_IN_FULL


@dataclass(slots=True)
class Label:
    """A question's accepted answers, as in `Example`.

    While `shape` is set, `answers` holds one list whose entries may be parts or alternatives: the whole file decides.
    """

    answers: list[list[str]] = field(default_factory=list)
    type: str = ""
    starts: list[int] = field(default_factory=list)
    shape: Literal["", "list", "squad", "hub_drop"] = ""


def read_label(value: Any, context: str, options: ReadOptions, delimiter: str = "") -> Label:
    """The label in an answer cell."""
    if not (isinstance(value, str) and value.strip() in context and value.strip() != "[]"):
        value = unpack(value)
    if isinstance(value, Mapping):
        return _from_fields(value)
    if isinstance(value, str):
        parts = _texts(value.split(options.answer_separator) if options.answer_separator else value)
        texts = [respell(part, context, options.decimal_mark, delimiter) for part in parts]
        return Label([texts], shape="list") if texts else Label()
    if isinstance(value, datetime.date) and (spelling := date_in_passage(value, context)):
        return Label([[spelling]])
    if not isinstance(value, list):
        return Label([_texts(value)]) if _texts(value) else Label()
    if not value:
        return Label([[]])
    if any(isinstance(item, list) for item in value):
        answers = [_texts(item) for item in value]
        return Label([answer for answer in answers if answer] or ([[]] if [] in value else []))
    if all(isinstance(item, Mapping) for item in value):
        labels = [label for label in map(_from_fields, value) if any(label.answers)]
        if labels and all(label.shape == "squad" for label in labels):
            texts = [text for label in labels for text in label.answers[0]]
            return Label([texts], starts=[start for label in labels for start in label.starts], shape="squad")
        return Label([answer for label in labels for answer in label.answers], labels[0].type if labels else "")
    return Label([_texts(value)], shape="list") if _texts(value) else Label()


def is_drops(value: object) -> bool:
    """Whether an answer cell has the fields of DROP's files, or of its copies on the Hub."""
    return isinstance(value, Mapping) and (value.keys() >= {"spans", "number"} or value.keys() >= {"spans", "types"})


def _texts(value: Any) -> list[str]:
    return [text for item in as_list(value) if (text := as_text(item).strip())]


def _from_fields(value: Mapping[str, Any]) -> Label:
    if (text := lookup(value, "text")) is not None:
        starts = read_starts(lookup(value, "answer_start", "start"))
        return Label([_texts(text)] if _texts(text) or text == [] else [], starts=starts, shape="squad")
    if not {str(key).lower() for key in value} & {"number", "spans", "date"}:
        raise CellError(f"an answer has 'text', or 'number', 'spans' and 'date'; found the fields {list(value)}.")
    if (types := lookup(value, "types")) is not None:
        spans, kinds = _texts(lookup(value, "spans")), set(_texts(types))
        kind = next(iter(kinds)) if kinds in ({"number"}, {"date"}) else ""
        return Label([spans], kind, shape="hub_drop") if spans else Label()
    if number := _texts(lookup(value, "number")):
        return Label([number], "number")
    if spans := _texts(lookup(value, "spans")):
        return Label([spans], "yes_no" if is_yes_or_no(spans) else "span" if len(spans) == 1 else "spans")
    date = lookup(value, "date")
    parts = _texts([lookup(date, key) for key in ("day", "month", "year")] if isinstance(date, Mapping) else date)
    return Label([[" ".join(parts)]], "date") if parts else Label()


def read_validated(value: Any) -> list[Label]:
    """DROP's `validated_answers`, which the Hub stores as a list or as a dictionary of lists."""
    records = _transpose(unpack(value))
    if not all(isinstance(record, Mapping) for record in records):
        raise CellError(f"expected a list of DROP answers, found {value!r:.40}.")
    return [label for label in map(_from_fields, records) if label.answers]


def _transpose(value: Any) -> list[Any]:
    if not isinstance(value, Mapping):
        return as_list(value)
    columns = {key: _transpose(column) for key, column in value.items()}
    length = max(map(len, columns.values()), default=0)
    return [{key: column[i] for key, column in columns.items() if i < len(column)} for i in range(length)]


def read_starts(value: Any) -> list[int]:
    """Character offsets, one or a list of them."""
    texts = _texts(unpack(value))
    if not all(regex.fullmatch(r"-?\d{1,12}(\.0+)?", text) for text in texts):
        raise CellError(f"an offset is a whole number; found {value!r:.40}.")
    return [int(float(text)) for text in texts]


def read_evidence(value: Any) -> list[str]:
    """One quotation or a list of them. A column of this name that holds anything else is the file's own."""
    with suppress(CellError):
        value = unpack(value)
    return [words for words in as_list(value) if isinstance(words, str) and words.strip()]


def read_tags(tags: Any, tokens: list[Any]) -> Label:
    """MultiSpanQA's BIO tags; the offsets index the tokens joined by spaces."""
    if not isinstance(tags, list) or len(tags) != len(tokens):
        raise CellError(f"expected one B, I or O tag for each of the passage's {len(tokens)} tokens.")
    spans: list[str] = []
    starts, offset, previous = [], 0, "O"
    for token, tag in zip(map(as_text, tokens), tags, strict=True):
        if tag not in ("B", "I", "O"):
            raise CellError(f"a tag is B, I or O; found {tag!r:.40}.")
        if tag == "B" or (tag == "I" and previous == "O"):
            spans.append(token)
            starts.append(offset)
        elif tag == "I":
            spans[-1] += f" {token}"
        offset, previous = offset + len(token) + 1, tag
    return Label([spans], starts=starts)


def infer_type(answer: list[str], located: bool = False) -> str:
    """The type of an answer whose file gives none. A year alone is a number, and a `located` "no" is a span."""
    if is_yes_or_no(answer) and not located:
        return "yes_no"
    if len(answer) != 1:
        return "spans" if answer else "no_answer"
    if parse_number(answer[0].removeprefix("+")) is not None and not _MONEY_OR_PERCENT.search(answer[0]):
        return "number"
    return "date" if _DATE.fullmatch(answer[0]) and answer[0] not in MONTHS else "span"


def is_yes_or_no(answer: list[str]) -> bool:
    """Whether the whole answer is one of these two words."""
    return len(answer) == 1 and answer[0].casefold() in ("yes", "no")


def read_scale(value: Any, sheet_like: bool) -> str | None:
    """A scale in its usual spelling: "million" for "Millions". A sheet's blank cell says nothing, and gives None."""
    if value is None or (sheet_like and not as_text(value).strip()):
        return None
    word = as_text(value).strip().lower().removeprefix("in ").removesuffix("s")
    return _SCALE_SPELLINGS.get(word, word)


def verify_starts(answer: list[str], starts: list[int], context: str) -> list[int]:
    """Offsets that select the answer's text, moved a little if need be; none if any cannot be made to."""
    if len(starts) != len(answer):
        return []
    verified = []
    for text, start in zip(answer, starts, strict=True):
        nearby = sorted(range(max(start - _OFFSET_SLACK, 0), start + _OFFSET_SLACK + 1), key=lambda i: abs(i - start))
        found = next((index for index in nearby if context.startswith(text, index)), None)
        if start < 0 or found is None:
            return []
        verified.append(found)
    return verified
