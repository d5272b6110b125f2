"""An answer and its evidence, as the demo's HTML. It is published with a Space, and imports nothing of this package."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

Evidence = Sequence[Mapping[str, Any]]

_MARGIN = 160  # characters that are quoted on either side of a mark
_MOST_ROWS, _MOST_COLUMNS = 8, 4  # a larger table is cut down to its headings and its evidence
_STATES_SCALE = re.compile(r"\d[\s)]*(?:%|per ?cent|pct|thousand|[mb]illion|[mb]l?n\b|mm\b|[kmb]\b)", re.IGNORECASE)
_KINDS = {
    "passage_span": "Words from the text",
    "question_span": "Words from the question",
    "multi_span": "A list from the text",
    "count": "A count",
    "arithmetic": "A sum or a difference",
    "operation": "A number or a calculation",
    "date": "A date",
    "yes_no": "Yes or no",
    "no_answer": "Not in the text",
}


def show_answer(
    prediction: Mapping[str, Any], question: str, context: str, tables: Sequence[Any] = (), notes: Sequence[str] = ()
) -> str:
    """`tables` are those that the model found in `context`, and `notes` are warnings for the visitor."""
    in_question = [item for item in prediction["evidence"] if item["source"] == "question"]
    in_context = [item for item in prediction["evidence"] if item["source"] == "context"]
    whole = "The part of the document that was used" if prediction.get("partial") else "The whole text"
    parts = [
        f'<p id="question" dir="auto">{_marked(question, 0, len(question), in_question)}</p>',
        f'<div id="summary">{"".join(_summary(prediction, notes))}</div>',
        f'<div id="evidence">{"".join(_quotations(context, tables, in_context))}</div>',
        f"<details><summary>{whole}</summary>",
        f'<div id="context" dir="auto">{_marked(context, 0, len(context), in_context)}</div></details>',
        "<details><summary>What kind of answer the model expected</summary>",
        "<p>The model first weighs the kinds of answer, and then the answers of each kind. "
        "Its confidence in one answer can therefore be far lower than these.</p>",
        *_kinds(prediction["head_scores"]),
        "</details>",
    ]
    return "".join(parts)


def show_problem(message: str) -> str:
    return f'<div id="summary"><p class="note">{escaped(message)}</p></div>'


def escaped(text: str) -> str:
    """Gradio's HTML component is a template, so its delimiters are escaped too."""
    return html.escape(text).translate({ord(character): f"&#{ord(character)};" for character in "${}`"})


def _summary(prediction: Mapping[str, Any], notes: Sequence[str]) -> Iterator[str]:
    answer, scale = prediction["answer"], prediction.get("scale")
    shown = f"{answer} {scale}" if scale and not _STATES_SCALE.search(answer) else answer
    yield f'<h2 id="answer" dir="auto">{escaped(shown or "No answer")}</h2>'
    if prediction["expression"] not in (None, answer, f"({answer})"):
        yield f'<p id="calculation">{escaped(prediction["expression"])} = {escaped(answer)}</p>'
    if answer:
        yield f'<p class="aside">{_kind(prediction["type"])}. Confidence in this answer: {prediction["score"]:.0%}.</p>'
    else:
        yield '<p class="aside">The model found none in the text.</p>'
    if prediction.get("partial"):
        percent = int(100 * prediction["share_read"]) or "under 1"
        yield f'<p class="aside">It read the parts that match the question: {percent}% of the document.</p>'
        if answer and prediction["type"] in ("count", "multi_span"):
            notes = [*notes, "This count or list is from one part of the document, and may be incomplete."]
    for note in notes:
        yield f'<p class="note">{escaped(note)}</p>'


def _quotations(text: str, tables: Sequence[Any], evidence: Evidence) -> Iterator[str]:
    """Only the tables and the stretches of prose that hold evidence, so that none of it is out of sight."""
    position = 0
    for table in tables:
        yield from _prose(text, position, table.start, evidence)
        if inside := _within(table.start, table.end, evidence):
            yield _figure(_table(text, table, inside), inside)
        position = table.end
    yield from _prose(text, position, len(text), evidence)


def _prose(text: str, start: int, end: int, evidence: Evidence) -> Iterator[str]:
    groups: list[list[Mapping[str, Any]]] = []
    for item in _within(start, end, evidence):
        if groups and item["start"] - groups[-1][-1]["end"] <= 2 * _MARGIN:
            groups[-1].append(item)
        else:
            groups.append([item])
    for group in groups:
        first, last = max(group[0]["start"], start), min(max(item["end"] for item in group), end)
        before, after = text[start:first], text[last:end]
        if len(before) > _MARGIN:
            before = "… " + before[-_MARGIN:].split(" ", 1)[-1]
        if len(after) > _MARGIN:
            after = after[:_MARGIN].rsplit(" ", 1)[0] + " …"
        quoted = escaped(before.lstrip()) + _marked(text, first, last, group) + escaped(after.rstrip())
        yield _figure(f'<div class="quoted" dir="auto">{quoted}</div>', group)


def _table(text: str, table: Any, evidence: Evidence) -> str:
    marked = [
        (row, column)
        for row, cells in enumerate(table.rows)
        for column, (start, end) in enumerate(cells)
        if _within(start, end, evidence)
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
    places = dict.fromkeys(_place(item) for item in evidence if item.get("document"))
    cells = dict.fromkeys(_cell_name(item["row"], item["column"]) for item in evidence if "row" in item)
    caption = "; ".join(places) or ("In the table" if cells else "In the passage")
    if cells:
        caption += f", {'cell' if len(cells) == 1 else 'cells'} {', '.join(cells)}"
    return f"<figure><figcaption>{escaped(caption)}</figcaption>{content}</figure>"


def _place(item: Mapping[str, Any]) -> str:
    details = [f"{name} {item[name]}" for name in ("page", "sheet") if item.get(name)]
    return ", ".join([Path(item["document"]).name, *details])


def _cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters = ascii_uppercase[column % len(ascii_uppercase)] + letters
        column = column // len(ascii_uppercase) - 1
    return f"{letters}{row + 1}"


def _within(start: int, end: int, evidence: Evidence) -> list[Mapping[str, Any]]:
    overlapping = (item for item in evidence if max(start, item["start"]) < min(end, item["end"]))
    return sorted(overlapping, key=lambda item: item["start"])


def _marked(text: str, start: int, end: int, evidence: Evidence) -> str:
    pieces, position = [], start
    for item in _within(start, end, evidence):
        first, last = max(item["start"], position), min(item["end"], end)
        if first < last:  # one number can be an operand twice
            pieces += [escaped(text[position:first]), f"<mark>{escaped(text[first:last])}</mark>"]
            position = last
    return "".join(pieces) + escaped(text[position:end])


def _kinds(head_scores: Mapping[str, float]) -> Iterator[str]:
    for head, probability in sorted(head_scores.items(), key=lambda item: -item[1]):
        bar = f'<span class="bar" style="width:{probability:.1%}"></span>'
        yield f'<div class="head"><span>{_kind(head)}</span>{bar}<span>{probability:.1%}</span></div>'


def _kind(head: str) -> str:
    return escaped(_KINDS.get(head) or head.replace("_", " ").capitalize())
