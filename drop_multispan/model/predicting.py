"""`predict`: from a caller's arguments to answers."""

from collections.abc import Sequence
from typing import Any, overload

from .answering import Answered, answer
from .answers import Answer, at_least
from .config.configuration_drop import OPTIONS
from .config.errors import InputError
from .processing_drop import DropProcessor
from .request import checked, listing_arguments
from .text.passage import Passage, is_one_question, paired


class PredictingMixin:
    """The model's ways to answer raw questions."""

    config: Any
    heads: Any
    processor: Any

    @overload
    def predict(self, question: str, context: str | None = None, *, top_k: None = None, **settings: Any) -> Answer: ...

    @overload
    def predict(self, question: str, context: str | None = None, *, top_k: int, **settings: Any) -> list[Answer]: ...

    @overload
    def predict(
        self, question: Sequence[str], context: Sequence[str] | None = None, *, top_k: None = None, **settings: Any
    ) -> list[Answer]: ...

    @overload
    def predict(
        self, question: Sequence[str], context: Sequence[str | Passage] | None = None, *, top_k: int, **settings: Any
    ) -> list[list[Answer]]: ...

    @listing_arguments
    def predict(
        self,
        question: str | Sequence[str],
        context: str | Sequence[str | Passage] | None = None,
        *,
        table: Any = None,
        top_k: int | None = None,
        heads: Sequence[str] | None = None,
        handle_impossible_answer: bool | None = None,
        min_score: float | None = None,
        batch_size: int | None = None,
        progress: bool = False,
        **options: Any,
    ) -> Any:
        """Answer one question with a dictionary, or lists of them with a list.

        >>> model.predict("By how many points did the Owls win?", "The Owls won 24-20.")["answer"]
        '4'
        >>> table = [["$ million", "2019", "2018"], ["Revenue", "150", "200"]]
        >>> answer = model.predict("What was the change in revenue?", table=table)
        >>> answer["text"], answer["value"], answer["scale"], answer["expression"]
        ('-50 million', -50.0, 'million', '150 - 200')

        `help(drop_multispan.Answer)` describes the dictionary. With `top_k`, each one becomes a list of them.

        Args (those from answer_selection on override the config's options for this call):
            question, context: Strings, or lists of them. One string goes with every item of a list.
            table: A DataFrame, a list of rows or a dictionary of columns; or a list with one or None for each question.
            progress: Show a progress bar.
        """
        named = {"top_k": top_k, "batch_size": batch_size, "handle_impossible_answer": handle_impossible_answer}
        settings = {**named, "min_score": min_score, **options}
        answered = self.answered(question, context, table, heads=heads, progress=progress, **settings)
        results = [item.predictions if top_k else item.predictions[0] for item in answered]
        return results[0] if is_one_question(question, context, table) else results

    def answered(
        self,
        question: str | Sequence[str],
        context: str | Sequence[str | Passage] | None,
        table: Any = None,
        *,
        heads: Sequence[str] | None = None,
        progress: bool = False,
        **settings: Any,
    ) -> list[Answered]:
        """What `predict` finds for each question, with what its dictionaries leave out."""
        checked(settings, "predict")
        may_decline = settings.get("handle_impossible_answer")
        options = {name: value for name, value in settings.items() if name in OPTIONS}
        if options.get("min_score") is None and may_decline is False:
            options["min_score"] = 0
        config = self.config.replace(**options)
        answered = answer(
            self,
            self._processor().with_config(config),
            *paired(question, context, table, config),
            heads=self.allowed_heads(heads, may_decline),
            top_k=settings.get("top_k") or 1,
            batch_size=settings.get("batch_size"),
            progress=progress,
            may_object=may_decline is not False,
        )
        return [item._replace(predictions=at_least(config.min_score, item.predictions)) for item in answered]

    def allowed_heads(self, heads: Sequence[str] | None, may_decline: bool | None) -> list[str]:
        """The heads that answer under these arguments of `predict`."""
        listed = isinstance(heads, list | tuple | set) and all(name in list(self.heads) for name in heads)
        if heads is not None and not listed:
            raise InputError(f"heads must be a list of some of this model's ({', '.join(self.heads)}), not {heads!r}.")
        names = [name for name in self.heads if heads is None or name in heads]
        if may_decline and not any(self.heads[name].DECLINES for name in names):
            raise InputError("handle_impossible_answer needs a model that was trained with the no_answer head.")
        names = [name for name in names if may_decline is not False or not self.heads[name].DECLINES]
        if not names:
            raise InputError("No head is left to answer: check heads and handle_impossible_answer.")
        return names

    def _processor(self) -> DropProcessor:
        if self.processor is None:
            raise InputError("This model has no tokenizer. Build it as DropModel(config, tokenizer).")
        return self.processor
