"""The Space's page: score one prediction against its accepted answers."""

from pathlib import Path

import evaluate
import gradio as gr

metric = evaluate.load(str(Path(__file__).with_name("drop_score.py")))


def score(prediction: str, accepted: str) -> dict[str, float]:
    """Score spans typed one a line, with an empty line between accepted answers."""
    blocks = "\n".join(line.strip() for line in accepted.splitlines()).split("\n\n")
    return metric.compute(predictions=[_lines(prediction)], references=[[_lines(block) for block in blocks]])


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


demo = gr.Interface(
    score,
    [
        gr.Textbox(label="Prediction", info="One span a line", lines=3),
        gr.Textbox(label="Accepted answers", info="One span a line; an empty line starts another answer", lines=5),
    ],
    gr.JSON(label="Score, from 0 to 100"),
    title="DROP score",
    description="Exact match and F1 as DROP's official script computes them.",
    examples=[["pear", "fig\npear"], ["12.0", "12\n\ntwelve"]],
    cache_examples=False,
    flagging_mode="never",
    analytics_enabled=False,
)

if __name__ == "__main__":
    demo.launch()
