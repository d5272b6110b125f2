"""A stranger's first load of a published model."""

from stranger import as_stranger
from tiny import tiny_model

from drop_multispan.model.saving.remote_code import SHIPPED

LOAD = """
from transformers import AutoModel

def load(name):
    try:
        return AutoModel.from_pretrained(name, trust_remote_code=True).predict("Who won?", "Ann won.")["answer"]
    except OSError:
        return None

result["whole"] = load("owner/whole")
result["broken"] = [load("owner/broken") for _ in range(given["tries"])]
"""


def test_the_first_load_makes_few_requests_and_heals_wherever_it_is_interrupted(hub, tmp_path):
    model = tiny_model()
    for name in ("whole", "broken"):
        model.push_to_hub(name)
    hub.requests.clear()
    hub.failing_once = {f"/owner/broken/resolve/{name}.py" for name in SHIPPED}
    result = as_stranger(LOAD, tmp_path, {"tries": len(SHIPPED) + 1}, HF_ENDPOINT=hub.url)

    answer = model.predict("Who won?", "Ann won.")["answer"]
    assert result["whole"] == answer
    assert len([path for path in hub.requests if "owner/whole" in path]) <= 2 * len(SHIPPED) + 20
    assert not hub.failing_once
    assert result["broken"][0] is None and result["broken"][-1] == answer
