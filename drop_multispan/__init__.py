"""Question answering where the answer is a span, several spans, a count or a calculation.

Importing the package registers its model with transformers' Auto classes, and the pipeline task `drop-qa`.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .metric import METRIC_PATH
from .model.config.configuration_drop import DropConfig
from .model.config.errors import InputError
from .model.config.version import __version__
from .model.modeling_drop import DropModel
from .model.processing_drop import DropProcessor
from .model.qa_pipeline import DropPipeline
from .model.selection import Answer
from .moved import MovedModules
from .ready import load

if TYPE_CHECKING:
    from .data.example import Example
    from .data.preprocessing.deriving import preprocess
    from .data.reading.questions import ReadOptions, read_examples
    from .generator import generate
    from .training.arguments import DropTrainingArguments, parse_arguments
    from .training.run import Run
    from .training.trainer import DropTrainer

__all__ = [
    "METRIC_PATH",
    "Answer",
    "DropConfig",
    "DropModel",
    "DropPipeline",
    "DropProcessor",
    "DropTrainer",
    "DropTrainingArguments",
    "Example",
    "InputError",
    "ReadOptions",
    "Run",
    "__version__",
    "generate",
    "load",
    "parse_arguments",
    "preprocess",
    "read_examples",
]

# Answering needs none of these, and they take seconds to import.
_ON_FIRST_USE = {
    "Example": "data.example",
    "generate": "generator",
    "preprocess": "data.preprocessing",
    "ReadOptions": "data.reading",
    "read_examples": "data.reading",
    "DropTrainingArguments": "training.arguments",
    "parse_arguments": "training.arguments",
    "Run": "training.run",
    "DropTrainer": "training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_ON_FIRST_USE[name]}", __name__), name)


sys.meta_path.append(MovedModules())

AutoConfig.register(DropConfig.model_type, DropConfig, exist_ok=True)
AutoModel.register(DropConfig, DropModel, exist_ok=True)
AutoModelForQuestionAnswering.register(DropConfig, DropModel, exist_ok=True)
AutoProcessor.register(DropConfig, DropProcessor, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline("drop-qa", DropPipeline, pt_model=AutoModel, type="text")
