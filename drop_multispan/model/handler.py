"""The handler that an Inference Endpoint runs. It is loaded as a lone file, so it imports none of its neighbours."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers import pipeline

REQUEST = '{"inputs": {"question": "...", "context": "..."}, "parameters": {...}}'


def with_inputs(data: Any) -> Any:
    """An older InferenceClient sends the question and the context outside `inputs`."""
    if not isinstance(data, Mapping) or data.get("inputs") is not None or "question" not in data:
        return data
    inputs = {name: data[name] for name in ("question", "context") if name in data}
    return {name: value for name, value in data.items() if name not in inputs} | {"inputs": inputs}


class EndpointHandler:
    """Takes the Hub's requests for question answering, on text or a table. A malformed one raises `ValueError`."""

    def __init__(self, path: str = "") -> None:
        # transformers 4 names the code's module after the folder, and so cannot load from ".".
        model = str(Path(path).absolute()) if Path(path).is_dir() else str(path)
        self.pipeline = pipeline("question-answering", model=model, trust_remote_code=True)

    def __call__(self, data: Any) -> Any:
        """The answer, or with `top_k` above 1 a list, best first. Several questions get a list of such replies."""
        data = with_inputs(data)
        if not isinstance(data, Mapping) or not isinstance(data.get("inputs"), Mapping | list):
            raise ValueError(f"A request looks like {REQUEST}.")
        self.pipeline.check_input_keys(data["inputs"])
        parameters = {} if data.get("parameters") is None else data["parameters"]
        if not isinstance(parameters, Mapping):
            raise ValueError(f"parameters must be an object, as in {REQUEST}.")
        is_table_task = isinstance(data["inputs"], Mapping) and data["inputs"].get("query") is not None
        allowed = [*self.pipeline.request_parameters, *(self.pipeline.tapas_parameters if is_table_task else ())]
        if unknown := sorted(parameters.keys() - set(allowed)):
            raise ValueError(f"Unknown parameter {', '.join(unknown)}. The parameters are {', '.join(allowed)}.")
        if is_table_task:
            return self.pipeline.answer_table_task(data["inputs"], parameters)
        return self.pipeline(data["inputs"], **parameters)
