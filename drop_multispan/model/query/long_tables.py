"""Choosing between a table and its summary. One that fits a window is read whole."""

from collections.abc import Sequence

from ..config.configuration_drop import DropConfig
from ..tables.forms import Rows
from ..tables.table import write_table
from ..text.cleaning import clean
from ..text.passage import Passage, as_passage
from ..text.tokenized_text import Text
from ..text.tokenizing import PairTokenizer
from .sheet import Sheet
from .summary import Summary, summarise

REPORT_WINDOWS = 4  # that a table with sections or subtotals may fill, as its rows mean little one by one
_QUESTION_SHARE = 1 / 16  # of a window, which is left for the question
_MOST_CHARS_A_TOKEN = 16


def passages_to_read(
    questions: Sequence[Text], contexts: Sequence[str | Passage], tokenizer: PairTokenizer, config: DropConfig
) -> tuple[list[Passage], list[Summary | None]]:
    """For each question, what the model reads, and the summary if it has one."""
    settled = {context: _settled(as_passage(context), tokenizer, config) for context in dict.fromkeys(contexts)}
    passages, summaries = [], []
    for question, context in zip(questions, contexts, strict=True):
        passage = settled[context]
        summary = None if passage.sheet is None else summarise(question, passage.sheet)
        passages.append(passage._replace(table=summary.table) if summary else passage)
        summaries.append(summary)
    return passages, summaries


def _settled(passage: Passage, tokenizer: PairTokenizer, config: DropConfig) -> Passage:
    """The passage with a `table` if that is read whole, and otherwise with a `sheet`."""
    rows = passage.table if passage.sheet is None else passage.sheet.rows
    whole = passage._replace(table=rows, sheet=None)
    if not rows or not config.queries_sheets:
        return whole
    windows = _windows_filled(rows, tokenizer, config)
    if windows <= 1:
        return whole
    sheet = Sheet(rows, day_first=config.day_first) if passage.sheet is None else passage.sheet
    if windows <= REPORT_WINDOWS and not sheet.is_list:
        return whole
    return passage._replace(table=(), sheet=sheet.with_day_first(config.day_first))


def _windows_filled(rows: Rows, tokenizer: PairTokenizer, config: DropConfig) -> float:
    """A table that is plainly long is not tokenized."""
    most = REPORT_WINDOWS * config.max_seq_length
    if len(rows) > most or sum(map(len, rows)) > most or sum(map(len, map("".join, rows))) > most * _MOST_CHARS_A_TOKEN:
        return float("inf")
    tokens = len(tokenizer([clean(write_table(rows)[0], enabled=False)], config)[0])
    return tokens / (config.max_seq_length * (1 - _QUESTION_SHARE))
