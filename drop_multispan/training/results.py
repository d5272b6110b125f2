"""The files of scores and answers in a run's folder."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..files.atomic import write_text


@dataclass(frozen=True)
class ResultFiles:
    """Writes into `folder`, but never over one of `inputs`. In all but the main process, `writes` is false."""

    folder: Path
    inputs: Sequence[str]
    writes: bool

    def write_json(self, name: str, content: Mapping[str, Any]) -> None:
        self._write(name, json.dumps(content, indent=2) + "\n")

    def write_answers(self, split: str, predictions: Mapping[str, Any], suffix: str = "") -> None:
        """predictions.json is DROP's leaderboard format; the split's own file has each answer's evidence."""
        self.write_json(f"predictions{suffix}.json", {key: _short(item) for key, item in predictions.items()})
        lines = [json.dumps({"id": key, **item}) + "\n" for key, item in predictions.items()]
        self._write(f"{split}_predictions{suffix}.jsonl", "".join(lines))

    def _write(self, name: str, text: str) -> None:
        if self.writes:
            write_text(self.folder / name, text, self.inputs)


def _short(answer: Mapping[str, Any]) -> str | list[str]:
    return answer["answers"] if len(answer["answers"]) > 1 else answer["answer"]
