import huggingface_hub.constants
import pytest


@pytest.fixture(autouse=True)
def assets_cache(tmp_path_factory, monkeypatch):
    """Where `predict` keeps an unfinished run that has no --output."""
    folder = tmp_path_factory.mktemp("assets")
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(folder))
    return folder
