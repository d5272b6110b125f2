"""Named entities in whole passages, from a token-classification model, through a cache on disk."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import datasets
import torch
from tqdm.auto import tqdm
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, pipeline
from transformers.utils import cached_file

from ...files.atomic import write_text
from ...model.config.configuration_drop import DropConfig
from ...model.config.errors import InputError
from ...model.loading import load_config, loading
from ...model.network.precision import autocast

DEFAULT_NER_MODEL = "dslim/bert-base-NER"


class Entity(NamedTuple):
    type: str
    start: int
    end: int


class EntityFinder:
    """The weights are loaded only if some passage is not in the cache."""

    def __init__(
        self, name_or_path: str = DEFAULT_NER_MODEL, device: torch.device | str = "cpu", use_cache: bool = True
    ) -> None:
        self.name, self.device, self.use_cache = name_or_path, torch.device(device), use_cache
        saved = load_config(name_or_path, {})
        if not any(name.endswith("ForTokenClassification") for name in saved.get("architectures") or ()):
            raise InputError(f"{name_or_path} is not a token-classification model, such as {DEFAULT_NER_MODEL}.")
        with loading(name_or_path):
            self.config = AutoConfig.from_pretrained(name_or_path)
        labels = set(self.config.id2label.values()) - {"O"}
        self.types = {label.removeprefix("B-").removeprefix("I-") for label in labels}
        # The path of a Hub model's config holds its commit; a folder's files tell whether it has changed.
        files = [(file.name, file.stat().st_mtime_ns) for file in sorted(Path(name_or_path).glob("*"))]
        key = _digest(json.dumps([cached_file(name_or_path, "config.json"), files]))
        self.cache_file = Path(datasets.config.HF_DATASETS_CACHE) / "drop_multispan" / f"entities-{key}.json"

    def __call__(self, passages: Sequence[str]) -> list[list[Entity]]:
        known: dict[str, list] = {}
        if self.use_cache:
            with suppress(OSError, ValueError):
                known = json.loads(self.cache_file.read_bytes())
        keys = [_digest(passage) for passage in passages]
        if new := {key: passage for key, passage in zip(keys, passages, strict=True) if key not in known}:
            known.update(zip(new, self._find(list(new.values())), strict=True))
            write_text(self.cache_file, json.dumps(known))
        return [[Entity(*entity) for entity in known[key]] for key in keys]

    def _find(self, passages: Sequence[str]) -> list[list[Entity]]:
        limits = DropConfig(encoder_config=self.config)  # the window and precision that suit this encoder
        with loading(self.name):
            model = AutoModelForTokenClassification.from_pretrained(self.name, dtype=torch.float32)
            tokenizer = AutoTokenizer.from_pretrained(self.name, model_max_length=limits.max_seq_length)
        model.to(self.device)  # under a launcher, the pipeline ignores `device` and follows the model
        options = {"aggregation_strategy": "first", "stride": limits.doc_stride, "device": self.device}
        tag = pipeline("token-classification", model, tokenizer=tokenizer, **options)
        with autocast(self.device, limits):
            return [
                [Entity(item["entity_group"], int(item["start"]), int(item["end"])) for item in tag(passage)]
                for passage in tqdm(passages, desc="Finding names", unit="passage", leave=False, disable=None)
            ]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
