"""Writing the code that ships with the weights.

Remote code cannot hold sub-packages, and each file costs its first user a request and a warning. So the folders
of `model/` are joined into a few files, beside the entry files. Every top-level name must be unique within its file.
"""

import ast
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from .own_code import HANDLER_NAME, is_edited, stamped

# The shipped file of each folder.
BUNDLES = {
    "config": "configuration_drop",
    "numbers": "drop_numbers",
    "tables": "drop_text",
    "text": "drop_text",
    "english": "drop_text",
    "query": "drop_text",
    "hints": "drop_english",
    "network": "drop_network",
    "tagging": "drop_tagging",
    "calculation": "drop_heads",
    "checks": "drop_heads",
    "heads": "drop_heads",
    "saving": "drop_saving",
}
ENTRY_FILES = (
    "modeling_drop",
    "processing_drop",
    "qa_pipeline",
    "handler",
    "predicting",
    "answering",
    "answers",
    "request",
    "table_task",
    "selection",
    "scoring",
    "loading",
)
JOINED_FILES = tuple(dict.fromkeys(BUNDLES.values()))
SHIPPED = (*JOINED_FILES, *ENTRY_FILES)
# transformers starts from one of these files. It fetches a file's direct imports on every load, but deeper ones only
# once, or from a folder never. So each names all that it needs: the model's file, all that saving writes. No file may
# name one that names it, or transformers 4.51 never finishes reading them.
_NAMED_BY = {
    "modeling_drop": [name for name in SHIPPED if name != "modeling_drop"],
    "qa_pipeline": list(JOINED_FILES),
}
_LINE_LENGTH = 120
_RULE = "# " + "-" * (_LINE_LENGTH - 2)


def write_code(folder: str | Path) -> None:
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
    code = {name: _bundle(name, root) for name in JOINED_FILES}
    code |= {name: _entry_file(root / f"{name}.py") for name in ENTRY_FILES}
    return {name: stamped(text) for name, text in code.items()}


class _Source:
    """A source file in three parts: its docstring, its imports and the rest. Its `name` is like "text.words"."""

    def __init__(self, path: Path, folder: str = "") -> None:
        text = path.read_text(encoding="utf-8")
        tree = ast.parse(text)
        self.folder, self.name = folder, f"{folder}.{path.stem}".lstrip(".")
        self.docstring = ast.get_docstring(tree) or ""
        self.imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        last_line_of_head = (self.imports or tree.body[:1])[-1].end_lineno
        self.body = "\n".join(text.split("\n")[last_line_of_head:]).strip("\n")

    def origin(self, node: ast.ImportFrom) -> str:
        """The name of the file of ours that a relative import reads."""
        return f"{self.folder}.{node.module}".lstrip(".") if node.level == 1 else str(node.module)

    @property
    def needs(self) -> list[str]:
        return [self.origin(node) for node in self.imports if isinstance(node, ast.ImportFrom) and node.level]


def _bundle(bundle: str, root: Path) -> str:
    folders = [folder for folder in BUNDLES if BUNDLES[folder] == bundle]
    found = (_Source(path, folder) for folder in folders for path in sorted((root / folder).glob("[!_]*.py")))
    sources = {source.name: source for source in found}
    needs = {name: [other for other in source.needs if other in sources] for name, source in sources.items()}
    order = TopologicalSorter(needs).static_order()
    ordered = [sources[name] for name in order]
    title = f'"""These folders of drop_multispan/model/, joined into one file: {", ".join(folders)}."""'
    parts = [f"{title}\n\n{_imports(ordered, bundle)}"]
    for source in ordered:
        lines = [f"{source.name.replace('.', '/')}.py", "", *source.docstring.split("\n")]
        banner = "\n".join([_RULE, *(f"# {line}".rstrip() for line in lines), _RULE])
        parts.append(f"{banner}\n\n{source.body}")
    return "\n\n\n".join(parts) + "\n"


def _entry_file(path: Path) -> str:
    source = _Source(path)
    parts = [f'"""{source.docstring}"""', _imports([source], source.name)]
    if source.name in _NAMED_BY:
        others = "".join(f"\n    from .{name} import *" for name in _NAMED_BY[source.name])
        parts.append(f"if False:  # never run: transformers fetches the files that it finds named here{others}")
    return "\n\n".join([*parts, source.body]) + "\n"


def _imports(sources: list[_Source], shipped_as: str) -> str:
    """The files' imports, each once, with those of our own files pointed at the shipped ones."""
    plain: set[str] = set()
    names_by_module: dict[str, set[str]] = defaultdict(set)
    imports = [(source, node) for source in sources for node in source.imports]
    for source, node in imports:
        names = {ast.unparse(alias) for alias in node.names}
        if isinstance(node, ast.Import):
            plain |= names
        elif node.level == 0:
            names_by_module[node.module or ""] |= names
        else:
            first_part = source.origin(node).split(".")[0]
            if (file := BUNDLES.get(first_part, first_part)) != shipped_as:
                names_by_module[f".{file}"] |= names
    lines = [f"import {name}" for name in sorted(plain)]
    for module in sorted(names_by_module, key=lambda module: (module.startswith("."), module)):
        lines.append(_from_import(module, sorted(names_by_module[module])))
    return "\n".join(lines)


def _from_import(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}"
    if len(line) <= _LINE_LENGTH:
        return line
    return "\n".join([f"from {module} import (", *(f"    {name}," for name in names), ")"])
