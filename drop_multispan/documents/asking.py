"""Answering one question from an index: search, gather the excerpts, and read them together."""

from collections.abc import Iterator
from typing import Any

from ..model.answers import DocumentAnswer, declined
from ..model.config.errors import InputError
from ..model.english.cues import GATHERS_ROWS
from ..model.modeling_drop import DropModel
from .choosing import in_documents
from .gathering import READ_TOKENS, Stretch, close_to_the_best, gather
from .parts import Part, QueriedPart, ReadPart
from .search import Index, Match


def answers_from(
    index: Index, question: str, model: DropModel, max_excerpts: int, read_all: bool, settings: dict[str, Any]
) -> list[DocumentAnswer]:
    """The best first, or one empty answer. `settings` are for `predict`, and have a `top_k`."""
    gathers_rows = bool(GATHERS_ROWS.search(question.lower()))
    queries = model.config.queries_sheets
    is_one_file = len(index.documents) == 1
    is_one_table = is_one_file and not any(index.documents[0].outline.tables)
    is_arbitrary = False
    parts: Iterator[Part]
    if is_one_table and queries and (table := index.documents[0].table_to_query(0)):
        parts = iter([QueriedPart(table)])
    elif read_all or (is_one_file and index.tokens <= READ_TOKENS):
        everything = [Stretch(document, range(len(document.chunks))) for document in index.documents]
        parts = iter([whole := ReadPart(everything, question, read_all)])
        if read_all:
            _check_length(whole.passage.context, settings.get("max_passage_chars", model.config.max_passage_chars))
    else:
        ranking = index.rank(question, max_excerpts, words_suffice=is_one_table)
        matches, is_arbitrary = close_to_the_best(ranking.matches), ranking.is_arbitrary
        parts = _parts(matches, question, queries, gathers_rows)

    tried = []
    for part in parts:
        [answered] = model.answered([question], [part.passage], **settings)
        given = answered.predictions
        if is_arbitrary and settings.get("handle_impossible_answer") is not False:
            given = [declined(given[0], "not_found")]
        outcome = in_documents(part.reading(given, index.tokens), gathers_rows, answered.is_ruled_out)
        if outcome.is_final:
            return outcome.answers
        tried.append(outcome.answers)
    return tried[0]


def _parts(matches: list[Match], question: str, queries: bool, gathers_rows: bool) -> Iterator[Part]:
    """A table to query is a passage of its own, and all other matches are one. The better match comes first."""
    tables = [match.document.table_to_query(match.number) if queries else None for match in matches]
    to_read = [match for match, table in zip(matches, tables, strict=True) if table is None]
    queried = set()
    for match, table in zip(matches, tables, strict=True):
        if table and table.long_table not in queried:
            queried.add(table.long_table)
            yield QueriedPart(table)
        elif to_read and match is to_read[0]:
            yield ReadPart(gather(to_read, gathers_rows), question, best=match)


def _check_length(text: str, limit: object) -> None:
    if isinstance(limit, int) and len(text) > limit:
        raise InputError(
            f"read_all would read {len(text):,} characters as one passage; max_passage_chars is {limit:,}. "
            "Name fewer documents, or raise the limit."
        )
