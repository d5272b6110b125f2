"""Writing the code that ships with the weights.

Remote code cannot hold sub-packages, and each file costs its first user a request and a warning. So each folder of
`model/` becomes one file, beside the entry files. That needs every top-level name to be unique within its folder.
"""

import ast
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from .own_code import HANDLER_NAME, is_edited, stamped

# The shipped file of each folder.
BUNDLES = {
    "config": "configuration_drop",
    "text": "drop_text",
    "english": "drop_english",
    "network": "drop_network",
    "tagging": "drop_tagging",
    "heads": "drop_heads",
    "saving": "drop_saving",
}
ENTRY_FILES = ("modeling_drop", "processing_drop", "qa_pipeline", "handler", "answering", "selection", "loading")
SHIPPED = (*BUNDLES.values(), *ENTRY_FILES)
# transformers starts from one of these files. It fetches a file's direct imports on every load, but deeper ones only
# once, or from a folder never. So each names all that it needs: the model's file, all that saving writes. No file may
# name one that names it, or transformers 4.51 never finishes reading them.
_NAMED_BY = {
    "modeling_drop": [name for name in SHIPPED if name != "modeling_drop"],
    "qa_pipeline": list(BUNDLES.values()),
}
_LINE_LENGTH = 120
_RULE = "# " + "-" * (_LINE_LENGTH - 2)


def write_code(folder: Any) -> None:
    """Write the shipped files into a model's folder. A handler that its owner has edited stays."""
    for name, code in shipped_code().items():
        path = Path(folder, f"{name}.py")
        if not (path.name == HANDLER_NAME and is_edited(path)):
            path.write_text(code, encoding="utf-8", newline="\n")


def is_shipped_copy() -> bool:
    """Whether this code came with a model, and not with the package."""
    return Path(__file__).stem == BUNDLES["saving"]


@cache
def shipped_code() -> dict[str, str]:
    """The text of each shipped file, by its module's name."""
    here = Path(__file__)
    if is_shipped_copy():  # the others lie beside it
        return {name: here.with_name(f"{name}.py").read_text(encoding="utf-8") for name in SHIPPED}
    root = here.parents[1]
    code = {bundle: _bundle(root / folder) for folder, bundle in BUNDLES.items()}
    code |= {name: _entry_file(root / f"{name}.py") for name in ENTRY_FILES}
    return {name: stamped(text) for name, text in code.items()}


class _Source:
    """A source file in three parts: its docstring, its imports and the rest."""

    def __init__(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        tree = ast.parse(text)
        self.name = path.stem
        self.docstring = ast.get_docstring(tree) or ""
        self.imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        last_line_of_head = (self.imports or tree.body[:1])[-1].end_lineno
        self.body = "\n".join(text.split("\n")[last_line_of_head:]).strip("\n")

    @property
    def siblings(self) -> list[str]:
        """The files of its own folder that it imports."""
        return [node.module or "" for node in self.imports if isinstance(node, ast.ImportFrom) and node.level == 1]


def _bundle(folder: Path) -> str:
    sources = {path.stem: _Source(path) for path in sorted(folder.glob("*.py")) if path.stem != "__init__"}
    order = TopologicalSorter({name: source.siblings for name, source in sources.items()}).static_order()
    ordered = [sources[name] for name in order]
    title = f'"""The files of drop_multispan/model/{folder.name}/, joined into one."""'
    parts = [f"{title}\n\n{_imports(ordered, drop_siblings=True)}"]
    for source in ordered:
        lines = [f"{source.name}.py", "", *source.docstring.split("\n")]
        banner = "\n".join([_RULE, *(f"# {line}".rstrip() for line in lines), _RULE])
        parts.append(f"{banner}\n\n{source.body}")
    return "\n\n\n".join(parts) + "\n"


def _entry_file(path: Path) -> str:
    source = _Source(path)
    parts = [f'"""{source.docstring}"""', _imports([source], drop_siblings=False)]
    if source.name in _NAMED_BY:
        others = "".join(f"\n    from .{name} import *" for name in _NAMED_BY[source.name])
        parts.append(f"if False:  # never run: transformers fetches the files that it finds named here{others}")
    return "\n\n".join([*parts, source.body]) + "\n"


def _imports(sources: list[_Source], drop_siblings: bool) -> str:
    """The files' imports, each once, with those of our own files pointed at the shipped ones."""
    plain: set[str] = set()
    names_by_module: dict[str, set[str]] = defaultdict(set)
    for node in (node for source in sources for node in source.imports):
        names = {ast.unparse(alias) for alias in node.names}
        if isinstance(node, ast.Import):
            plain |= names
        elif node.level == 0:
            names_by_module[node.module or ""] |= names
        elif node.level > 1 or not drop_siblings:
            first_part = (node.module or "").split(".")[0]
            names_by_module["." + BUNDLES.get(first_part, first_part)] |= names
    lines = [f"import {name}" for name in sorted(plain)]
    for module in sorted(names_by_module, key=lambda module: (module.startswith("."), module)):
        lines.append(_from_import(module, sorted(names_by_module[module])))
    return "\n".join(lines)


def _from_import(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= _LINE_LENGTH:
        return line
    return "\n".join([f"from {module} import (", *(f"    {name}," for name in names), ")"])
