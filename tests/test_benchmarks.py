import runpy
from pathlib import Path

import datasets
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
