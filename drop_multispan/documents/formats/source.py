"""What a reader is given, and the limits that it keeps."""

from typing import NamedTuple

from ...files.decoding import check_cell_count
from ...files.options import ReadOptions
from ...files.unread import OnUnread
from ...model.config.errors import InputError


class Source(NamedTuple):
    """`is_one_passage` if the model is to read the file whole, so that `max_passage_chars` limits its text."""

    name: str
    data: bytes
    options: ReadOptions
    on_unread: OnUnread
    is_one_passage: bool = False

    def check_characters(self, count: int) -> None:
        limit = self.options.max_passage_chars
        if self.is_one_passage and count > limit:
            raise InputError(
                f"{self.name}: the text is longer than --max_passage_chars ({limit:,}). "
                "`drop-multispan ask` reads only the passages that matter."
            )

    def check_sheet(self, cells: int) -> None:
        """A sheet that is not read as a passage can be queried, and so may be larger."""
        if self.is_one_passage:
            self.check_cells(cells)
        check_cell_count(cells, self.name, self.options)

    def check_cells(self, count: int) -> None:
        limit = self.options.max_passage_chars
        if count > limit:
            raise InputError(f"{self.name}: its tables have more cells than --max_passage_chars ({limit:,}).")
