"""What a program can rely on: public names with their arguments, options, recipes and each command's flags."""

import contextlib
import dataclasses
import inspect
import io
import re
from importlib import import_module

from transformers import TrainingArguments

import drop_multispan
from drop_multispan.cli import main

# Names outside `__all__` that the manual, the examples or the benchmarks import, but for the model's insides.
DOCUMENTED = {
    "cli": ["command_line", "main"],
    "data.answer_cleaning": ["clean_answers"],
    "data.answer_rules": ["load_rules"],
    "data.atomic": ["write_text"],
    "data.entities": ["EntityFinder"],
    "data.example": ["Example"],
    "data.generator": [
        "KINDS",
        "PAPER_KINDS",
        "REAL_KINDS",
        "generate",
        "generate_from",
        "kind_of",
        "with_wrong_passages",
    ],
    "data.preprocessing": ["column", "derive", "preprocess"],
    "data.reading": ["read_examples"],
    "hub.card": ["CardFacts", "render_card"],
    "metric": ["score_answer", "score_spans"],
    "model.modeling_drop": ["DropModel"],
    "training.arguments": ["DEFAULT_ENCODER", "DropTrainingArguments"],
    "training.comparison": ["parse_comparison"],
    "training.recipes": ["built_in", "load_recipe"],
    "training.report": ["write_report"],
    "training.scores": ["summarise"],
    "training.trainer": ["DropTrainer"],
}

# transformers' own flags come and go with its versions, and are not ours to promise.
INHERITED = {field.name for field in dataclasses.fields(TrainingArguments)}


def find(path):
    """The object at "module:name" or "module:Class.method", where the module is relative to the package."""
    module, names = path.split(":")
    found = import_module(f"drop_multispan.{module}") if module else drop_multispan
    for name in names.split("."):
        found = getattr(found, name)
    return found


def arguments(function):
    """Each argument's name and kind, and its default where it has one."""
    described = []
    for parameter in inspect.signature(function).parameters.values():
        argument = {"name": parameter.name, "kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            argument["default"] = repr(parameter.default)
        described.append(argument)
    return described


def flags(command):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
        main([command, "--help"])
    options = " ".join(line for line in printed.getvalue().splitlines() if line.startswith("  -"))
    names = set(re.findall(r"(?<=\s)--[\w-]+", options))
    return sorted(name for name in names if name[2:].replace("-", "_").removeprefix("no_") not in INHERITED)


def public_paths():
    paths = [f":{name}" for name in drop_multispan.__all__]
    paths += [f"{module}:{name}" for module, names in DOCUMENTED.items() for name in names]
    return paths + [f"{path}.{method}" for path in paths if path.startswith(":") for method in _methods(find(path))]


def has_own_arguments(found):
    """Whether its arguments are ours alone. Those of a config and of training arguments are held as options."""
    if inspect.isclass(found):
        return not issubclass(found, Exception | TrainingArguments | drop_multispan.DropConfig)
    return callable(found)


def _methods(found):
    bases = inspect.getmro(found) if inspect.isclass(found) else ()
    names = {name for base in bases if base.__module__.startswith("drop_multispan") for name in vars(base)}
    public = [name for name in sorted(names) if not name.startswith("_") or name == "__call__"]
    return [name for name in public if inspect.isroutine(getattr(found, name, None))]
