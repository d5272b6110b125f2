"""The model card, filled from what is known of a run."""

import json
import re
import warnings
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import EvalResult, ModelCard, ModelCardData
from jinja2 import Environment, StrictUndefined

from ..data.score_keys import score_rows
from ..display.wording import calculation
from ..metric import METRICS
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.saving.folder_files import USAGE, with_model_id

FACTS_NAME = "card.json"
EXAMPLES = Path(__file__).parents[1] / "demo" / "examples.yaml"
DEFAULT_LICENSE = "apache-2.0"


@dataclass
class Provenance:
    """Where a model's questions came from, in plain text. `datasets` and `evaluation_dataset` are Hub names."""

    trained_on: str = ""
    evaluated_on: str = ""
    notes: list[str] = field(default_factory=list)
    datasets: list[str] = field(default_factory=list)
    evaluation_dataset: str | None = None
    generated_training: bool = False
    generated_evaluation: bool = False


@dataclass
class CardFacts:
    """All that a card says. `scores` summarises an evaluation by `metric`; `examples` have the model's answers."""

    name: str
    license: str
    base_model: str | None
    encoder: str
    parameters: int
    heads: list[str]
    data: Provenance
    scores: dict[str, float]
    settings: dict[str, Any]
    options: dict[str, Any]
    hardware: str
    software: str
    examples: list[dict[str, Any]]
    in_progress: bool = False
    tags: list[str] = field(default_factory=list)
    language: str | list[str] | None = None
    metric: str | None = "drop"  # None for several sets that have different ones

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @classmethod
    def load(cls, folder: str | Path) -> "CardFacts":
        """The facts that a run left in its output folder."""
        path = Path(folder, FACTS_NAME)
        try:
            stored = json.loads(path.read_bytes())
            return cls(**stored | {"data": Provenance(**stored["data"])})
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise InputError(f"Cannot read {path}, which a finished training run writes: {error}") from error


def answer_examples(model: DropModel) -> list[dict[str, Any]]:
    """An example for each of the model's heads, with the answer that it gives."""
    examples = [item for head, item in yaml.safe_load(EXAMPLES.read_bytes()).items() if head in model.config.heads]
    questions, contexts = ([item[name] for item in examples] for name in ("question", "context"))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A question was shortened")  # the question is not the user's
        answers = model.predict(questions, contexts, max_passage_chars=10_000, max_question_chars=10_000)
    shown = ("answer", "type", "score", "expression")
    return [item | {name: dict(answer)[name] for name in shown} for item, answer in zip(examples, answers, strict=True)]


def render_card(facts: CardFacts, published: bool = True, command: str | None = None) -> str:
    """The card's text. Unless `published`, it tells the reader to train the weights, by `command` if there is one."""
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["text"] = _as_text
    environment.filters["calculation"] = calculation
    template = environment.from_string(Path(__file__).with_name("card.md.jinja").read_text(encoding="utf-8"))
    model_id = facts.name if re.fullmatch(r"[\w.-]+/[\w.-]+", facts.name) else "OWNER/MODEL"
    body = template.render(
        **vars(facts),
        usage=with_model_id(USAGE, model_id),
        rows=score_rows(facts.scores),
        metric_name=METRICS[facts.metric] if facts.metric else "each set's own metric",
        published=published,
        command=command,
    )
    return str(ModelCard(f"---\n{_metadata(facts).to_yaml()}\n---\n\n{body}"))


def _metadata(facts: CardFacts) -> ModelCardData:
    data = facts.data
    results = [
        EvalResult(
            task_type="question-answering",
            dataset_type=data.evaluation_dataset or ("generated" if data.generated_evaluation else "custom"),
            dataset_name=data.evaluated_on or "Validation questions",
            dataset_split="validation",
            metric_type=metric,
            metric_name=name,
            metric_value=round(facts.scores[metric], 2),
        )
        for metric, name in (("exact_match", "Exact match"), ("f1", "F1"))
        if metric in facts.scores
    ]
    widget = [
        {
            "example_title": example["title"],
            "text": example["question"],
            "context": example["context"],
            "output": {"answer": example["answer"], "score": round(example["score"], 4)},
        }
        for example in facts.examples
        if example["answer"]  # the Hub may refuse a card whose widget has an empty answer
    ]
    return ModelCardData(
        library_name="transformers",
        pipeline_tag="question-answering",
        license=facts.license,
        language=facts.language,
        base_model=facts.base_model,
        datasets=data.datasets or None,
        metrics=["exact_match", "f1"],
        tags=["drop-multispan", *facts.tags],
        model_name=facts.name.split("/")[-1] if results else None,
        eval_results=results or None,
        widget=widget or None,
    )


def _as_text(value: object) -> str:
    """One line that Markdown shows as it is. An underscore inside a word needs no escape."""
    line = " ".join(str(value).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)
