"""Question answering where the answer is a span, several spans, a count or a calculation.

Importing the package registers its model with transformers' Auto classes, and the pipeline task `drop-qa`.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .model.config.errors import InputError
from .model.config.version import __version__

if TYPE_CHECKING:
    from .data.example import Example
    from .data.preprocessing.deriving import preprocess
    from .data.reading.questions import ReadOptions, read_examples
    from .documents.collection import Documents
    from .generator import generate
    from .metric import METRIC_PATH
    from .model.answers import Answer
    from .model.config.configuration_drop import DropConfig
    from .model.modeling_drop import DropModel
    from .model.processing_drop import DropProcessor
    from .model.qa_pipeline import DropPipeline
    from .model.query.sheet import Sheet
    from .ready import load
    from .training.arguments import DropTrainingArguments, parse_arguments
    from .training.run import Run
    from .training.trainer import DropTrainer

__all__ = [
    "METRIC_PATH",
    "Answer",
    "Documents",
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
    "Sheet",
    "__version__",
    "generate",
    "load",
    "parse_arguments",
    "preprocess",
    "read_examples",
]

# These take seconds to import, and no program needs them all.
_ON_FIRST_USE = {
    "METRIC_PATH": "metric",
    "DropConfig": "model.config.configuration_drop",
    "DropModel": "model.modeling_drop",
    "DropProcessor": "model.processing_drop",
    "DropPipeline": "model.qa_pipeline",
    "Answer": "model.answers",
    "Sheet": "model.query.sheet",
    "load": "ready",
    "Documents": "documents.collection",
    "Example": "data.example",
    "generate": "generator",
    "preprocess": "data.preprocessing.deriving",
    "ReadOptions": "data.reading.questions",
    "read_examples": "data.reading.questions",
    "DropTrainingArguments": "training.arguments",
    "parse_arguments": "training.arguments",
    "Run": "training.run",
    "DropTrainer": "training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_ON_FIRST_USE[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _is_command_line() -> bool:
    """Whether this process is `drop-multispan` or `python -m drop_multispan`, which import this file before `cli`."""
    arguments = getattr(sys, "argv", None) or [""]
    if arguments[0] == "-m":  # so it reads while Python looks for the module, whose name precedes the arguments
        return sys.orig_argv[-len(arguments) :][:1] == [__name__]
    return Path(arguments[0]).name in ("drop-multispan", "drop-multispan.exe")


# Registering imports torch and transformers. `cli` does it for the commands that need them.
if not _is_command_line():
    import_module(".registration", __name__)
