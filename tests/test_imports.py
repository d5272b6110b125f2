"""Imports point one way, and what ships with the weights stands alone."""

import ast
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import drop_multispan
from drop_multispan.model.saving.remote_code import BUNDLES, ENTRY_FILES, JOINED_FILES

ROOT = Path(drop_multispan.__file__).parent
# A part imports only from the layers below its own.
LAYERS = [
    {"model"},
    {"metric", "files", "cpu"},
    {"data"},
    {"ready", "display"},
    {"evaluation", "hub", "documents", "generator", "serving"},
    {"training", "demo"},
    {"experiments"},
    {"commands"},
]
MODEL_LAYERS = [
    {"config"},
    {"numbers"},
    {"tables", "text", "english", "query"},
    {"hints", "network", "saving"},
    {"tagging"},
    {"calculation", "checks", "heads"},
]
# Folders of one layer that ship as one file may use each other, as long as no files form a circle.
ALSO_ALLOWED = {(one, other) for one in BUNDLES for other in BUNDLES if BUNDLES[one] == BUNDLES[other]}
WITH_TRANSFORMERS = {"torch", "transformers", "huggingface_hub", "numpy", "regex", "safetensors", "tokenizers", "tqdm"}
WITH_TRANSFORMERS |= {"typing_extensions", "yaml"}


def module_of(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_of(path): path for path in ROOT.rglob("*.py")}


def imported_by(path):
    """The modules that a file imports, even inside a function."""
    package = ".".join(path.parent.relative_to(ROOT.parent).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{module}.{alias.name}" if f"{module}.{alias.name}" in MODULES else module


IMPORTS = {module: set(imported_by(path)) for module, path in MODULES.items()}


def imports_against(layers, package):
    """The imports between the package's parts that do not point to a lower layer."""
    level = {part: number for number, parts in enumerate(layers) for part in parts}

    def part(module):
        return module.removeprefix(f"{package}.").split(".")[0] if module.startswith(f"{package}.") else None

    return [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others
        if part(module) in level
        and part(other) not in (None, part(module))
        and level.get(part(other), len(layers)) >= level[part(module)]
        and (part(module), part(other)) not in ALSO_ALLOWED
    ]


def test_no_file_imports_another_in_a_circle():
    TopologicalSorter(IMPORTS).prepare()  # raises CycleError, which names the circle


def test_a_part_imports_only_the_parts_below_it():
    assert imports_against(LAYERS, "drop_multispan") == []
    assert imports_against(MODEL_LAYERS, "drop_multispan.model") == []


def test_the_model_needs_only_torch_transformers_and_what_they_install():
    allowed = WITH_TRANSFORMERS | sys.stdlib_module_names | {ROOT.name}
    used = {
        other for module, others in IMPORTS.items() if module.startswith("drop_multispan.model") for other in others
    }
    assert {name.split(".")[0] for name in used} <= allowed


def test_every_file_of_the_model_ships():
    model = ROOT / "model"
    files = {path for path in model.rglob("*.py") if path.stem != "__init__"}
    shipped = {model / f"{name}.py" for name in ENTRY_FILES}
    shipped |= {path for folder in BUNDLES for path in (model / folder).glob("*.py")}
    assert files <= shipped
    assert [folder for folder in BUNDLES if (model / folder / "__init__.py").read_text()] == []


def top_level_names(path):
    """Each name that a file binds at its top level, with where the object comes from."""
    module = module_of(path)
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                assert not (node.level and alias.asname), f"{path.name} renames {alias.name}"
                assert f"{origin}.{alias.name}" not in MODULES, f"{path.name} imports a whole file of ours"
                yield alias.asname or alias.name, f"{origin}.{alias.name}"
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, f"{module}.{node.name}"
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
            yield from ((name.id, f"{module}.{name.id}") for name in names)


@pytest.mark.parametrize("shipped", JOINED_FILES)
def test_a_name_means_one_thing_in_the_folders_that_ship_as_one_file(shipped):
    origins = defaultdict(set)
    for path in (path for path in (ROOT / "model").glob("*/*.py") if BUNDLES[path.parent.name] == shipped):
        for name, origin in top_level_names(path):
            origins[name].add(origin)
    assert {name: found for name, found in origins.items() if len(found) > 1} == {}


def test_our_own_files_are_imported_only_at_the_top_of_a_shipped_file():
    for path in (ROOT / "model").rglob("*.py"):
        tree = ast.parse(path.read_bytes())
        relative = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
        assert [node.module for node in relative if node not in tree.body] == [], path.name
