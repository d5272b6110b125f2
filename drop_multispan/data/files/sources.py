"""Recognise a source's format from its content, and read it into a table."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset

from ...model.config.errors import InputError
from .columns import Role
from .decoding import check_size, decode, read_bytes
from .json_rows import as_row, read_json, unfold
from .options import ReadOptions
from .rows import Table, make_unique
from .sheets import read_delimited, read_excel
from .workbooks import is_workbook

Source: TypeAlias = str | os.PathLike[str] | Dataset | pd.DataFrame | Iterable[Mapping[str, Any]]


def read_table(
    source: Source, roles: Sequence[Role], options: ReadOptions, name: str = "", keyed: str | None = None
) -> Table:
    """`roles` are the columns that mark a header; `keyed` is as in `read_json`."""
    if isinstance(source, str | os.PathLike):
        table = _read_file(Path(source), roles, options, keyed)
    elif isinstance(source, pd.DataFrame):
        frame = source.reset_index() if source.index.name and source.index.name not in source.columns else source
        columns = make_unique(map(str, frame.columns))
        records = (dict(zip(columns, map(_plain, cells), strict=True)) for cells in frame.itertuples(index=False))
        table = _from_records(name or "the DataFrame", records)
    elif isinstance(source, Dataset):
        batches = source.with_format("arrow").iter(batch_size=500)
        table = _from_records(name or "the dataset", (record for batch in batches for record in batch.to_pylist()))
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        table = _from_records(name or "the list", map(_plain, source))
    else:
        kind = type(source).__name__
        raise InputError(f"Expected a path, one split of a dataset, a DataFrame or a list of rows, not a {kind}.")
    if not table.rows:
        raise InputError(f"{table.name}: there are no rows of data.")
    if all(row.error for row in table.rows):
        raise table.error(table.rows[0], None, table.rows[0].error)
    return table


def _read_file(path: Path, roles: Sequence[Role], options: ReadOptions, keyed: str | None) -> Table:
    name, data = str(path), read_bytes(path, options)
    if data.startswith(b"PAR1"):
        return _from_records(name, _parquet_records(data, name, options))
    if is_workbook(data, name):
        return read_excel(data, name, roles, options)
    text = decode(data, name, options)
    del data
    # A title above a table may start with a bracket too, as in "[Draft] Questions".
    if re.match(r'\s*(\{|\[\s*([\[\]{"]|$))', text) or (".json" in path.suffixes and re.match(r"\s*\[", text)):
        return read_json(text, name, roles, options, keyed)
    if path.suffix.lower() in (".json", ".jsonl") and ("{" in text[:1000] or not re.search("[,;\t|]", text[:1000])):
        raise InputError(f"{name}, line 1: expected a JSON object or array, found {text.strip()[:30]!r}.")
    return read_delimited(text, name, roles)


def _parquet_records(data: bytes, name: str, options: ReadOptions) -> Iterator[dict[str, Any]]:
    try:
        file = pq.ParquetFile(io.BytesIO(data))
        check_size(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)), name, options)
        size = 0
        # Dictionary encoding hides repeated text from the stated size, so count while reading too.
        for batch in file.iter_batches(batch_size=100):
            size += batch.nbytes
            check_size(size, name, options)
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{name}: the Parquet file is damaged ({error}).") from None


def _from_records(name: str, records: Iterable[Any]) -> Table:
    rows = []
    texts: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        row = as_row(f"row {number}", record)
        # Each row arrives with its own copy of the passage.
        row.cells.update({key: texts.setdefault(cell, cell) for key, cell in row.cells.items() if type(cell) is str})
        if row.error or any(cell is not None for cell in row.cells.values()):
            rows.append(row)
    return unfold(name, rows)


def _plain(value: Any) -> Any:
    """NumPy's and pandas' values as Python's own."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if pd.isna(value) is True else value
