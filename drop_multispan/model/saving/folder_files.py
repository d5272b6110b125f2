"""What a model's folder holds beside the weights and the tokenizer: its requirements and a card."""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import metadata_load
from transformers.utils import cached_file
from yaml import YAMLError, safe_dump, safe_load

from ..config.configuration_drop import DropConfig
from ..config.library_versions import OLDEST_TORCH, OLDEST_TRANSFORMERS

CARD_NAME = "README.md"
REQUIREMENTS_NAME = "requirements.txt"
WEIGHTS_PATTERNS = ("model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json")
REQUIREMENTS = f"torch>={OLDEST_TORCH},<3\ntransformers>={OLDEST_TRANSFORMERS},<6\n"

# The processor is found through the model's file, so that loading either one fetches all that saving writes.
AUTO_MAP = {
    "AutoConfig": "configuration_drop.DropConfig",
    "AutoModel": "modeling_drop.DropModel",
    "AutoModelForQuestionAnswering": "modeling_drop.DropModel",
    "AutoProcessor": "modeling_drop.DropProcessor",
}

USAGE = f"""The model brings its own code. It needs only `torch` {OLDEST_TORCH} or later, \
`transformers` {OLDEST_TRANSFORMERS} or later, and `trust_remote_code=True`.

```python
from transformers import AutoModel, pipeline

model_id = "OWNER/MODEL"
context = "The Bears won 24-20, with field goals by Ortiz and Lindqvist."

model = AutoModel.from_pretrained(model_id, trust_remote_code=True)
print(model.predict(question="Who kicked field goals?", context=context))

qa = pipeline("question-answering", model=model_id, trust_remote_code=True)
print(qa(question="By how many points did the Bears win?", context=context))
```

An answer's `text` is what a person reads. It also has `answer`, `answers` (a list), `value`, `scale`, `type`, `score`,
`start`, `end`, `expression`, `evidence` and `head_scores`. If it is empty, `reason` says why, and `notes` says what
was cut or guessed. `help(model.predict)` lists the arguments.
`handler.py` serves the same answers on an Inference Endpoint."""

_PLAIN_CARD = """---
library_name: transformers
pipeline_tag: question-answering
{origins}tags:
- drop-multispan
---

# A drop-multispan model

It answers a question about a passage with one of these heads: {heads}.
It was saved outside a training run, so this card has no record of its data or its scores.

## Usage

{usage}
"""
_OUTDATED = "**The weights have been replaced. The scores and examples below are those of earlier ones.**"


def write_requirements(folder: str | Path) -> None:
    """An owner's own additions to the file are kept."""
    path = Path(folder, REQUIREMENTS_NAME)
    if not path.exists():
        path.write_text(REQUIREMENTS, encoding="utf-8")


def pipeline_entry() -> dict[str, Any]:
    """With exactly one entry, `pipeline` needs no task."""
    return {"question-answering": {"impl": "qa_pipeline.DropPipeline", "pt": ["AutoModel"], "type": "text"}}


def find_card(name_or_folder: str | Path, hub: dict[str, Any]) -> Path | None:
    try:
        return Path(cached_file(name_or_folder, CARD_NAME, **hub))
    except OSError:  # a model answers as well without its card
        return None


def license_on(card: Path | None) -> str | None:
    """The licence that a card's metadata names, if it can be read and names just one."""
    try:
        stated = ((card and metadata_load(card)) or {}).get("license")
    except (OSError, ValueError, YAMLError):
        return None
    return stated if isinstance(stated, str) else None


def plain_card(config: DropConfig) -> str:
    """The card of a model whose training is not known."""
    known = {"license": config.license, "base_model": config.base_model}
    origins = "".join(f"{name}: {value}\n" for name, value in known.items() if value)
    return _PLAIN_CARD.format(origins=origins, heads=", ".join(f"`{h}`" for h in config.heads), usage=USAGE)


def over_other_weights(card: str) -> str:
    """A training run's card, once other weights lie beside it: it keeps its owner's words, but claims no scores."""
    parts = re.fullmatch(r"---\n(.*?\n)---\n(.*\n## Scores\n.*)", card, re.S)
    if not parts or _OUTDATED in card:
        return card
    try:
        metadata = safe_load(parts[1])
    except YAMLError:
        return card
    if not isinstance(metadata, dict):
        return card
    metadata.pop("model-index", None)
    return f"---\n{safe_dump(metadata, sort_keys=False, allow_unicode=True)}---\n\n{_OUTDATED}\n{parts[2]}"


def with_model_id(card: str, model_id: str = "OWNER/MODEL") -> str:
    """The card, with a usage example that loads `model_id`."""
    return re.sub(r'(?m)^model_id = ".*"$', lambda _: f'model_id = "{model_id}"', card)
