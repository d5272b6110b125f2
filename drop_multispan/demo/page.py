"""The demo page. A Space runs it without this package, so it imports only what hub/spaces.py copies there."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import gradio as gr
import yaml

from ..model.answers import Answer, with_scale
from .answer_html import show_answer, show_files, show_problem
from .cited_tables import CitedTable, tables_in_documents, tables_in_passage
from .markup import escaped

if TYPE_CHECKING:
    from ..documents.collection import Documents
    from ..model.config.configuration_drop import DropConfig
    from ..model.modeling_drop import DropModel

OpenDocuments = Callable[[Sequence[str]], "Documents"]

MAX_UPLOAD = "100mb"
_INDEXED_DOCUMENTS = 4  # sets of files that are kept in memory, for the next question
_HOUR, _DAY = 3600, 86400
_BUTTON, _BUTTON_UNDER_POINTER = "#c2410c", "#9a3412"  # white on either has a contrast above 4.5 to 1
_FLAG = re.compile(r"(?<= )--max_\w+")
_ADVICE_OF_A_FLAG = re.compile(r", or [a-z ]+ --\w+(?=\.)| For English and other .*")


class Answerer:
    """From what a visitor entered to the HTML of the result. `open_documents` is `Documents`, or None."""

    def __init__(self, model: "DropModel", open_documents: OpenDocuments | None) -> None:
        self.model = model
        self._open_documents = lru_cache(_INDEXED_DOCUMENTS)(open_documents) if open_documents else None

    def read(self, uploads: Sequence[str] | None) -> Any:
        """What is shown as soon as the files change, in place of the last answer."""
        if not (uploads and self._open_documents):
            return gr.skip()
        try:
            documents = self._open_documents(tuple(map(str, uploads)))
        except ValueError as error:
            return show_problem(_for_a_visitor(error, uploads))
        notes = [f"{Path(path).name}: {note}" for path, unread in documents.unread.items() for note in unread]
        return show_files(len(documents.paths), notes)

    def answer(
        self, question: str | None, context: str | None, uploads: Sequence[str] | None = None, guess: bool = False
    ) -> str:
        question, context, config = question or "", context or "", self.model.config
        settings: dict[str, Any] = {"min_score": 0} if guess else {}
        try:
            _check_text("question", question, config.max_question_chars, "Type a question.")
            if uploads and self._open_documents:
                documents = self._open_documents(tuple(map(str, uploads)))
                found = documents.ask(question, self.model, **settings)
                tables = tables_in_documents(documents, found["context"], found["evidence"])
                return show_answer(found, question, found["context"], tables)
            also = ", or upload a document" if self._open_documents else ""
            _check_text("passage", context, config.max_passage_chars, f"Paste a passage or a table{also}.")
            answer = _completed(self.model.predict(question, context, **settings))
            return show_answer(answer, question, context, self._cited_tables(answer, question, context))
        except ValueError as error:
            return show_problem(_for_a_visitor(error, uploads or ()))

    def _cited_tables(self, answer: Answer, question: str, context: str) -> list[CitedTable]:
        """The model's own processor says where it found tables. In a Space, that can be the code of an older model."""
        [pair] = self.model.processor.pairs([question], [context])
        summary = getattr(pair, "summary", None)
        tables = [summary.in_text.table] if summary else getattr(pair.passage.cleaned, "tables", ())
        return tables_in_passage(context, tables, [item for item in answer["evidence"] if item["source"] == "context"])


def _for_a_visitor(error: ValueError, uploads: Sequence[str]) -> str:
    """A visitor knows a file by its name, and not by where the server put it, and can give no flags."""
    message = _FLAG.sub("the limit", _ADVICE_OF_A_FLAG.sub("", str(error)))
    for path in uploads:
        message = message.replace(path, Path(path).name)
    return message


def _completed(answer: Answer) -> Answer:
    """With the fields that an older model's code does not give."""
    reason = None if answer["answers"] else "not_found"
    text = with_scale(answer["answers"], answer.get("scale"))
    return cast(Answer, {"text": text, "reason": reason, "notes": [], **answer})


def _check_text(name: str, text: str, limit: int, if_empty: str) -> None:
    if not text.strip():
        raise ValueError(if_empty)
    if len(text) > limit:
        raise ValueError(f"The {name} is too long: it has {len(text):,} characters, and the limit is {limit:,}.")


