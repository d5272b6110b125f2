import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import huggingface_hub.constants
import pytest
from approximate import approximately
from tiny import tiny_model

from drop_multispan.cli import main
from drop_multispan.commands import serve

PAGE = (Path(__file__).parents[2] / "docs" / "how-to" / "serve.md").read_text(encoding="utf-8")
PAGES_URL = "http://127.0.0.1:8000"


@pytest.fixture(scope="module")
def model():
    return tiny_model()


@pytest.fixture(autouse=True)
def ready(model, folder_as_ready, tmp_path, monkeypatch):
    """A folder of this name stands in for the ready model."""
    monkeypatch.chdir(tmp_path)
    model.save_pretrained("ready")


def test_the_manual_goes_from_the_command_to_a_clients_call_and_sigterm_stops_it_cleanly(model, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    start = shlex.split(re.search(r"^drop-multispan (serve.*)", PAGE, re.M)[1])
    command = [
        sys.executable,
        "-m",
        "drop_multispan",
        *(word for word in start if word != "ready"),
        "./ready",
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            names = {}
            exec("".join(re.findall(r"```python\n(.*?)```", PAGE, re.S)).replace(PAGES_URL, url), names)
            assert dict(names["answer"]) == approximately(model.predict(names["question"], names["context"]))

            curl = shlex.split(re.search(r"```sh\n(curl.*?)```", PAGE, re.S)[1].replace(PAGES_URL, url))
            if shutil.which("curl"):
                asked = json.loads(curl[-1])
                expected = model.predict(**asked["inputs"], **asked["parameters"])
                assert json.loads(subprocess.check_output(curl)) == approximately(expected)
            server.terminate()
            errors = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert "Traceback" not in errors
    assert server.returncode == 0 or sys.platform == "win32"  # where terminating sends no signal


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--port", "70000"], "--port must be"),
        (["--max_queue", "0"], "a whole number above 0"),
        (["./absent"], "is not a model"),
        (["--heads", "oracle"], "oracle"),
    ],
)
def test_a_mistake_stops_the_server_before_it_starts(flags, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--port", "0", *flags])
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


def test_a_port_that_is_taken_is_reported_before_the_model_is_loaded(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit, match="2"):
        main(["serve", "./absent", "--port", str(taken.getsockname()[1])])
    assert "Choose another --port" in capsys.readouterr().err


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(serve, "_NEEDED", ["a_library_that_is_absent"])
    with pytest.raises(SystemExit, match="2"):
        main(["serve"])
    assert "extra [serve]" in capsys.readouterr().err
