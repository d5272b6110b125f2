import sys
from graphlib import TopologicalSorter

from approximate import approximately
from stranger import as_stranger
from tiny import tiny_model
from transformers.dynamic_module_utils import get_imports, get_relative_imports

from drop_multispan.model.heads.head_table import HEADS

ASKED = {
    "question": ["Who kicked field goals?", "How many more points did the Bears score?"],
    "context": "On 3 June 1990 the Bears won 24-20, with field goals by Ortiz &amp; Berg. " * 12,
    "top_k": 8,
}

STRANGER = """
import re
from pathlib import Path
from transformers import AutoModel, pipeline

try:
    import drop_multispan
except ImportError:
    result["absent"] = True
model = AutoModel.from_pretrained("first", trust_remote_code=True)
model.save_pretrained("second")
qa = pipeline("question-answering", model="second", trust_remote_code=True)
qa.save_pretrained("third")
again = AutoModel.from_pretrained("third", trust_remote_code=True)
result["answers"] = [model.predict(**given), qa(**given), again.predict(**given)]
again.save_pretrained("third")
exec(re.search("```python(.*?)```", Path("third/README.md").read_text(), re.S)[1].replace("OWNER/MODEL", "third"))
"""


def test_a_folder_answers_the_same_without_the_package_however_often_it_is_saved(tmp_path):
    model = tiny_model("roberta", heads=list(HEADS), max_seq_length=96)
    model.save_pretrained(tmp_path / "first")
    result = as_stranger(STRANGER, tmp_path, ASKED)
    assert result["absent"]
    assert result["answers"] == approximately([model.predict(**ASKED)] * 3)
    first, third = ({path.name for path in (tmp_path / name).iterdir()} for name in ("first", "third"))
    assert first == third


def test_shipped_code_is_few_files_needs_only_what_transformers_installs_and_hides_no_module(tmp_path):
    allowed = {"torch", "transformers", "huggingface_hub", "numpy", "regex", "safetensors", "tokenizers", "tqdm"}
    allowed |= {"yaml", "typing_extensions", *sys.stdlib_module_names}
    tiny_model().save_pretrained(tmp_path)
    shipped = list(tmp_path.glob("*.py"))
    assert 0 < len(shipped) <= 20
    for path in shipped:
        assert set(get_imports(path)) <= allowed, path.name
        assert path.stem not in {*allowed, "pipeline"}  # an endpoint puts the folder first on sys.path


def test_shipped_files_name_each_other_in_no_circle(tmp_path):
    """transformers 4.51 would follow one for ever."""
    tiny_model().save_pretrained(tmp_path)
    named = {path.stem: get_relative_imports(path) for path in tmp_path.glob("*.py")}
    assert len(list(TopologicalSorter(named).static_order())) == len(named)
