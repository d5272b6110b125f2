"""What a model's folder holds beside the weights and the tokenizer: its requirements and a card."""

import re
from pathlib import Path
from typing import Any

from ..config.library_versions import OLDEST_TORCH, OLDEST_TRANSFORMERS

CARD_NAME = "README.md"
REQUIREMENTS_NAME = "requirements.txt"
WEIGHTS_PATTERNS = ("model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json")
REQUIREMENTS = f"torch>={OLDEST_TORCH},<3\ntransformers>={OLDEST_TRANSFORMERS},<6\n"
_REQUIREMENTS_OF_0_1 = "torch>=2.13,<3\ntransformers>=5.27,<6\n"  # with these, an Inference Endpoint cannot start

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

An answer has `answer`, `answers` (a list), `type`, `score`, `start`, `end`, `expression`, `evidence` and `head_scores`.
`handler.py` serves the same answers on an Inference Endpoint."""

_PLAIN_CARD = """---
library_name: transformers
pipeline_tag: question-answering
{base_model}tags:
- drop-multispan
---

# A drop-multispan model

It answers a question about a passage with one of these heads: {heads}.
It was saved outside a training run, so this card has no record of its data or its scores.

## Usage

{usage}
"""


def write_requirements(folder: Any) -> None:
    """An owner's own additions to the file are kept."""
    path = Path(folder, REQUIREMENTS_NAME)
    text = path.read_text(encoding="utf-8", errors="surrogateescape") if path.exists() else REQUIREMENTS
    path.write_text(text.replace(_REQUIREMENTS_OF_0_1, REQUIREMENTS), encoding="utf-8", errors="surrogateescape")


def pipeline_entry() -> dict[str, Any]:
    """With exactly one entry, `pipeline` needs no task."""
    return {"question-answering": {"impl": "qa_pipeline.DropPipeline", "pt": ["AutoModel"], "type": "text"}}


def plain_card(config: Any) -> str:
    """The card of a model whose training is not known."""
    base_model = f"base_model: {config.base_model}\n" if config.base_model else ""
    return _PLAIN_CARD.format(base_model=base_model, heads=", ".join(f"`{h}`" for h in config.heads), usage=USAGE)


def with_model_id(card: str, model_id: str = "OWNER/MODEL") -> str:
    """The card, with a usage example that loads `model_id`."""
    return re.sub(r'(?m)^model_id = ".*"$', lambda _: f'model_id = "{model_id}"', card)
