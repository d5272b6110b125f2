"""A head that reads tokens sees only the summary of a long table. Its answer must rest on rows that are singled out."""

from ..heads.head import Candidate
from ..query.summary import MAX_CELL_CHARS, Summary
from ..text.pair import Evidence
from .verdict import TOO_LARGE, Objection

_NEEDS_A_QUERY = Objection(TOO_LARGE, "This needs more of the table than was read, and the model made no query of it.")


def checked_on_summary(summary: Summary, candidate: Candidate) -> Candidate:
    """The candidate with its cells numbered as in the user's table."""
    if not candidate.answers:
        return candidate
    evidence = []
    for item in candidate.evidence:
        place = in_whole_table(summary, item)
        if item.role != "scale" and not (place and _is_trusted(summary, place)):
            return candidate._replace(objection=_NEEDS_A_QUERY)
        evidence += [place] if place else []
    if all(item.source == "question" for item in evidence):
        return candidate._replace(objection=_NEEDS_A_QUERY)
    return candidate._replace(evidence=evidence)


def in_whole_table(summary: Summary, item: Evidence) -> Evidence | None:
    """None for words of a title or a heading that the summary has rewritten."""
    if item.source != "table" or item.row is None or item.column is None:
        return item
    row, column = summary.origin(item.row, item.column)
    cell = "".join(summary.view.sheet.rows[row][column : column + 1])
    return item._replace(row=row, column=column) if cell[item.start : item.end] == item.text else None


def in_its_text(summary: Summary, item: Evidence) -> Evidence:
    """If the sheet came as the context, a cell's place in that."""
    if summary.in_text is None or item.source != "table" or item.row is None or item.column is None:
        return item
    table, places = summary.in_text
    cell_start, column = places[item.row][item.column][0], item.column
    row = item.row - (len(places) - len(table.rows))
    item = item._replace(source="context", start=cell_start + item.start, end=cell_start + item.end)
    if row < 0:  # its title
        return item._replace(row=None, column=None)
    return item._replace(row=row + table.first_row, column=column + table.first_column)


def _is_trusted(summary: Summary, item: Evidence) -> bool:
    if item.source != "table" or item.row is None or item.column is None:
        return True
    return item.row in summary.singled_out and len(summary.view.sheet.rows[item.row][item.column]) <= MAX_CELL_CHARS
