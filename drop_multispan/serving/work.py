"""How much work a request asks for, counted in the characters that the model would read."""

from collections.abc import Sequence

from ..model.config.configuration_drop import DropConfig
from ..model.query.long_tables import REPORT_WINDOWS
from ..model.query.sheet import MAX_SHEET_COLUMNS
from ..model.text.passage import Passage
from .batching import Row

_CHARS_A_TOKEN = 4
# A table that is queried costs its summary, and a pass over its cells that is this many times cheaper than reading.
_SUMMARY_CHARS = 2000
_QUERY_GAIN = 100
_EXCERPT_CHARS = 3000  # about what is read of the server's documents for a question


def work_of(rows: Sequence[Row], config: DropConfig) -> int:
    """Each question reads its passage anew. `config` has the request's windows."""
    sizes: dict[int, int] = {}  # by identity, as a table that many questions share is slow to measure and to hash
    work = 0.0
    for question, passage in rows:
        if passage is None:
            work += len(question) + _EXCERPT_CHARS * _times_read(question, config)
            continue
        table = id(passage.table if passage.sheet is None else passage.sheet)
        if table not in sizes:
            sizes[table] = _table_characters(passage, config)
        work += len(question) + (len(passage.context) + sizes[table]) * _times_read(question, config)
    return round(work)


def _times_read(question: str, config: DropConfig) -> float:
    """Each window repeats the question, and a part of the window before it."""
    new = config.max_seq_length - config.doc_stride
    of_question = min(len(question) / _CHARS_A_TOKEN, config.max_question_length, new * 2 / 3)
    return config.max_seq_length / (new - of_question)


def _table_characters(passage: Passage, config: DropConfig) -> int:
    rows = passage.table if passage.sheet is None else passage.sheet.rows
    characters = sum(len("".join(row)) + len(row) for row in rows)
    is_long = sum(map(len, rows)) > REPORT_WINDOWS * config.max_seq_length
    if config.queries_sheets and is_long and max(map(len, rows)) <= MAX_SHEET_COLUMNS:
        return _SUMMARY_CHARS + characters // _QUERY_GAIN
    return characters
