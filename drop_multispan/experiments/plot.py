"""The plot of a comparison: scores by answer type and length, differences with their intervals, and speed."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..files.atomic import atomic_path
from .table import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

logger = logging.getLogger(__name__)


def write_plot(path: Path, results: Results) -> None:
    """Without matplotlib this only warns, since the tables hold the same figures."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        logger.warning("The plot needs matplotlib: install drop-multispan[plot] and run this again.")
        return
    names, by_type = list(results["rows"]), results["overall"] | results["type"]
    figure = Figure(figsize=(13, 10), layout="constrained")
    grid = figure.subplots(3, 2, width_ratios=[3, 2])
    for (left, right), score, label in zip(grid, ("exact_match", "f1"), ("EM", "F1"), strict=False):
        right.sharey(left)
        _bars(left, by_type, names, score, f"{label} by answer type")
        _bars(right, results["length"], names, score, f"{label} by length in tokens")
    _differences(grid[2, 0], by_type | results["length"], names)
    _speeds(grid[2, 1], results["rows"])
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        axes.set_axisbelow(True)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False)
    with atomic_path(path) as temporary:
        figure.savefig(temporary, format="png", dpi=100)


def _places(axes: "Axes", labels: Sequence[str], rows: int, title: str) -> tuple[np.ndarray, float]:
    """Label the axes, and return where each row's marks go, [rows, labels], and how wide they are."""
    axes.set_title(title, loc="left")
    axes.set_xticks(range(len(labels)), labels)
    width = 0.8 / rows
    return np.arange(len(labels)) + (np.arange(rows)[:, None] - (rows - 1) / 2) * width, width


def _bars(axes: "Axes", groups: Results, names: Sequence[str], score: str, title: str) -> None:
    labels = [f"{label}\n({group['questions']:,})" for label, group in groups.items()]
    places, width = _places(axes, labels, len(names), title)
    for n, name in enumerate(names):
        axes.bar(places[n], [group["rows"][name][score] for group in groups.values()], width, color=f"C{n}", label=name)


def _differences(axes: "Axes", groups: Results, names: Sequence[str]) -> None:
    places, _ = _places(axes, list(groups), len(names), f"F1 less that of {names[0]}, with paired 95% intervals")
    axes.axhline(0, color="C0", linewidth=1)
    for n, name in enumerate(names[1:], 1):
        mean, low, high = np.array([group["rows"][name]["f1_difference"] for group in groups.values()], float).T
        axes.vlines(places[n], low, high, color=f"C{n}")
        axes.plot(places[n], mean, "o", color=f"C{n}")


def _speeds(axes: "Axes", rows: Results) -> None:
    steps = ["trained", "answered"]
    places, width = _places(axes, steps, len(rows), "Questions a second")
    for n, row in enumerate(rows.values()):
        speeds = [row[f"{step}_per_second"] or 0 for step in steps]
        bars = axes.bar(places[n], speeds, width, color=f"C{n}")
        axes.bar_label(bars, [f"{speed:.3g}" if speed else "" for speed in speeds], fontsize=8)
