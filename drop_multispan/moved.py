"""Import paths that a release documented, and where each module is now."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "drop_multispan.data.answer_rules": "drop_multispan.data.answer_cleaning.rules",
    "drop_multispan.data.atomic": "drop_multispan.data.files.atomic",
    "drop_multispan.data.entities": "drop_multispan.data.answer_cleaning.entities",
    "drop_multispan.data.generator": "drop_multispan.generator",
    "drop_multispan.training.comparison": "drop_multispan.experiments.comparison",
    "drop_multispan.training.report": "drop_multispan.evaluation.report",
    "drop_multispan.training.scores": "drop_multispan.evaluation.scores",
}


class MovedModules(MetaPathFinder, Loader):
    """Importing an old path gives the very module at the new one. Nothing is imported until it is asked for."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
