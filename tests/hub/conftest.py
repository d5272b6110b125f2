import huggingface_hub.constants
import huggingface_hub.hf_api
import pytest
import transformers.utils.hub
from stand_in_hub import TOKEN, StandInHub, serving
from tiny import save_tiny_encoder


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in Hub, to which this process is signed in. The client has read its settings on import."""
    stand_in = StandInHub()
    with serving(stand_in) as stand_in.url:
        settings = {
            "ENDPOINT": stand_in.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": stand_in.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
            "HF_TOKEN_PATH": str(tmp_path / "no-token"),
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", stand_in.url)
        monkeypatch.setattr(transformers.utils.hub, "_hf_api", None)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        yield stand_in


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    """A function from an output folder and more flags to the arguments of a run of two steps."""
    encoder = save_tiny_encoder(tmp_path_factory.mktemp("encoder"))

    def flags(folder, *more):
        small = "--generated_questions 16 --max_eval_samples 12 --max_steps 2 --per_device_train_batch_size 4"
        quiet = "--use_cpu --report_to none --disable_tqdm true"
        return ["--model_name_or_path", encoder, "--output_dir", str(folder), *small.split(), *quiet.split(), *more]

    return flags
