"""Recognise a source's format from its content, and read it into a table."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from ..model.config.errors import InputError
from .columns import Role
from .decoding import TextFile, check_size, open_unpacked, peek
from .json_rows import as_row, read_json, unfold
from .options import ReadOptions
from .rows import Records, Row, make_unique
from .sheets import read_delimited, read_excel
from .spool import Keep
from .workbooks import is_workbook

# These and pyarrow take seconds to import, and a text file needs none of them.
if TYPE_CHECKING:
    from datasets import Dataset
    from pandas import DataFrame

Source: TypeAlias = "str | os.PathLike[str] | Dataset | DataFrame | Iterable[Mapping[str, Any]]"

_OPENING_CHARS = 1000
_PARQUET_BUFFER_BYTES = 1 << 20


def read_table(
    source: Source,
    roles: Sequence[Role],
    options: ReadOptions,
    name: str = "",
    keyed: str | None = None,
    keep: Keep = list,
) -> Records:
    """`roles` are the columns that mark a header; `keyed` is as in `read_json`.

    With `keep=Spool`, the rows of JSON Lines, CSV and Parquet are never in memory together.
    """
    if isinstance(source, str | os.PathLike):
        with open_unpacked(Path(source), options) as file:
            table = _read_file(file, Path(source), roles, options, keyed, keep)
    else:
        kind, records = _object_records(source)
        table = _from_records(name or kind, records, keep)
    table.refuse_if_unusable("there are no rows of data.")
    return table


def _read_file(
    file: BinaryIO, path: Path, roles: Sequence[Role], options: ReadOptions, keyed: str | None, keep: Keep
) -> Records:
    name, signature = str(path), peek(file, 4)
    if signature == b"PAR1":
        return _from_records(name, _parquet_records(file, name, options), keep)
    if is_workbook(signature, name):
        return read_excel(file.read(), name, roles, options)
    text = TextFile(file, name, options)
    opening = text.opening(_OPENING_CHARS)
    # A title above a table may start with a bracket too, as in "[Draft] Questions".
    if re.match(r'\s*(\{|\[\s*([\[\]{"]|$))', opening) or (".json" in path.suffixes and re.match(r"\s*\[", opening)):
        return read_json(text, name, roles, options, keyed, keep)
    first = opening[:_OPENING_CHARS]
    if path.suffix.lower() in (".json", ".jsonl") and ("{" in first or not re.search("[,;\t|]", first)):
        raise InputError(f"{name}, line 1: expected a JSON object or array, found {opening.strip()[:30]!r}.")
    return read_delimited(text, name, roles, keep)


def _parquet_records(file: BinaryIO, name: str, options: ReadOptions) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # By default a whole row group is read at once, and one group may be the whole file.
        parquet = pq.ParquetFile(file, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False)
        groups = (parquet.metadata.row_group(index) for index in range(parquet.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), name, options)
        size = 0
        # Dictionary encoding hides repeated text from the stated size, so count while reading too.
        for batch in parquet.iter_batches(batch_size=100, use_threads=False):
            size += batch.nbytes
            check_size(size, name, options)
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{name}: the Parquet file is damaged ({error}).") from None


def _object_records(source: Any) -> tuple[str, Iterable[Any]]:
    """What messages call a source that is not a file, and its records."""
    import pandas as pd
    from datasets import Dataset

    def plain(value: Any) -> Any:
        """NumPy's and pandas' values as Python's own."""
        if isinstance(value, Mapping):
            return {key: plain(item) for key, item in value.items()}
        if hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return None if pd.isna(value) is True else value

    if isinstance(source, pd.DataFrame):
        frame = source.reset_index() if source.index.name and source.index.name not in source.columns else source
        columns = make_unique(map(str, frame.columns))
        records = (dict(zip(columns, map(plain, cells), strict=True)) for cells in frame.itertuples(index=False))
        return "the DataFrame", records
    if isinstance(source, Dataset):
        batches = source.with_format("arrow").iter(batch_size=500)
        return "the dataset", (record for batch in batches for record in batch.to_pylist())
    if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        return "the list", map(plain, source)
    kind = type(source).__name__
    raise InputError(f"Expected a path, one split of a dataset, a DataFrame or a list of rows, not a {kind}.")


def _from_records(name: str, records: Iterable[Any], keep: Keep) -> Records:
    rows = (as_row(f"row {number}", record) for number, record in enumerate(records, 1))
    filled = (row for row in rows if row.error or any(cell is not None for cell in row.cells.values()))
    return unfold(name, keep(_sharing_texts(filled) if keep is list else filled), keep)


def _sharing_texts(rows: Iterable[Row]) -> Iterator[Row]:
    """Each row arrives with its own copy of the passage."""
    texts: dict[str, str] = {}
    for row in rows:
        row.cells.update({key: texts.setdefault(cell, cell) for key, cell in row.cells.items() if type(cell) is str})
        yield row
