"""The demo page. It is also the `app.py` of a Space, so it imports nothing of this package."""

import html
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
import yaml
from transformers import AutoModel


def build_demo(model: Any, title: str) -> Any:
    """The page, as Gradio `Blocks`."""
    written = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_bytes())
    examples = [example for head, example in written.items() if head in model.config.heads]

    def answer(question: str, context: str) -> str:
        try:
            return show_answer(model.predict(question=question or "", context=context or ""), question, context)
        except ValueError as error:
            return f'<p role="alert">{_escaped(str(error))}</p>'

    with gr.Blocks(title="drop-multispan", analytics_enabled=False) as page:
        gr.HTML(f"<h1>{_escaped(title)}</h1><p>Ask about a passage, and see the evidence for the answer.</p>")
        with gr.Row():
            with gr.Column():
                context = gr.Textbox(label="Passage", lines=7)
                question = gr.Textbox(label="Question", max_lines=1)
                button = gr.Button("Answer", variant="primary")
                buttons = gr.Column()
            with gr.Column():
                result = gr.HTML(elem_id="result")
        with buttons:
            gr.Examples(
                [[example["question"], example["context"]] for example in examples],
                [question, context],
                result,
                answer,
                example_labels=[example["title"] for example in examples],
                cache_examples=False,
                run_on_click=True,
            )
        gr.on([button.click, question.submit], answer, [question, context], result, api_name="answer")
    return page


def launch(page: Any, **options: Any) -> Any:
    """Serve the page with the system's fonts, so that the browser need fetch none."""
    theme = gr.themes.Default(
        font=["ui-sans-serif", "system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    )
    return page.launch(theme=theme, footer_links=[], ssr_mode=False, **options)


def show_answer(prediction: Mapping[str, Any], question: str, context: str) -> str:
    """The answer, its calculation, its evidence in place, and each head's probability, as HTML."""
    parts = [
        f'<h2 id="answer" style="margin:0">{_escaped(prediction["answer"] or "No answer")}</h2>',
        f'<p style="opacity:.75">{_label(prediction["type"])}, with probability {prediction["score"]:.0%}</p>',
    ]
    if prediction["expression"] not in (None, prediction["answer"]):
        calculation = _escaped(f"{prediction['expression']} = {prediction['answer']}")
        parts.append(f'<p id="calculation" style="font-size:1.2em">{calculation}</p>')
    for source, label, text in (("question", "Question", question), ("context", "Passage", context)):
        places = [(item["start"], item["end"]) for item in prediction["evidence"] if item["source"] == source]
        style = "white-space:pre-wrap;line-height:1.7;max-height:24em;overflow:auto"
        parts.append(f'<h4>{label}</h4><div id="{source}" dir="auto" style="{style}">{_marked(text, places)}</div>')
    parts.append("<h4>Kind of answer</h4>")
    for head, probability in sorted(prediction["head_scores"].items(), key=lambda item: -item[1]):
        parts.append(
            f'<div class="head" style="display:grid;grid-template-columns:9em 1fr 4em;align-items:center">'
            f'<span>{_label(head)}</span><span style="height:.6em;border-radius:.3em;background:var(--color-accent);'
            f'width:{probability:.1%}"></span><span style="text-align:right">{probability:.1%}</span></div>'
        )
    return "".join(parts)


def _marked(text: str, places: Sequence[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(places):
        if end > position:  # one number can be an operand twice
            start = max(start, position)
            mark = f'<mark style="background:#fde68a;color:#000;border-radius:3px">{_escaped(text[start:end])}</mark>'
            pieces += [_escaped(text[position:start]), mark]
            position = end
    return "".join(pieces) + _escaped(text[position:])


def _label(head: str) -> str:
    return _escaped(head.replace("_", " ").capitalize())


def _escaped(text: str) -> str:
    """Gradio's HTML component is a template, so its delimiters are escaped too."""
    return html.escape(text).translate({ord(character): f"&#{ord(character)};" for character in "${}`"})


if __name__ == "__main__":
    source = json.loads(Path(__file__).with_name("model.json").read_bytes())
    loaded = AutoModel.from_pretrained(source["repo_id"], revision=source["revision"], trust_remote_code=True)
    launch(build_demo(loaded, source["repo_id"]))
