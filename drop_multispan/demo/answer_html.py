"""An answer and its evidence, as the demo's HTML."""

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ..display.stretches import pieces, stretches, within
from ..display.wording import (
    REASONS,
    calculation,
    cell_names,
    extent_read,
    grouped,
    is_choice,
    kind_of_answer,
    place_in,
    with_role,
)
from ..model.answers import Answer, DocumentAnswer, EvidenceItem

if TYPE_CHECKING:
    from ..model.tables.table import PlacedTable

Evidence = Sequence[EvidenceItem]

_MARGIN = 160  # characters that are quoted on either side of a mark
_MOST_ROWS, _MOST_COLUMNS = 8, 4  # a larger table is cut down to its headings and its evidence


def show_answer(answer: Answer, question: str, context: str, tables: Sequence["PlacedTable"] = ()) -> str:
    """`tables` are those that the model found in `context`."""
    in_question = [item for item in answer["evidence"] if item["source"] == "question"]
    in_context = [item for item in answer["evidence"] if item["source"] == "context"]
    whole = "The part of the document that was used" if answer.get("partial") else "The whole text"
    parts = [
        f'<p id="question" dir="auto">{_marked(question, 0, len(question), in_question)}</p>',
        f'<div id="summary">{"".join(_summary(answer))}</div>',
        f'<div id="evidence">{"".join(_quotations(context, tables, in_context))}</div>',
        f"<details><summary>{whole}</summary>",
        f'<div id="context" dir="auto">{_marked(context, 0, len(context), in_context)}</div></details>',
        "<details><summary>What kind of answer the model expected</summary>",
        "<p>The model first weighs the kinds of answer, and then the answers of each kind. "
        "Its confidence in one answer can therefore be far lower than these.</p>",
        *_kinds(answer["head_scores"]),
        "</details>",
    ]
    return "".join(parts)


def show_problem(message: str) -> str:
    return f'<div id="summary"><p class="note">{escaped(message)}</p></div>'


def escaped(text: str) -> str:
    """Gradio's HTML component is a template, so its delimiters are escaped too."""
    return html.escape(text).translate({ord(character): f"&#{ord(character)};" for character in "${}`"})


def _summary(answer: Answer) -> Iterator[str]:
    yield f'<h2 id="answer" dir="auto">{escaped(answer["text"] or "No answer")}</h2>'
    if expression := calculation(answer):
        stands_alone = answer["type"] == "query" or is_choice(answer["evidence"])
        worked = expression if stands_alone else f"{expression} = {answer['answer']}"
        yield f'<p id="calculation">{escaped(worked)}</p>'
    if reason := answer["reason"]:
        advice = " To see it, tick “Guess when unsure” and ask again." if reason == "unsure" else ""
        yield f'<p class="aside">{REASONS[reason]}{advice}</p>'
    else:
        kind = escaped(kind_of_answer(answer["type"]))
        yield f'<p class="aside">{kind}. Confidence in this answer: {answer["score"]:.0%}.</p>'
    if answer.get("partial"):
        yield f'<p class="aside">{extent_read(cast(DocumentAnswer, answer))}</p>'
    for note in answer["notes"]:
        yield f'<p class="note">{escaped(note)}</p>'


def _quotations(text: str, tables: Sequence["PlacedTable"], evidence: Evidence) -> Iterator[str]:
    """Only the tables and the stretches of prose that hold evidence, so that none of it is out of sight."""
    position = 0
    for table in tables:
        yield from _prose(text, position, table.start, evidence)
        if inside := within(table.start, table.end, evidence):
            yield _figure(_table(text, table, inside), inside)
        position = table.end
    yield from _prose(text, position, len(text), evidence)


def _prose(text: str, start: int, end: int, evidence: Evidence) -> Iterator[str]:
    for first, last in stretches(start, end, evidence, _MARGIN):
        group = within(first, last, evidence)
        before, after = text[start:first], text[last:end]
        if len(before) > _MARGIN:
            before = "… " + before[-_MARGIN:].split(" ", 1)[-1]
        if len(after) > _MARGIN:
            after = after[:_MARGIN].rsplit(" ", 1)[0] + " …"
        quoted = escaped(before.lstrip()) + _marked(text, first, last, group) + escaped(after.rstrip())
        yield _figure(f'<div class="quoted" dir="auto">{quoted}</div>', group)


def _table(text: str, table: "PlacedTable", evidence: Evidence) -> str:
    marked = [
        (row, column)
        for row, cells in enumerate(table.rows)
        for column, (start, end) in enumerate(cells)
        if within(start, end, evidence)
    ]
    rows = _shown(len(table.rows), _MOST_ROWS, [*range(table.header_rows), *(row for row, _ in marked)])
    columns = _shown(max(map(len, table.rows)), _MOST_COLUMNS, [0, *(column for _, column in marked)])

    def cell(row: int | None, column: int | None) -> str:
        if row is None or column is None:
            return '<td class="gap">…</td>'
        start, end = table.rows[row][column] if column < len(table.rows[row]) else (0, 0)
        tag = "th" if row < table.header_rows else "td"
        return f'<{tag} dir="auto">{_marked(text, start, end, evidence)}</{tag}>'

    lines = [f"<tr>{''.join(cell(row, column) for column in columns)}</tr>" for row in rows]
    return f"<table>{''.join(lines)}</table>"


def _shown(count: int, most: int, needed: Iterable[int]) -> list[int | None]:
    """The rows or the columns to show, with None for each run that is left out."""
    kept = set(range(count) if count <= most else needed)
    return [index if index in kept else None for index in range(count) if index in kept or index - 1 in kept]


def _figure(content: str, evidence: Evidence) -> str:
    """Under a caption such as "report.pdf, page 2, cells B2, C2"."""
    captions = []
    for place, items in grouped(sorted(evidence, key=lambda item: "role" in item), _place).items():
        cells = cell_names(items)
        captions.append(f"{place}, {'cell' if len(cells) == 1 else 'cells'} {', '.join(cells)}" if cells else place)
    return f"<figure><figcaption>{escaped('; '.join(captions))}</figcaption>{content}</figure>"


def _place(item: EvidenceItem) -> str:
    if document := item.get("document"):
        return with_role(item, place_in(Path(document).name, item))
    place = "the table" if "row" in item else "the passage"
    return with_role(item, place) if "role" in item else f"In {place}"


def _marked(text: str, start: int, end: int, evidence: Evidence) -> str:
    parts = pieces(text, start, end, evidence)
    return "".join(f"<mark>{escaped(piece)}</mark>" if marked else escaped(piece) for piece, marked in parts)


def _kinds(head_scores: Mapping[str, float]) -> Iterator[str]:
    for head, probability in sorted(head_scores.items(), key=lambda item: -item[1]):
        bar = f'<span class="bar" style="width:{probability:.1%}"></span>'
        yield f'<div class="head"><span>{escaped(kind_of_answer(head))}</span>{bar}<span>{probability:.1%}</span></div>'
