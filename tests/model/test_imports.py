"""Imports point one way, and what ships with the weights stands alone."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import drop_multispan

ROOT = Path(drop_multispan.__file__).parent
BELOW = {
    "model": set(),
    "metric": set(),
    "data": {"model"},
    "hub": {"model", "data", "metric"},
    "training": {"model", "data", "metric", "hub"},
}
WITH_TRANSFORMERS = {"torch", "transformers", "huggingface_hub", "numpy", "regex", "safetensors", "tokenizers", "tqdm"}


def imports(part):
    """Each file of a part with each name that it imports, even inside a function."""
    for path in (ROOT / part).rglob("*.py"):
        package = ".".join(path.parent.relative_to(ROOT.parent).parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package).split(".")
                yield from ((path.name, [*module, alias.name]) for alias in node.names)


@pytest.mark.parametrize("part", BELOW)
def test_a_part_imports_only_the_parts_below_it(part):
    own = [(file, name[1]) for file, name in imports(part) if name[0] == ROOT.name]
    assert [(file, other) for file, other in own if other not in {part, *BELOW[part]}] == []


def test_the_model_needs_only_torch_transformers_and_what_they_install():
    allowed = WITH_TRANSFORMERS | sys.stdlib_module_names | {ROOT.name}
    assert [(file, name) for file, name in imports("model") if name[0] not in allowed] == []


def test_the_model_is_flat_and_shadows_no_standard_module():
    for path in (ROOT / "model").rglob("*.py"):
        assert path.parent == ROOT / "model" and path.stem not in {*sys.stdlib_module_names, "pipeline"}
