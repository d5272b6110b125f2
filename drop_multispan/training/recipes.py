"""Recipes: YAML or JSON files of flags. `extends:` names the recipe that one builds on."""

import json
from pathlib import Path
from typing import Any

import yaml

from ..model.config.errors import InputError

FOLDER = Path(__file__).parents[1] / "recipes"
# Recipes that a release had built in. A stored recipe may still extend them, so they never change.
RETIRED = FOLDER / "retired"


def built_in(folder: Path = FOLDER) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def load_recipe(name: str, beside: Path = Path(), seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The settings of a built-in recipe or a file, over those of the recipes that it extends."""
    path = FOLDER / f"{name}.yaml" if name in built_in() else beside / name
    if seen and name in built_in(RETIRED):
        path = RETIRED / f"{name}.yaml"
    if not path.is_file():
        raise InputError(f"The recipe {name} is neither a file nor one of {', '.join(built_in())}.")
    if path.resolve() in seen:
        raise InputError(f"The recipe {name} extends itself.")
    try:
        settings = (json.loads if path.suffix.lower() == ".json" else yaml.safe_load)(path.read_bytes())
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read the recipe {path}: {error}") from error
    if not isinstance(settings, dict):
        raise InputError(f"The recipe {path} must map the names of flags to values.")
    base = settings.pop("extends", None)
    return (load_recipe(str(base), path.parent, (*seen, path.resolve())) if base else {}) | settings
