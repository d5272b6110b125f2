"""An answer and its evidence, as the demo's HTML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

from ..display.stretches import stretches, within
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
from .cited_tables import CitedTable
from .markup import escaped, marked
from .table_html import show_table

Evidence = Sequence[EvidenceItem]

_MARGIN = 160  # characters that are quoted on either side of a mark
_MOST_CELLS_NAMED = 8  # in a caption


def show_answer(answer: Answer, question: str, context: str, tables: Sequence[CitedTable] = ()) -> str:
    """`tables` are those that hold evidence."""
    in_question = [item for item in answer["evidence"] if item["source"] == "question"]
    in_context = [item for item in answer["evidence"] if item["source"] == "context"]
    in_query = re.findall('"(.*?)"', answer["expression"] or "") if answer["type"] == "query" else []
    asked = " ".join([question, *in_query])
    whole = "The text that was used" if answer.get("partial") else "The whole text"
    parts = [
        f'<p id="question" dir="auto">{marked(question, 0, len(question), in_question)}</p>',
        f'<div id="summary">{"".join(_summary(answer))}</div>',
        f'<div id="evidence">{"".join(_quotations(context, tables, in_context, asked))}</div>',
        f"<details><summary>{whole}</summary>",
        f'<div id="context" dir="auto">{marked(context, 0, len(context), in_context)}</div></details>',
        "<details><summary>What kind of answer the model expected</summary>",
        "<p>The model first weighs the kinds of answer, and then the answers of each kind. "
        "Its confidence in one answer can therefore be far lower than these.</p>",
        *_kinds(answer["head_scores"]),
        "</details>",
    ]
    return "".join(parts)


def show_problem(message: str) -> str:
    return f'<div id="summary">{_note(message)}</div>'


def show_files(count: int, notes: Sequence[str]) -> str:
    """What was read of an upload, before any question."""
    read = f'<p class="aside">Read {count} {"file" if count == 1 else "files"}. Type a question.</p>'
    return f'<div id="summary">{read}{"".join(map(_note, notes))}</div>'


def _note(note: str) -> str:
    return f'<p class="note">{escaped(note)}</p>'


def _summary(answer: Answer) -> Iterator[str]:
    yield f'<h2 id="answer" dir="auto">{escaped(answer["text"] or "No answer")}</h2>'
    if expression := calculation(answer):
        stands_alone = answer["type"] == "query" or is_choice(answer["evidence"])
        worked = expression if stands_alone else f"{expression} = {answer['answer']}"
        style = ' class="query"' if answer["type"] == "query" else ""
        yield f'<p id="calculation"{style}>{escaped(worked)}</p>'
    if reason := answer["reason"]:
        advice = " To see it, tick “Guess when unsure” and ask again." if reason == "unsure" else ""
        yield f'<p class="aside">{REASONS[reason]}{advice}</p>'
    else:
        kind = escaped(kind_of_answer(answer["type"]))
        yield f'<p class="aside">{kind}. Confidence in this answer: {answer["score"]:.0%}.</p>'
        if not answer["evidence"]:
            yield '<p class="aside">The model points to no place in the text for this answer.</p>'
    if answer.get("partial"):
        yield f'<p class="aside">{extent_read(cast(DocumentAnswer, answer))}</p>'
    yield from map(_note, answer["notes"])


def _quotations(text: str, tables: Sequence[CitedTable], evidence: Evidence, asked: str) -> list[str]:
    """Only the tables and the stretches of prose that hold evidence, so that none of it is out of sight."""
    figures = [(table.evidence[0]["start"], _figure(show_table(table, asked), table.evidence)) for table in tables]
    in_prose = [item for item in evidence if not any(item in table.evidence for table in tables)]
    for (start, end), items in grouped(in_prose, lambda item: _paragraph(text, item)).items():
        figures += _prose(text, start, end, items)
    return [figure for _, figure in sorted(figures)]


def _paragraph(text: str, item: EvidenceItem) -> tuple[int, int]:
    """A quotation ends here, as what is beyond may be a table, or come from another page or file."""
    edge = "\n" if item.get("document") else "\n\n"
    before, after = text.rfind(edge, 0, item["start"]), text.find(edge, item["end"])
    return 0 if before < 0 else before + len(edge), len(text) if after < 0 else after


def _prose(text: str, start: int, end: int, evidence: Evidence) -> Iterator[tuple[int, str]]:
    """Each quotation, after its place in the text."""
    for first, last in stretches(start, end, evidence, _MARGIN):
        group = within(first, last, evidence)
        before, after = text[start:first], text[last:end]
        if len(before) > _MARGIN:
            before = "… " + before[-_MARGIN:].split(" ", 1)[-1]
        if len(after) > _MARGIN:
            after = after[:_MARGIN].rsplit(" ", 1)[0] + " …"
        quoted = escaped(before.lstrip()) + marked(text, first, last, group) + escaped(after.rstrip())
        yield first, _figure(f'<div class="quoted" dir="auto">{quoted}</div>', group)


def _figure(content: str, evidence: Evidence) -> str:
    """Under a caption such as "report.pdf, page 2, cells B2, C2"."""
    captions = []
    for place, items in grouped(sorted(evidence, key=lambda item: "role" in item), _place).items():
        cells = cell_names(items)
        if len(cells) > _MOST_CELLS_NAMED:
            cells = [*cells[: _MOST_CELLS_NAMED - 1], f"and {len(cells) - _MOST_CELLS_NAMED + 1} more"]
        captions.append(f"{place}, {'cell' if len(cells) == 1 else 'cells'} {', '.join(cells)}" if cells else place)
    return f"<figure><figcaption>{escaped('; '.join(captions))}</figcaption>{content}</figure>"


def _place(item: EvidenceItem) -> str:
    if document := item.get("document"):
        return with_role(item, place_in(Path(document).name, item))
    place = "the table" if "row" in item else "the passage"
    return with_role(item, place) if "role" in item else f"In {place}"


def _kinds(head_scores: Mapping[str, float]) -> Iterator[str]:
    for head, probability in sorted(head_scores.items(), key=lambda item: -item[1]):
        bar = f'<span class="bar" style="width:{probability:.1%}"></span>'
        yield f'<div class="head"><span>{escaped(kind_of_answer(head))}</span>{bar}<span>{probability:.1%}</span></div>'
