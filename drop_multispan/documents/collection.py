"""`Documents`: files that are read and indexed once, and then asked."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, overload

from .. import ready
from ..files.options import ReadOptions
from ..model.answers import DocumentAnswer, declined
from ..model.config.errors import InputError
from ..model.english.cues import GATHERS_ROWS
from ..model.modeling_drop import DropModel
from .blocks import Block
from .choosing import LEAST_WEIGHT, best_answers, weight_of
from .chunks import Chunk, chunks_of
from .files import FORMATS, files_in, read_document
from .markdown import as_markdown
from .notes import with_unread_parts
from .parts import Part
from .search import Hit, Index

logger = logging.getLogger(__name__)

MAX_EXCERPTS = 4
# A table of up to this many tokens is read whole: always, and for a total, a count, a ranking or a list.
TABLE_TOKENS = 1000
GATHERED_TABLE_TOKENS = 8000

_LOADING = threading.Lock()

PathName = str | os.PathLike[str]


class _Search(NamedTuple):
    chunks: list[Chunk]
    by_words: Index
    tokens: int
    long_tables: int


class Documents:
    """PDF, DOCX, HTML, Markdown, text, CSV and Excel files, and folders of them, to ask questions of.

    >>> documents = Documents(["report.pdf", "notes/"])
    >>> answer = documents.ask("What was the change in revenue from 2023 to 2024?")
    >>> answer["answer"], answer["evidence"][0]["document"], answer["evidence"][0]["page"]
    ('650', 'report.pdf', 2)

    A file that is named and cannot be read raises `InputError`. One in a folder is passed over with a warning.
    `paths` lists the files that were read, and `skipped` has the message for each of the others, by its path.
    `unread` has sentences on the parts that were left out, such as scanned pages, which answers repeat in `notes`.
    """

    def __init__(self, paths: PathName | Iterable[PathName], options: ReadOptions | None = None) -> None:
        self.paths: list[str] = []
        self.skipped: dict[str, str] = {}
        self.unread: dict[str, list[str]] = {}
        self._blocks: dict[str, list[Block]] = {}
        given = _as_paths(paths)
        for path in self._files(given):
            try:
                self._read(path, options or ReadOptions())
            except InputError as error:
                if path in given:
                    raise
                self._skip(str(path), str(error))
        if not self._blocks:
            reasons = "".join(f"\n  {reason}" for reason in self.skipped.values())
            raise InputError(f"No {FORMATS} file could be read in {', '.join(map(str, given))}.{reasons}")
        self._searches: dict[bool, _Search] = {}
        self._search(for_queries=False)

    def _search(self, for_queries: bool) -> _Search:
        """A model with the query head takes more tables whole, and so may need other chunks."""
        if for_queries not in self._searches:
            chunks = [chunk for name, blocks in self._blocks.items() for chunk in chunks_of(name, blocks, for_queries)]
            kept_whole = sum(chunk.long_table is not None for chunk in chunks)
            same = (known for known in self._searches.values() if known.long_tables == kept_whole)
            total = sum(chunk.tokens for chunk in chunks)
            self._searches[for_queries] = next(same, None) or _Search(chunks, Index(chunks), total, kept_whole)
        return self._searches[for_queries]

    def __repr__(self) -> str:
        return f"<Documents: {len(self.paths):,} read, {len(self.skipped):,} skipped>"

    @overload
    def ask(
        self, question: str, model: DropModel | None = None, *, top_k: int, **rest: Any
    ) -> list[DocumentAnswer]: ...

    @overload
    def ask(
        self, question: str, model: DropModel | None = None, *, top_k: None = None, **rest: Any
    ) -> DocumentAnswer: ...

    def ask(
        self,
        question: str,
        model: DropModel | None = None,
        *,
        max_excerpts: int = MAX_EXCERPTS,
        read_all: bool = False,
        top_k: int | None = None,
        min_score: float | None = None,
        **settings: Any,
    ) -> DocumentAnswer | list[DocumentAnswer]:
        """The best answer in the excerpts that match the question, as `model.predict` gives one; by the ready model.

        Each piece of evidence also has its `document` and `page`, and the answer has three more fields:
        `context` is the excerpt that gave the answer, which every `start` and `end` indexes;
        `share_read` is that excerpt's share of the documents' text, from 0 to 1;
        `partial` says that `context` is not the whole text.

        `read_all` reads all the text as one passage. With `top_k`, the result is a list of up to that many answers.
        `min_score` and the other `settings`, such as `handle_impossible_answer`, are those of `model.predict`.
        """
        if not isinstance(question, str):
            raise InputError(f"question must be a string, not {type(question).__name__}.")
        if not question.strip():
            raise InputError("The question is empty.")
        if isinstance(max_excerpts, bool) or not isinstance(max_excerpts, int) or max_excerpts < 1:
            raise InputError(f"max_excerpts must be a whole number of at least 1, not {max_excerpts!r}.")
        if taken := sorted(settings.keys() & {"context", "table"}):
            raise InputError(f"ask does not take {taken[0]}: it reads the documents.")
        model = _ready_model() if model is None else model
        if not hasattr(model, "allowed_heads"):
            raise InputError(f"model must be one that drop_multispan.load gives, not {type(model).__name__}.")

        gathers_rows = bool(GATHERS_ROWS.search(question.lower()))
        queries = model.config.queries_sheets
        search = self._search(queries)
        if read_all:
            hits = [Hit(range(len(search.chunks)), 1.0)]
        else:
            hits = search.by_words.find(question, max_excerpts, GATHERED_TABLE_TOKENS if gathers_rows else TABLE_TOKENS)
        is_arbitrary = not hits[0].match and len(hits[0].chunks) < len(search.chunks)  # no word of the question occurs
        hits = [hit for hit in hits if weight_of(hit.match) >= LEAST_WEIGHT] or [hits[0]._replace(match=1.0)]
        parts = [Part(search.chunks[hit.chunks.start : hit.chunks.stop], question, queries, read_all) for hit in hits]
        if read_all:
            limit = settings.get("max_passage_chars", model.config.max_passage_chars)
            _check_length(parts[0].passage.context, limit)

        may_decline = settings.get("handle_impossible_answer") is not False
        if min_score is None:
            min_score = model.config.min_score if may_decline else 0
        questions, passages = [question] * len(parts), [part.passage for part in parts]
        results = model.predict(
            questions, passages, top_k=1 if top_k is None else top_k, min_score=min_score, **settings
        )
        if is_arbitrary and may_decline:
            results = [[declined(results[0][0], "not_found")]]
        readings = [
            part.reading(answers, weight_of(hit.match), search.tokens)
            for hit, part, answers in zip(hits, parts, results, strict=True)
        ]
        answers = best_answers(readings, min_score, gathers_rows)
        answers = [with_unread_parts(answer, self.unread, self.skipped) for answer in answers]
        return answers[0] if top_k is None else answers[:top_k]

    def text(self, path: PathName) -> str:
        """All that was read from one of `paths`, as Markdown."""
        return as_markdown(self.blocks(path))

    def blocks(self, path: PathName) -> Sequence[Block]:
        """The same as headings, paragraphs and tables, from which the demo draws a table."""
        wanted = Path(path).expanduser()
        for name, blocks in self._blocks.items():
            if Path(name).resolve() == wanted.resolve():
                return blocks
        raise InputError(self.skipped.get(str(wanted), f"{path} is not one of these documents. `paths` lists them."))

    def _read(self, path: Path, options: ReadOptions) -> None:
        unread: list[str] = []
        self._blocks[str(path)] = read_document(path, options, unread.append)
        self.paths.append(str(path))
        if unread:
            self.unread[str(path)] = unread

    def _files(self, given: list[Path]) -> Iterator[Path]:
        """Each file once, however many paths lead to it."""

        def skip_folder(error: OSError) -> None:
            self._skip(error.filename, f"{error.filename}: cannot read the folder ({error.strerror}).")

        seen = set()
        for path in given:
            for file in files_in(path, skip_folder) if path.is_dir() else [path]:
                if (real := os.path.realpath(file)) not in seen:
                    seen.add(real)
                    yield file

    def _skip(self, path: str, message: str) -> None:
        self.skipped[path] = message
        logger.warning("Skipped %s", message)


def _as_paths(given: Any) -> list[Path]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if not names or not all(isinstance(name, str | os.PathLike) and os.fspath(name) for name in names):
        raise InputError("Documents takes the path of a file or a folder, or a list of such paths.")
    for name in map(os.fspath, names):
        if name.startswith(("http://", "https://")):
            raise InputError(f"{name}: documents are not fetched. Download it, and name the file.")
        if not os.path.exists(os.path.expanduser(name)):
            raise InputError(f"{name!r:.200}: there is no such file or folder.")
    return [Path(name).expanduser() for name in names]


def _check_length(text: str, limit: object) -> None:
    if isinstance(limit, int) and len(text) > limit:
        raise InputError(
            f"read_all would read {len(text):,} characters as one passage; max_passage_chars is {limit:,}. "
            "Name fewer documents, or raise the limit."
        )


def _ready_model() -> DropModel:
    """Threads that come together wait for one copy."""
    with _LOADING:
        return _load_once()


@cache
def _load_once() -> DropModel:
    return ready.load()
