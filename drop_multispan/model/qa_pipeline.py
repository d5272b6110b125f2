"""The `question-answering` pipeline, with the inputs and parameters of the one that transformers 4 had."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from transformers import AutoTokenizer, Pipeline, PreTrainedModel, PreTrainedTokenizerBase

from .answers import Answer
from .config.errors import InputError
from .request import REQUEST_PARAMETERS, check_input_keys, checked, texts_of
from .saving.folder_files import pipeline_entry
from .table_task import TAPAS_PARAMETERS, as_question, as_table_answer
from .text.passage import is_one_question

STREAM_CHUNK = 64  # questions read ahead from a dataset or a generator, unless batch_size says otherwise


class DropPipeline(Pipeline):
    """Call it with `question=` and `context=`, a dictionary of the two, or a list, `Dataset` or generator of those.

    An answer is the dictionary of `model.predict`, or a list of them if `top_k` is above 1. A list of questions gives
    a list of answers, and a dataset or a generator gives an iterator. A `table` can stand beside or for the context.

    >>> qa = pipeline("question-answering", model="OWNER/MODEL", trust_remote_code=True)
    >>> qa(question="Who won?", context="The Owls won 24-20.")["answer"]
    'The Owls'
    """

    # The model brings its own processor.
    _load_tokenizer = _load_processor = _load_image_processor = False
    _load_video_processor = _load_feature_extractor = False

    # For the handler, which can import nothing of ours.
    request_parameters = REQUEST_PARAMETERS
    tapas_parameters = TAPAS_PARAMETERS
    check_input_keys = staticmethod(check_input_keys)

    def __init__(
        self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase | str | None = None, **kwargs: Any
    ) -> None:
        if getattr(model, "processor", None) is None or not hasattr(model, "heads"):
            raise InputError(
                f"This pipeline needs a drop-multispan model and its tokenizer, not {type(model).__name__}."
            )
        own = model.processor.tokenizer
        if tokenizer is None or tokenizer == model.name_or_path:
            given = own
        elif isinstance(tokenizer, str):
            given = AutoTokenizer.from_pretrained(tokenizer, config=model.config.encoder_config)
        else:
            given = tokenizer
        if given is not own and given.get_vocab() != own.get_vocab():
            raise InputError("This tokenizer is not the one that the model was trained with. Leave it out.")
        kwargs.pop("local_files_only", None)  # `pipeline` has used it, and passes it on as well
        # `pipeline` has put classes in this entry, with which the config can be neither printed nor saved.
        model.config.custom_pipelines = pipeline_entry()
        super().__init__(model, tokenizer=own, **kwargs)

    def __call__(
        self, *inputs: Any, question: Any = None, context: Any = None, table: Any = None, **parameters: Any
    ) -> Any:
        if parameters.pop("num_workers", self._num_workers):
            warnings.warn("num_workers has no effect: the tokenizer already works in parallel.", stacklevel=2)
        given = self._sanitize_parameters(batch_size=self._batch_size)[1] | self._forward_params
        given |= self._sanitize_parameters(**parameters)[1]
        self._check_applies(given)

        def answer(rows: Any) -> Any:
            return self.postprocess(self.forward(self.preprocess(rows), **given), top_k=given.get("top_k", 1))

        if len(inputs) == 2 and isinstance(inputs[0], str) and question is None and context is None:
            (question, context), inputs = inputs, ()
        if not inputs:
            return answer({"question": question, "context": context, "table": table})
        if question is not None or context is not None or table is not None:
            raise InputError("Give question= with context= or table=, or the inputs without names, not both.")
        rows = inputs[0] if len(inputs) == 1 else inputs
        if isinstance(rows, Mapping | list | tuple | str | bytes) or not _is_stream(rows):
            return answer(rows)
        return (item for chunk in _chunks(rows, given.get("batch_size", STREAM_CHUNK)) for item in answer(chunk))

    def answer_table_task(self, inputs: Mapping[str, Any], parameters: Mapping[str, Any]) -> Any:
        """The reply to the Hub's table-question-answering request, whose `inputs` have a `query` and a `table`."""
        asked, own = as_question(inputs, parameters)
        found = self(asked, **own)
        return as_table_answer(found) if isinstance(inputs["query"], str) else list(map(as_table_answer, found))

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict, dict, dict]:
        return {}, checked(parameters, "The pipeline", {**REQUEST_PARAMETERS, "topk": "top_k"}), {}

    def _check_applies(self, given: Mapping[str, Any]) -> None:
        names = self.model.allowed_heads(given.get("heads"), given.get("handle_impossible_answer"))
        if not any(self.model.heads[name].ANSWERS_ONE_SPAN for name in names):
            reason = f"applies to single-span heads, and there is none among {', '.join(names)}."
            if "max_answer_length" in given:
                raise InputError(f"max_answer_len {reason}")
            if given.get("align_to_words") is False:
                raise InputError(f"align_to_words=False {reason}")
        if "doc_stride" in given and given.get("long_passages", self.model.config.long_passages) == "truncate":
            raise InputError("doc_stride cannot apply: this model truncates passages. Add long_passages='windows'.")

    def preprocess(self, rows: Any) -> dict[str, Any]:
        return texts_of(rows)

    def _forward(self, texts: dict[str, Any], **given: Any) -> dict[str, Any]:
        single = is_one_question(**texts)
        found = self.model.predict(**texts, **{"top_k": 1} | given)
        ranked = [found] if single else found
        limit = given.get("max_answer_length")
        if limit and any(self._tagged_beyond(answer, limit) for answers in ranked for answer in answers):
            warnings.warn("A tagged span is longer than max_answer_len, which bounds single spans only.", stacklevel=1)
        return {"ranked": ranked, "single": single}

    def _tagged_beyond(self, answer: Answer, limit: int) -> bool:
        spans = answer["answers"] if self.model.heads[answer["type"]].ANSWERS_LISTS else []
        return any(len(self.tokenizer.tokenize(span)) > limit for span in spans)

    def postprocess(self, output: Mapping[str, Any], top_k: int = 1) -> Any:
        results = [answers if top_k > 1 else answers[0] for answers in output["ranked"]]
        return results[0] if output["single"] else results

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        return self.model.push_to_hub(repo_id, **kwargs)


def _is_stream(rows: Any) -> bool:
    """A torch dataset can be iterated by index alone."""
    return isinstance(rows, Iterable) or hasattr(rows, "__getitem__")


def _chunks(rows: Any, size: int) -> Iterator[list[Any]]:
    stream = iter(rows) if isinstance(rows, Iterable) else (rows[index] for index in range(len(rows)))
    while chunk := list(islice(stream, size)):
        yield chunk
