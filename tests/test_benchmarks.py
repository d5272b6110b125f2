import runpy
import sys
from pathlib import Path

import datasets
import pytest
import transformers

FOLDER = Path(__file__).parents[1] / "benchmarks"


def test_the_speed_benchmark_prints_every_ratio(files, capsys, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    for module, name in ((transformers.logging, "set_verbosity_error"), (datasets, "disable_progress_bars")):
        monkeypatch.setattr(module, name, lambda: None)  # these would last beyond the test
    flags = ["--model_name_or_path", files["model_name_or_path"], "--size", "0.05", "--repeats", "1"]
    runpy.run_path(str(FOLDER / "speed.py"))["main"]([files["train_file"], *flags])
    table = [line for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    rows = [line.strip("|").split("|") for line in table[2:]]
    assert len(rows) == 12
    assert all(float(row[3]) > 0 for row in rows)
    assert float(rows[-1][3]) < 1  # the heads are a part of the step


def test_where_python_has_no_resource_module_one_benchmark_starts_and_the_other_says_why_not(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setitem(sys.modules, "resource", None)
    assert "main" in runpy.run_path(str(FOLDER / "speed.py"))
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match="Linux"):
        runpy.run_path(str(FOLDER / "memory.py"))
