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

# Names outside `__all__` that the manual shows.
DOCUMENTED = {
    "cli": ["command_line"],
    "data.answer_cleaning": ["clean_answers"],
    "data.answer_cleaning.entities": ["EntityFinder"],
    "data.answer_cleaning.rules": ["load_rules"],
    "evaluation.report": ["write_report"],
    "generator": [
        "KINDS",
        "PAPER_KINDS",
        "REAL_KINDS",
        "REPORT_KINDS",
        "Figure",
        "Grid",
        "Heading",
        "Line",
        "Passage",
        "generate",
        "generate_from",
        "kind_of",
        "with_wrong_passages",
    ],
    "metric": ["score_answer", "score_strict"],
    "training.cpu_kernels": ["cpu_kernels"],
}
# The methods that it shows.
METHODS = {
    "Documents": ["ask"],
    "DropConfig": ["replace"],
    "DropModel": [
        "forward",
        "from_encoder_pretrained",
        "from_pretrained",
        "predict",
        "push_to_hub",
        "save_pretrained",
        "with_options",
    ],
    "DropPipeline": ["__call__"],
    "DropProcessor": ["__call__", "collate", "from_pretrained"],
    "DropTrainer": ["evaluate", "predict", "push_to_hub", "train"],
    "Run": ["evaluate", "finish", "predict", "train"],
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
    return paths + [f":{name}.{method}" for name, methods in METHODS.items() for method in methods]


def has_own_arguments(found):
    """Whether its arguments are ours alone. Those of a config and of training arguments are held as options."""
    if inspect.isclass(found):
        return not issubclass(found, Exception | dict | TrainingArguments | drop_multispan.DropConfig)
    return callable(found)
