import runpy
import sys
from types import SimpleNamespace

import pytest
import torch
from huggingface_hub import SpaceCard
from tiny import tiny_model

from drop_multispan.cli import main

gradio = pytest.importorskip("gradio")

from drop_multispan.demo.page import Answerer  # noqa: E402

pytestmark = pytest.mark.usefixtures("no_analytics")


def test_the_space_runs_by_itself_on_the_pushed_revision_and_on_a_gpu_if_there_is_one(hub, tmp_path, monkeypatch):
    model = tiny_model()
    model.save_pretrained(tmp_path / "model")
    expected = Answerer(model, None).answer("Who?", "Name\tGoals\nAnn\t3")
    main(["push", str(tmp_path / "model"), "m", "--space", "--private", "--revision", "v1"])
    space = hub.repos["spaces/owner/m"]
    assert space.private
    for name, content in space.files().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    card = SpaceCard.load(tmp_path / "README.md").data
    assert (card.sdk, card.models) == ("gradio", ["owner/m"])

    app, devices = SimpleNamespace(), []
    monkeypatch.setattr(gradio.Blocks, "launch", lambda page, **options: setattr(app, "page", page))
    monkeypatch.setitem(sys.modules, "drop_multispan", None)
    monkeypatch.syspath_prepend(tmp_path)  # as Python does for a script
    with monkeypatch.context() as gpu:
        gpu.setattr(torch.cuda, "is_available", lambda: True)
        gpu.setattr(torch.nn.Module, "to", lambda module, device: devices.append(device) or module)
        runpy.run_path(str(tmp_path / card.app_file), run_name="__main__")
    answer = next(event.fn for event in app.page.fns.values() if event.api_name == "answer")
    assert answer("Who?", "Name\tGoals\nAnn\t3") == expected
    assert answer.__module__ == "drop_demo.demo.page"
    assert devices == ["cuda"]
    assert not any(isinstance(block, gradio.File) for block in app.page.blocks.values())
