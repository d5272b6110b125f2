"""`Documents`: files that are read and indexed once, and then asked."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeVar, overload

from tqdm.auto import tqdm
from typing_extensions import TypedDict

from .. import ready
from ..files.options import ReadOptions
from ..model.answers import DocumentAnswer
from ..model.config.errors import InputError, check_value
from ..model.modeling_drop import DropModel
from .asking import answers_from
from .blocks import Block
from .document import Document
from .excerpts import Excerpt
from .files import FORMATS, files_in, read_document
from .markdown import as_markdown
from .notes import with_unread_parts
from .once import once
from .saved_index import SavedIndex
from .search import PROGRESS_DELAY, Index, embed_all

logger = logging.getLogger(__name__)

MAX_EXCERPTS = 4

PathName = str | os.PathLike[str]
Patterns = PathName | Iterable[PathName]
T = TypeVar("T")


class Found(TypedDict):
    """A passage that `search` found. `score` only orders the passages of one question."""

    text: str
    document: str
    page: int | None
    score: float


class Documents:
    """PDF, DOCX, HTML, Markdown, text, CSV and Excel files, and folders of them, to ask questions of.

    >>> documents = Documents(["report.pdf", "notes/"])
    >>> answer = documents.ask("What was the change in revenue from 2023 to 2024?")
    >>> answer["answer"], answer["evidence"][0]["document"], answer["evidence"][0]["page"]
    ('650', 'report.pdf', 2)

    A file that is named and cannot be read raises `InputError`. One in a folder is passed over with a warning.
    `paths` lists the files that were read, and `skipped` has the message for each of the others, by its path.
    `unread` has sentences on the parts that were left out, such as scanned pages, which answers repeat in `notes`.

    `index` names a folder in which what was read is kept, so that only new and changed files are read the next time.
    With `by_meaning=False` the search uses words alone, and downloads no model.
    """

    def __init__(
        self,
        paths: PathName | Iterable[PathName],
        options: ReadOptions | None = None,
        *,
        index: PathName | None = None,
        by_meaning: bool = True,
    ) -> None:
        self.skipped: dict[str, str] = {}
        self._options, self._by_meaning = options or ReadOptions(), by_meaning
        self._documents: list[Document] = []
        given = _as_paths(paths)
        saved = None if index is None else SavedIndex(_as_folder(index), self._options)
        files = list(self._files(given))
        for path in _with_progress(files, "Reading"):
            if saved:
                self._open_with(saved, path, path in given)
            else:
                self._read(path, path in given)
        if saved:
            saved.forget_deleted_files(files)
        if not self._documents:
            reasons = "".join(f"\n  {reason}" for reason in self.skipped.values())
            raise InputError(f"No {FORMATS} file could be read in {', '.join(map(str, given))}.{reasons}")
        self.paths = [document.path for document in self._documents]
        self.unread = {document.path: document.unread for document in self._documents if document.unread}
        self._index = Index(self._documents, by_meaning)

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
        files: Patterns | None = None,
        max_excerpts: int = MAX_EXCERPTS,
        read_all: bool = False,
        top_k: int | None = None,
        min_score: float | None = None,
        **settings: Any,
    ) -> DocumentAnswer | list[DocumentAnswer]:
        """The answer from the best excerpts, read together, as `model.predict` gives one; by the ready model.

        Each piece of evidence also has its `document` and `page`, and the answer has three more fields:
        `context` is all that the model read for the answer, which every `start` and `end` indexes;
        `share_read` is its share of the text that was searched, from 0 to 1;
        `partial` says that `context` is not the whole text.

        `files` is a pattern such as "*2024*" or "leases/*.pdf", or a list of them: only those files are searched.
        `read_all` reads all the text as one passage. With `top_k`, the result is a list of up to that many answers.
        `min_score` and the other `settings`, such as `handle_impossible_answer`, are those of `model.predict`.
        """
        _check_question(question)
        model = _checked_model(model, max_excerpts, settings)
        settings |= {"top_k": 1 if top_k is None else top_k, "min_score": min_score}
        index = self._index_of(files)
        unread = {document.path: document.unread for document in index.documents if document.unread}
        skipped = list(self.skipped) if files is None else _matching(self.skipped, files)
        answers = answers_from(index, question, model, max_excerpts, read_all, settings)
        answers = [with_unread_parts(answer, unread, skipped) for answer in answers]
        return answers[0] if top_k is None else answers

    def ask_each(
        self,
        questions: str | Iterable[str],
        model: DropModel | None = None,
        *,
        files: Patterns | None = None,
        max_excerpts: int = MAX_EXCERPTS,
        read_all: bool = False,
        **settings: Any,
    ) -> list[dict[str, Any]]:
        """A row for each file, with its path as `document` and under each question its answer from that file alone.

        >>> rows = Documents("invoices/").ask_each(["Who is the supplier?", "What is the total amount?"])
        >>> rows[0]["document"], rows[0]["What is the total amount?"]["value"]
        ('invoices/1041.pdf', 1260.0)

        Each answer is one of `ask`, and so are the other arguments.
        """
        asked = _checked_questions(questions)
        model = _checked_model(model, max_excerpts, settings)
        if settings.get("top_k") not in (None, 1):
            raise InputError("top_k cannot be used here: each file gives one answer to each question.")
        rows = []
        for document in _with_progress(self._index_of(files).documents, "Answering"):
            index = Index([document], self._by_meaning)
            unread = {document.path: document.unread} if document.unread else {}
            row: dict[str, Any] = {"document": document.path}
            for question in asked:
                [answer] = answers_from(index, question, model, max_excerpts, read_all, settings | {"top_k": 1})
                row[question] = with_unread_parts(answer, unread, skipped=())
            rows.append(row)
        return rows

    def search(self, question: str, top_k: int = MAX_EXCERPTS, *, files: Patterns | None = None) -> list[Found]:
        """The passages that match best, the best first. Each is about a paragraph, or a table or some of its rows.

        >>> [found] = Documents("report.pdf").search("How much did the firm earn?", top_k=1)
        >>> found["document"], found["page"]
        ('report.pdf', 2)
        """
        _check_question(question)
        check_value("top_k", top_k, int, least=1)
        ranking = self._index_of(files).rank(question, top_k)
        found: list[Found] = []
        for match in [] if ranking.is_arbitrary else ranking.matches:
            numbers = match.document.passage_of(match.number)
            chunks = [match.document.chunks[number].for_question(question) for number in numbers]
            text, page = Excerpt(chunks).text, chunks[0].page
            found.append({"text": text, "document": match.document.path, "page": page, "score": match.score})
        return found

    def text(self, path: PathName) -> str:
        """All that was read from one of `paths`, as Markdown."""
        return as_markdown(self.blocks(path))

    def blocks(self, path: PathName) -> Sequence[Block]:
        """The same as headings, paragraphs and tables, from which the demo draws a table."""
        wanted = Path(path).expanduser()
        for document in self._documents:
            if Path(document.path).resolve() == wanted.resolve():
                return document.blocks
        raise InputError(self.skipped.get(str(wanted), f"{path} is not one of these documents. `paths` lists them."))

    def _index_of(self, files: Patterns | None) -> Index:
        if files is None:
            return self._index
        if not (chosen := set(_matching(self.paths, files))):
            raise InputError(f"files={files!r:.200} matches no document that was read, such as {self.paths[0]}.")
        return Index([document for document in self._documents if document.path in chosen], self._by_meaning)

    def _read(self, path: Path, is_named: bool) -> Document | None:
        unread: list[str] = []
        try:
            blocks = read_document(path, self._options, unread.append)
        except InputError as error:
            if is_named:
                raise
            self._skip(str(path), str(error))
            return None
        self._documents.append(document := Document(str(path), lambda: blocks, unread))
        return document

    def _open_with(self, saved: SavedIndex, path: Path, is_named: bool) -> None:
        """Each file is saved as soon as it is read, so that an interrupted run loses little."""
        stamp = saved.stamp(path)
        if document := saved.load(path, stamp):
            self._documents.append(document)
            if document.vectors is not None or not self._by_meaning:
                return
        else:
            saved.check_writable(path)
            document = self._read(path, is_named)
        if document and stamp:
            if self._by_meaning:
                embed_all([document])
            saved.save(document, stamp)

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


def _with_progress(files: Sequence[T], work: str) -> Iterable[T]:
    return tqdm(files, desc=work, unit="file", disable=None, leave=False, delay=PROGRESS_DELAY)


def _names(given: Any, expected: str) -> list[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if not names or not all(isinstance(name, str | os.PathLike) and os.fspath(name) for name in names):
        raise InputError(expected)
    return [os.fspath(name) for name in names]


def _matching(paths: Iterable[str], files: Patterns) -> list[str]:
    """A pattern is matched from the right, so the name of a folder far above the files does not match "*2024*"."""
    patterns = _names(files, 'files is a pattern such as "*2024*", or a list of patterns.')
    exact = set(map(PurePath, patterns))
    patterns = [pattern for pattern in patterns if PurePath(pattern).parts]
    return [path for path in paths if PurePath(path) in exact or any(map(PurePath(path).match, patterns))]


def _as_folder(index: Any) -> Path:
    if not isinstance(index, str | os.PathLike) or not os.fspath(index):
        raise InputError(f"index is the path of a folder, not {index!r:.200}.")
    return Path(index).expanduser()


def _as_paths(given: Any) -> list[Path]:
    names = _names(given, "Documents takes the path of a file or a folder, or a list of such paths.")
    for name in names:
        if name.startswith(("http://", "https://")):
            raise InputError(f"{name}: documents are not fetched. Download it, and name the file.")
        if not os.path.exists(os.path.expanduser(name)):
            raise InputError(f"{name!r:.200}: there is no such file or folder.")
    return [Path(name).expanduser() for name in names]


def _check_question(question: Any) -> None:
    if not isinstance(question, str):
        raise InputError(f"question must be a string, not {type(question).__name__}.")
    if not question.strip():
        raise InputError("The question is empty.")


def _checked_questions(questions: Any) -> list[str]:
    """Each once."""
    asked = list(questions) if isinstance(questions, Iterable) and not isinstance(questions, str) else [questions]
    for question in asked:
        _check_question(question)
    if not asked or "document" in asked:
        raise InputError('ask_each takes one question or more, and "document" cannot be one: it names the files.')
    return list(dict.fromkeys(asked))


def _checked_model(model: DropModel | None, max_excerpts: int, settings: dict[str, Any]) -> DropModel:
    """The other arguments are checked first, as the ready model is slow to load."""
    check_value("max_excerpts", max_excerpts, int, least=1)
    if taken := sorted(settings.keys() & {"context", "table"}):
        raise InputError(f"ask does not take {taken[0]}: it reads the documents.")
    model = _ready_model() if model is None else model
    if not hasattr(model, "allowed_heads"):
        raise InputError(f"model must be one that drop_multispan.load gives, not {type(model).__name__}.")
    return model


@once
def _ready_model() -> DropModel:
    return ready.load()
