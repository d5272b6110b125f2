"""Publishing the demo and the metric as Spaces."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitInfo, SpaceCard, SpaceCardData

from ..metric import METRIC_PATH
from ..model.saving.folder_files import CARD_NAME, REQUIREMENTS
from ..model.saving.uploading import Destination
from .card import EXAMPLES

METRIC_FOLDER = Path(METRIC_PATH).parent
METRIC_SPACE = Path(METRIC_PATH).stem  # `evaluate` finds the script by the Space's name
_RETRY = "Run the same command again."


def push_demo(space: Destination, model: Destination) -> CommitInfo:
    """Upload a page that loads `model` from the Hub. Both destinations are open."""
    data = SpaceCardData(
        title=space.repo_id.split("/")[-1],
        sdk="gradio",
        sdk_version=SpaceCard.load(METRIC_FOLDER / CARD_NAME).data.sdk_version,
        python_version="3.11",
        app_file="app.py",
        license="apache-2.0",
        models=[model.repo_id],
    )
    files = {
        CARD_NAME: f"---\n{data.to_yaml()}\n---\n\nAsk `{model.repo_id}` about a passage, and see its evidence.\n",
        "model.json": json.dumps({"repo_id": model.repo_id, "revision": model.revision}) + "\n",
        "requirements.txt": REQUIREMENTS,
    }
    with TemporaryDirectory() as folder:
        shutil.copyfile(Path(__file__).with_name("demo.py"), Path(folder, "app.py"))
        shutil.copy(EXAMPLES, folder)
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return space.upload(folder, f"The model itself was pushed. {_RETRY}", commit_message="Upload demo")


def push_metric(space: Destination) -> CommitInfo:
    """Upload the `evaluate` module with its card and its page. The destination is open."""
    return space.upload(METRIC_FOLDER, _RETRY, commit_message="Upload metric", ignore_patterns=["__*"])
