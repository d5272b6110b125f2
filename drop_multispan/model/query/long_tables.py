"""Choosing between a table and its summary. One that fits a window is read whole."""

from collections.abc import Sequence

from ..config.configuration_drop import DropConfig
from ..tables.finding import find_tables
from ..tables.forms import Rows
from ..tables.table import write_table
from ..text.cleaning import clean
from ..text.passage import Passage, as_passage
from ..text.tokenized_text import Text
from ..text.tokenizing import PairTokenizer
from .sheet import MAX_SHEET_COLUMNS, Sheet
from .summary import MAX_NAME_CHARS, SheetView, Summary, TableInText, summarise

REPORT_WINDOWS = 4  # that a table which is not a list may fill, as its rows mean little one by one
_QUESTION_SHARE = 1 / 16  # of a window, which is left for the question
_MOST_CHARS_A_TOKEN = 16


def passages_to_read(
    questions: Sequence[Text], contexts: Sequence[str | Passage], tokenizer: PairTokenizer, config: DropConfig
) -> tuple[list[Passage], list[Summary | None]]:
    """For each question, what the model reads, and the summary if it has one."""
    settled = {context: _settled(as_passage(context), tokenizer, config) for context in dict.fromkeys(contexts)}
    passages, summaries = [], []
    for question, context in zip(questions, contexts, strict=True):
        (passage, in_text), summary = settled[context], None
        if passage.sheet is not None:
            summary = summarise(SheetView(question.string, passage.sheet, config.day_first))._replace(in_text=in_text)
            passage = passage._replace(table=summary.table)
        passages.append(passage)
        summaries.append(summary)
    return passages, summaries


def _settled(passage: Passage, tokenizer: PairTokenizer, config: DropConfig) -> tuple[Passage, TableInText | None]:
    """The passage with a `sheet` if its table is too long to be read whole."""
    rows = passage.table if passage.sheet is None else passage.sheet.rows
    whole = passage._replace(table=rows, sheet=None)
    if not config.queries_sheets:
        return whole, None
    in_text = None if rows else _lone_table(passage, config)
    if in_text:
        rows = tuple(tuple(passage.context[start:end] for start, end in row) for row in in_text.places)
    if not rows or (windows := _windows_filled(rows, tokenizer, config)) <= 1:
        return whole, None
    sheet = passage.sheet
    if sheet is None:
        sheet = Sheet(rows, day_first=config.day_first, max_table_cells=config.max_table_cells)
    is_too_wide = sheet.width > MAX_SHEET_COLUMNS and sheet.characters <= config.max_passage_chars
    if is_too_wide or (windows <= REPORT_WINDOWS and not sheet.is_list):
        return whole, None
    return Passage("" if in_text else passage.context, sheet=sheet.with_day_first(config.day_first)), in_text


def _lone_table(passage: Passage, config: DropConfig) -> TableInText | None:
    """A context that is one table with a title at most, such as a pasted sheet."""
    text = passage.context
    tables = find_tables(text) if passage.placed is None and len(text) > config.max_seq_length else []
    if len(tables) != 1 or len(text[: tables[0].start].strip()) > MAX_NAME_CHARS or text[tables[0].end :].strip():
        return None
    title = [[(0, len(above))]] if (above := text[: tables[0].start].rstrip()) else []
    return TableInText(tables[0], [*title, *tables[0].rows])


def _windows_filled(rows: Rows, tokenizer: PairTokenizer, config: DropConfig) -> float:
    """A table that is plainly long is not tokenized."""
    most = REPORT_WINDOWS * config.max_seq_length
    if len(rows) > most or sum(map(len, rows)) > most or sum(map(len, map("".join, rows))) > most * _MOST_CHARS_A_TOKEN:
        return float("inf")
    tokens = len(tokenizer([clean(write_table(rows)[0], enabled=False)], config)[0])
    return tokens / (config.max_seq_length * (1 - _QUESTION_SHARE))
