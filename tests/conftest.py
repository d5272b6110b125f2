import os
from pathlib import Path

import datasets
import pytest
from hypothesis import settings
from runs import as_flags, write_drop
from stand_in_embedder import BagOfWords
from tiny import save_tiny_encoder, tiny_model

from drop_multispan import DropModel, DropProcessor, generate
from drop_multispan.documents import by_meaning
from drop_multispan.ready import opening
from drop_multispan.training import refitting

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """A function from a file's name to its path in the folder of public data; it skips the test if that is absent."""
    folder = Path(os.environ.get("DROP_MULTISPAN_DATA", Path(__file__).parents[2] / "shared" / "data"))

    def find(name):
        if not (folder / name).exists():
            pytest.skip(f"{name} is not in the folder named by DROP_MULTISPAN_DATA")
        return folder / name

    return find


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


@pytest.fixture(autouse=True)
def few_questions_for_scores(monkeypatch):
    monkeypatch.setattr(refitting, "LEAST_QUESTIONS_IN_ALL", 80)


@pytest.fixture(autouse=True)
def search_without_a_download(request, monkeypatch):
    if not request.node.get_closest_marker("download"):
        monkeypatch.setattr(by_meaning, "_embedder", BagOfWords)


@pytest.fixture(scope="session")
def questions():
    """24 questions that the paper's heads can derive."""
    examples, processor = generate(60, seed=3), tiny_model().processor
    pairs = processor.pairs([e.question for e in examples], [e.context for e in examples])
    found = [processor.derivations(p, processor.gold(p, e.answers[0])) for p, e in zip(pairs, examples, strict=True)]
    return [example for example, heads in zip(examples, found, strict=True) if heads][:24]


@pytest.fixture(scope="session")
def files(tmp_path_factory, questions):
    folder = tmp_path_factory.mktemp("inputs")
    return {
        "model_name_or_path": save_tiny_encoder(folder / "encoder"),
        "train_file": write_drop(folder / "train.json", questions),
        "validation_file": write_drop(folder / "dev.json", generate(7, split="evaluation")),
    }


@pytest.fixture
def flags(files, tmp_path):
    """A function from changes to the flags of a short run into `tmp_path / "out"`; None leaves a flag out."""
    usual = {"output_dir": tmp_path / "out", "use_cpu": True, "disable_tqdm": True, "save_strategy": "no"}
    usual |= {"max_steps": 2, "per_device_train_batch_size": 4, "learning_rate": 1e-3, "warmup_steps": 0}
    return lambda **changes: as_flags(**files | usual | changes)


@pytest.fixture
def folder_as_ready(monkeypatch):
    """The model in the working folder's `ready/` takes the ready model's place, so that nothing is downloaded."""
    monkeypatch.setattr(opening, "unpack", lambda *_: DropModel.from_pretrained("./ready"))
    monkeypatch.setattr(opening, "unpack_processor", lambda *_: DropProcessor.from_pretrained("./ready"))


@pytest.fixture(scope="module")
def no_analytics(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
        patch.setenv("GRADIO_TEMP_DIR", str(tmp_path_factory.mktemp("uploads")))
        yield
