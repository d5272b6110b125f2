"""A document's pages as one list of blocks, in reading order."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, takewhile

from ...model.numbers.figures import is_figure
from ..blocks import Block, Paragraph, Row, Table
from ..side_by_side import printed_apart
from ..tables import CAPTION, has_figures, printed_table
from .aligned_tables import split_off_tables
from .columns import columns_of
from .lines import Line, Page, Word, lines_of
from .margins import letterhead, without_margins, without_turned_margins
from .paragraphs import Typography, ends_sentence
from .ruled_tables import lattices
from .wrapping import DRAWN_RULE, LIST_ITEM, Vocabulary

SMALLER = 0.93  # than the body's size, for a footnote
LEAST_PROSE_CHARS = 100  # of a paragraph that can run on into a capital letter or a number


def blocks_of(pages: Sequence[Page]) -> list[Block]:
    typography = Typography(pages)
    blocks: list[Block] = []
    footnotes: list[Block] = []  # they wait for the end of a paragraph that runs on to the next page
    bodies = without_margins(pages, typography.size)
    for page in without_turned_margins(bodies):
        notes = _footnote_lines(page, typography.size)
        in_notes = {word for line in notes for word in line.words}
        body = page._replace(words=[word for word in page.words if word not in in_notes])
        for first, *others in filter(None, _stretches(body, typography)):
            if blocks and (joined := _joined(blocks[-1], first, typography.vocabulary)):
                blocks[-1:] = joined
                if not others:
                    continue  # it may run on yet further
                blocks += [*footnotes, *others]
            else:
                blocks += [*footnotes, first, *others]
            footnotes = []
        footnotes += typography.blocks(notes, page.number)
        footnotes += [block for part in page.turned for stretch in _stretches(part, typography) for block in stretch]
    blocks += footnotes
    return [*blocks, *letterhead(pages, bodies)] if blocks else []


def _footnote_lines(page: Page, body_size: float) -> list[Line]:
    """The small lines at the foot of the page, from the first that starts with a footnote's mark."""
    small = list(takewhile(lambda line: line.size <= SMALLER * body_size, reversed(lines_of(page.words))))
    notes = list(dropwhile(lambda line: not _starts_footnote(line), reversed(small)))
    return notes if all(len(line.phrases) == 1 for line in notes) else []


def _starts_footnote(line: Line) -> bool:
    mark = line.words[0]
    return mark.text[0] in "¹²³⁴⁵⁶⁷⁸⁹*†‡" or (mark.text.isdigit() and mark.size < line.size)


def _stretches(page: Page, typography: Typography) -> Iterator[list[Block]]:
    """The blocks of each ruled table and of each column of text."""
    grids: list[list[list[str]]] = []
    table_of: dict[Word, int] = {}
    for lattice in lattices(page.rules):
        inside = [word for word in page.words if word not in table_of and lattice.holds(word)]
        if grid := lattice.grid(inside, typography.vocabulary):
            table_of |= dict.fromkeys(inside, len(grids))
            grids.append(grid)
    for table, words in groupby(page.words, table_of.get):
        if table is not None:
            yield printed_table(grids[table], page.number)
            grids[table] = []  # it is given once, however its words are scattered in the file
            continue
        for column in columns_of(list(words)):
            yield from _in_column(column, page.number, typography)


def _in_column(words: list[Word], page: int, typography: Typography) -> Iterator[list[Block]]:
    lines = [line for line in lines_of(words) if not DRAWN_RULE.fullmatch(line.text)]
    for part in split_off_tables(lines, typography.vocabulary):
        tables = [block for grid in printed_apart(part.grid) for block in printed_table(grid, page)]
        yield [*typography.blocks(part.lines, page), *tables]


def _joined(last: Block, following: Block, vocabulary: Vocabulary) -> list[Block]:
    """The two blocks around the end of a page or a column, joined; or nothing unless one is the rest of the other."""
    if isinstance(last, Paragraph) and isinstance(following, Paragraph) and _runs_on(last.text, following.text):
        if last.text.endswith("-"):  # a broken word is on the page where it starts
            rest_of_word, _, rest = following.text.partition(" ")
            last, following = (
                last._replace(text=vocabulary.join([last.text, rest_of_word])),
                following._replace(text=rest),
            )
        return [last, following._replace(runs_on=True)] if following.text else [last]
    if isinstance(last, Table) and isinstance(following, Table) and (whole := _as_one_table(last, following)):
        return [whole]
    if isinstance(last, Table) and isinstance(following, Paragraph) and (row := _as_last_row(following, last)):
        return [last._replace(body=[*last.body, row])]
    return []


def _as_last_row(line: Paragraph, table: Table) -> Row | None:
    """One row that is alone on the next page looks like text. It ends in figures, as the row before it does."""
    above = [*table.header, *table.body][-1]
    cells = line.text.rsplit(" ", len(above.cells) - 1)
    is_alike = len(cells) == len(above.cells) and all(map(is_figure, [*above.cells[1:], *cells[1:]]))
    is_label = len(cells[0]) <= 2 * max(len(row.cells[0]) for row in [*table.header, *table.body])
    is_row = is_alike and is_label and line.page != above.page and not CAPTION.match(line.text)
    return Row(cells, above.number + 1, line.page) if is_row else None


def _runs_on(text: str, following: str) -> bool:
    if ends_sentence(text) or LIST_ITEM.match(following):
        return False
    return following[0].islower() or len(text) >= LEAST_PROSE_CHARS


def _as_one_table(first: Table, second: Table) -> Table | None:
    """On the next page a table goes on under the same header, or under none."""
    last_row, rows = [*first.header, *first.body][-1], [*second.header, *second.body]
    if last_row.page == rows[0].page or len(last_row.cells) != len(rows[0].cells):
        return None
    header = [row.cells for row in first.header]
    if rows[0].cells in header:
        rows = [row for row in rows if row.cells not in header]
    elif has_figures(last_row.cells) and any(rows[0].cells[1:]) and not has_figures(rows[0].cells):
        return None
    numbered = [row._replace(number=number) for number, row in enumerate(rows, last_row.number + 1)]
    return first._replace(body=[*first.body, *numbered])
