"""The command line starts without torch where it can, and importing the package still registers the model."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from tiny import tiny_model

import drop_multispan

SLOW = {"torch", "transformers", "datasets", "pandas"}
SCRIPT = Path(sysconfig.get_path("scripts"), "drop-multispan")
WAYS = [
    pytest.param([sys.executable, "-m", "drop_multispan"], id="module"),
    pytest.param([SCRIPT], id="script", marks=pytest.mark.skipif(not SCRIPT.exists(), reason="it is not installed")),
]


def run(command, folder):
    """What the command prints, and the packages that it imports."""
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    lines = [line for line in done.stderr.splitlines() if line.startswith("import time:")]
    return done.stdout, {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--help"], "push-metric"),
        (["--version"], f"drop-multispan {drop_multispan.__version__}\n"),
        (["score", "a.csv", "a.csv", "--json", "--baseline", "a.csv", "--report", "a.html"], '"exact_match": 100.0'),
        (["convert", "a.csv"], "| 1 | Who? | Orla won. | Orla |"),
    ],
    ids=["help", "version", "score", "convert"],
)
def test_what_needs_no_model_imports_nothing_slow(way, arguments, expected, tmp_path):
    (tmp_path / "a.csv").write_text("id,question,context,answer\n1,Who?,Orla won.,Orla\n2,By?,Bex won by 3.,3\n")
    printed, imported = run([*way, *arguments], tmp_path)
    assert expected in printed
    assert "drop_multispan" in imported and imported & SLOW == set()


PROGRAM = """
import json
import drop_multispan
from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering, AutoProcessor, pipeline

loaded = [auto.from_pretrained("model") for auto in (AutoConfig, AutoModel, AutoModelForQuestionAnswering)]
loaded += [AutoProcessor.from_pretrained("model"), pipeline("drop-qa", model=loaded[1])]
print(json.dumps([type(item).__module__ for item in loaded]))
"""


def test_importing_the_package_registers_the_model_even_while_another_module_is_being_started(tmp_path):
    tiny_model().save_pretrained(tmp_path / "model")
    (tmp_path / "program").mkdir()
    (tmp_path / "program" / "__init__.py").write_text(PROGRAM)
    (tmp_path / "program" / "__main__.py").touch()
    modules = json.loads(run([sys.executable, "-m", "program", "drop_multispan"], tmp_path)[0])
    assert len(modules) == 5 and all(module.startswith("drop_multispan.model.") for module in modules)


def test_every_public_name_is_there_and_is_listed():
    assert all(hasattr(drop_multispan, name) and name in dir(drop_multispan) for name in drop_multispan.__all__)
