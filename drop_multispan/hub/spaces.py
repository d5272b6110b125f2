"""Publishing the demo and the metric as Spaces."""

import html
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitInfo, SpaceCard, SpaceCardData

from ..metric import METRIC_PATH
from ..model.config.errors import InputError
from ..model.saving.folder_files import CARD_NAME, REQUIREMENTS
from ..model.saving.uploading import Destination

METRIC_FOLDER = Path(METRIC_PATH).parent
METRIC_SPACE = Path(METRIC_PATH).stem  # `evaluate` finds the script by the Space's name
_METRIC_FILES = ("app.py", "drop_score.py", "official.py", "span_f1.py", "requirements.txt")
# The page and all that it imports. The Space has them in a package of another name, which its app.py starts.
_PACKAGE = Path(__file__).parents[1]
_DEMO_FILES = ("demo/*.*", "display/stretches.py", "display/wording.py", "model/answers.py", "model/numbers/*.py")
_DEMO_APP = """import torch
from transformers import AutoModel

from drop_demo.demo.page import build_demo, launch

model = AutoModel.from_pretrained({repo_id!r}, revision={revision!r}, trust_remote_code=True)
launch(build_demo(model.to("cuda" if torch.cuda.is_available() else "cpu"), {repo_id!r}))
"""
_RETRY = "Run the same command again."
_CPU_TORCH = """# The build of torch for a CPU is a small download. Remove the next line if this Space gets a GPU.
--extra-index-url https://download.pytorch.org/whl/cpu
"""
_STATIC_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>DROP score</title>
<body style="font-family: sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em">
<h1>DROP score</h1>
<p>Exact match and F1 as DROP's official script computes them. README.md, under Files, describes the inputs.</p>
<pre style="white-space: pre-wrap">{example}</pre>
</body>
</html>
"""


def push_demo(space: Destination, model: Destination) -> CommitInfo:
    """Upload a page that loads `model` from the Hub. The model has been pushed, and stays so whatever fails here."""
    try:
        space = space.open()
    except InputError as error:
        raise InputError(f"{error} The model itself was pushed.") from error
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
        "app.py": _DEMO_APP.format(repo_id=model.repo_id, revision=model.revision),
        "requirements.txt": _CPU_TORCH + REQUIREMENTS,
    }
    with TemporaryDirectory() as folder:
        for source in (path for pattern in _DEMO_FILES for path in _PACKAGE.glob(pattern)):
            copy = Path(folder, "drop_demo", source.relative_to(_PACKAGE))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return space.upload(folder, f"The model itself was pushed. {_RETRY}", commit_message="Upload demo")


def push_metric(space: Destination) -> CommitInfo:
    """Upload the `evaluate` module with its card and its page. The destination is open.

    `evaluate.load` only fetches files, so a static Space serves it as well as one that runs Gradio.
    """
    card = SpaceCard.load(METRIC_FOLDER / CARD_NAME)
    card.text = card.text.replace(f'load("{METRIC_SPACE}.py")', f'load("{space.repo_id}")')
    with TemporaryDirectory() as folder:
        for name in _METRIC_FILES:
            shutil.copy(METRIC_FOLDER / name, folder)
        if space.space_sdk == "static":
            card.data.sdk, card.data.sdk_version, card.data.app_file = "static", None, "index.html"
            example = card.text.partition("```python\n")[2].partition("```")[0]
            Path(folder, "index.html").write_text(_STATIC_PAGE.format(example=html.escape(example)), encoding="utf-8")
        card.save(Path(folder, CARD_NAME))
        return space.upload(folder, _RETRY, commit_message="Upload metric")