def build_demo(model: "DropModel", title: str, open_documents: OpenDocuments | None = None) -> gr.Blocks:
    """The page. It takes uploads if it is given `open_documents`."""
    sources = "a passage, a table or some documents" if open_documents else "a passage or a table"
    with gr.Blocks(title="drop-multispan", analytics_enabled=False, delete_cache=(_HOUR, _DAY)) as page:
        gr.HTML(
            f"<h1>{escaped(title)}</h1><p>Ask about {sources}, and see the evidence for the answer.</p>"
            '<div id="announcement" role="status"></div>'
        )
        with gr.Row():
            with gr.Column():
                hint = "Paste text, or a table: cells from a spreadsheet, CSV or Markdown."
                context = gr.Textbox(label="Passage", placeholder=hint, lines=7, max_lines=12)
                upload = _upload_in_place_of(context) if open_documents else gr.State()
                question = gr.Textbox(label="Question", max_lines=1)
                may_be_unsure = bool(getattr(model.config, "min_score", 0))
                guess = gr.Checkbox(label="Guess when unsure", visible=may_be_unsure)
                button = gr.Button("Answer", variant="primary", elem_id="ask")
                _add_examples(model.config, question, context, upload)
            with gr.Column():
                result = gr.HTML(elem_id="result", js_on_load="watch('value', () => demoPage.showResult())")

        asking, texts = [button.click, question.submit], [question, context]
        answerer = Answerer(model, open_documents)
        gr.on(asking, None, js="() => demoPage.awaitResult()")  # first, as Gradio runs these in turn
        # Reading and answering share one queue, so that the result is that of whichever was asked for last.
        in_turn: dict[str, Any] = {"trigger_mode": "always_last", "concurrency_id": "result"}
        gr.on(asking, answerer.answer, [*texts, upload, guess], result, api_name="answer", **in_turn)
        if isinstance(upload, gr.File):
            upload.change(answerer.read, upload, result, api_visibility="private", **in_turn)
            upload.clear(lambda: "", None, result, api_visibility="private", **in_turn)
        gr.on([question.change, context.change], None, texts, js="(...texts) => demoPage.keep(texts)")
        page.load(None, None, texts, js="() => demoPage.kept")
    return page


def _upload_in_place_of(context: gr.Textbox) -> gr.File:
    """The passage is hidden while there is a document, so that it is plain which of them is asked."""
    upload = gr.File(label="Or documents, such as PDFs", file_count="multiple", elem_id="upload")
    upload.change(lambda paths: gr.update(visible=not paths), upload, context, api_visibility="private")
    return upload


def _add_examples(config: "DropConfig", question: gr.Textbox, context: gr.Textbox, upload: gr.File | gr.State) -> None:
    written = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_bytes())
    examples = [
        example
        for need, example in written.items()
        if need in config.heads or (need == "table_features" and getattr(config, need, False))
    ]
    if not examples:
        return
    chosen = gr.Examples(
        [[example["question"], _passage(example["context"], example.get("table", []))] for example in examples],
        [question, context],
        example_labels=[example["title"] for example in examples],
        examples_per_page=len(examples),
        cache_examples=False,
    ).load_input_event
    chosen = chosen.then(lambda: None, None, upload, api_visibility="private")
    # Through the button, so that an example waits its turn as any other question does.
    chosen.then(None, js="() => document.getElementById('ask').click()")


def _passage(context: str, table: Sequence[Sequence[str]]) -> str:
    """The text, and under it the table in Markdown."""
    if not table:
        return context
    header, *body = table
    rows = [header, ["---"] * len(header), *body]
    return "\n".join([context, "", *(f"| {' | '.join(row)} |" for row in rows)])


def launch(page: gr.Blocks, **options: Any) -> Any:
    """Serve the page with the system's fonts, so that the browser need fetch none."""
    theme = gr.themes.Default(
        font=["ui-sans-serif", "system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    ).set(
        button_primary_background_fill=_BUTTON,
        button_primary_background_fill_dark=_BUTTON,
        button_primary_background_fill_hover=_BUTTON_UNDER_POINTER,
        button_primary_background_fill_hover_dark=_BUTTON_UNDER_POINTER,
    )
    style, script = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("demo.css", "demo.js"))
    return page.launch(
        theme=theme,
        head=f"<style>{style}</style><script>{script}</script>",
        footer_links=[],
        ssr_mode=False,
        run_history=False,
        max_file_size=MAX_UPLOAD,
        **options,
    )
