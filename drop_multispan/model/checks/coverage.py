"""How much of a question the passage and an answer's evidence cover: signs of whether the answer is right."""

from collections.abc import Sequence

from ..english.outline import outline
from ..text.pair import Evidence, Pair


def coverage_signs(pair: Pair, evidence: Sequence[Evidence]) -> dict[str, float]:
    """Shares of the question's stems, and whether the passage lacks a name or a number of the question."""
    question, stems = outline(pair.question), outline(pair.passage).places
    asked = question.places.keys()
    missing = [pair.question.words.spans[question.places[stem][-1]][0] for stem in asked - stems.keys()]
    initials = [pair.question.string[start] for start in missing if start]
    return {
        "in_passage": len(asked & stems.keys()) / max(len(asked), 1),
        "in_evidence": len(asked & _stems_around(pair, evidence)) / max(len(asked), 1),
        "missing_name": float(any(initial.isupper() for initial in initials)),
        "missing_number": float(any(initial.isdigit() for initial in initials)),
    }


def _stems_around(pair: Pair, evidence: Sequence[Evidence]) -> set[str]:
    """Those of the evidence's sentences, which in a table are rows, and of the headers over its cells."""
    passage, parts = pair.passage, outline(pair.passage)
    places = [item.at for item in evidence if item.source != "question" and item.at[0] < item.at[1]]
    columns = {(cell.table, cell.column) for place in places if (cell := passage.cells.first_in(*place))}
    sentences = {int(parts.sentence[passage.words_at(*place)[0]]) for place in places}
    around = {
        stem for stem, sentence in zip(parts.stems, parts.sentence.tolist(), strict=False) if sentence in sentences
    }
    for cell, (first, last) in zip(passage.cells.all, passage.cell_words, strict=True):
        if (cell.table, cell.column) in columns and cell.row < passage.cleaned.tables[cell.table].header_rows:
            around.update(parts.stems[first : last + 1])
    return around
