"""One pass over a worksheet, for its cells and for how they are merged and hidden.

openpyxl tells of the latter only when it loads a sheet whole, which is several times slower. So this file uses the
parser beneath it, and is the only one to touch names that openpyxl keeps private.
"""

import io
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import SHARED_STRINGS
from openpyxl.xml.functions import fromstring, iterparse

from .decoding import check_cell_count, check_size
from .excel_cells import Font, Looks, shown, stored, text_in
from .options import ReadOptions
from .rows import Grid

NOT_CALCULATED = "#NOT_CALCULATED!"  # the error that stands for a formula with no saved value

# A far-off cell costs little in the file, and this much in memory for each empty one before it.
BYTES_PER_CELL = 8
_BYTES_PER_ROW = 64
_MAX_COLUMNS = 16_384
# openpyxl's copy of the format "Accounting" lacks its semicolons.
_MENDED_FORMATS = {BUILTIN_FORMATS[44]: '"$"#,##0.00'}


class _BookWithRuns(ExcelReader):
    def read_strings(self) -> None:
        if (part := self.package.find(SHARED_STRINGS)) is None:
            return
        with self.archive.open(part.PartName[1:]) as source:
            for _, element in iterparse(source):
                if element.tag.endswith("}si"):
                    self.shared_strings.append(text_in(element))
                    element.clear()


def open_book(data: bytes, as_shown: bool) -> Any:
    reader = (_BookWithRuns if as_shown else ExcelReader)(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    return reader.wb


class Worksheet(WorkSheetParser):
    """`as_shown` gives each cell as the text that its reader sees. Rows and columns count from 0."""

    def __init__(self, sheet: Any, name: str, options: ReadOptions, as_shown: bool) -> None:
        book = sheet.parent
        self._sheet, self._name, self._options, self._as_shown = sheet, name, options, as_shown
        self._looks: Callable[[int], Looks] = cache(lambda style: _looks(sheet, style))
        self._hidden_rows: list[int] = []
        with sheet._get_source() as source:
            dates = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
            super().__init__(source, sheet._shared_strings, True, book.epoch, **dates)
            self.grid = self._read()

    @property
    def merged(self) -> Iterator[tuple[range, range]]:
        """The rows and the columns of each merged cell."""
        for cells in self.merged_cells.mergeCell if self.merged_cells else ():
            yield range(cells.min_row - 1, cells.max_row), range(cells.min_col - 1, cells.max_col)

    @property
    def hidden_columns(self) -> set[int]:
        hidden = (group for group in self.column_dimensions.values() if _is_hidden(group, "width"))
        groups = (range(int(group["min"]) - 1, min(int(group["max"]), _MAX_COLUMNS)) for group in hidden)
        return {column for group in groups for column in group}

    @property
    def hidden_rows(self) -> set[int]:
        """A filter is a view of the data, and so the rows that it hides do not count as hidden."""
        hidden = set(self._hidden_rows)
        for view in [getattr(self, "auto_filter", None), *_filters_of_tables(self._sheet)] if hidden else ():
            if view is not None and view.ref and view.filterColumn:
                _, top, _, bottom = range_boundaries(view.ref)
                hidden = {row for row in hidden if not (top or 1) <= row < (bottom or len(self.grid))}
        return hidden

    def parse_cell(self, element: Any) -> dict[str, Any]:
        """A formula whose result is an empty text has no value either, but has the type "str"."""
        cell: dict[str, Any] = super().parse_cell(element)
        if not self._as_shown:
            return cell
        if (string := element.find(INLINE_STRING)) is not None:
            cell["value"] = text_in(string)
        elif cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = NOT_CALCULATED
        return cell

    def _read(self) -> Grid:
        read, empty = (shown, "") if self._as_shown else (stored, None)
        grid: Grid = []
        cell_count = 0
        for number, cells in self.parse():
            if _is_hidden(self.row_dimensions.pop(str(number), {}), "ht"):
                self._hidden_rows.append(number - 1)
            if not (filled := [cell for cell in cells if cell["value"] is not None]):
                continue
            record = [empty] * max(cell["column"] for cell in filled)
            cell_count += len(record)
            check_size(BYTES_PER_CELL * cell_count + _BYTES_PER_ROW * number, self._name, self._options)
            if self._as_shown:
                check_cell_count(cell_count, self._name, self._options)
            for cell in filled:
                record[cell["column"] - 1] = read(cell["value"], self._looks(cell["style_id"] or 0))
            grid += [[] for _ in range(number - len(grid))]
            grid[number - 1] = record
        return grid


def _looks(sheet: Any, style: int) -> Looks:
    cell = ReadOnlyCell(sheet, 1, 1, None, style_id=style)
    font = Font(is_struck=bool(cell.font.strike), is_raised=cell.font.vertAlign == "superscript")
    return Looks(_MENDED_FORMATS.get(cell.number_format, cell.number_format), font)


def _filters_of_tables(sheet: Any) -> Iterator[Any]:
    archive, links = sheet.parent._archive, get_rels_path(sheet._worksheet_path)
    if links in archive.namelist():
        for link in get_dependents(archive, links).find(Table._rel_type):
            yield Table.from_tree(fromstring(archive.read(link.target))).autoFilter


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0
