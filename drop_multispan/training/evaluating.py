"""The Trainer's evaluation and prediction: questions are answered as `model.predict` would, and then scored."""

import time
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from accelerate.utils import gather_object
from transformers import EvalPrediction, Trainer, TrainerControl
from transformers.trainer_utils import PredictionOutput, denumpify_detensorize, speed_metrics

from ..data.example import Example
from ..data.preprocessing.deriving import Questions, as_examples
from ..evaluation.scores import default_metric, summarise
from ..model.answering import Answered, answer
from ..model.answers import Answer
from ..model.config.errors import InputError
from .checks import refuse_stream
from .sources import with_unique_ids

# How the figures of several evaluation sets become one, by which the best checkpoint can be chosen.
_OVER_SETS: dict[str, Callable] = {"exact_match": fmean, "f1": fmean, "loss": fmean, "questions": sum}


class Evaluated(NamedTuple):
    """Questions, and the model's answers to them by id."""

    examples: Sequence[Example]
    predictions: dict[str, Answer]


class EvaluatingTrainer(Trainer):
    """`compute_metrics` gets the answers as `predictions`, and each question's accepted answers as `label_ids`."""

    control: TrainerControl
    evaluated: Evaluated
    evaluated_sets: dict[str, Evaluated]
    evaluated_by: str | None = None  # the metric of the last evaluation, unless its sets had different ones

    def evaluate(
        self,
        eval_dataset: Questions | dict[str, Questions] | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        """The loss, and EM and F1 overall, by answer type and by head. `self.evaluated` keeps the answers.

        A dictionary of sets gives `eval_<name>_f1` and so on for each, and their means as `eval_f1` and
        `eval_exact_match`; `self.evaluated_sets` keeps each one's answers. A name evaluates that set alone.
        """
        source = self.eval_dataset if eval_dataset is None else eval_dataset
        if isinstance(source, str) and isinstance(self.eval_dataset, dict):
            source = self.eval_dataset.get(source, source)
        if source is None:
            raise InputError("There is nothing to evaluate: give eval_dataset.")
        if isinstance(source, dict):
            metrics = self._evaluate_sets(source, metric_key_prefix)
        else:
            self.evaluated, metrics = self._evaluate_set(source, metric_key_prefix)
        sets = self.evaluated_sets.values() if isinstance(source, dict) else [self.evaluated]
        used = {getattr(self.args, "metric", None) or default_metric(each.examples) for each in sets}
        self.evaluated_by = used.pop() if len(used) == 1 else None
        if self.is_in_train and eval_dataset is None and metric_key_prefix == "eval":
            self._check_best_metric(metrics)
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def predict(
        self, test_dataset: Questions, ignore_keys: list[str] | None = None, metric_key_prefix: str = "test"
    ) -> PredictionOutput:
        """`predictions` maps each id to the dictionary that `model.predict` gives. A repeated id gains `#2`."""
        evaluated, metrics = self._evaluate_set(test_dataset, metric_key_prefix, labelled=False)
        self.control = self.callback_handler.on_predict(self.args, self.state, self.control, metrics)
        return PredictionOutput(predictions=evaluated.predictions, label_ids=None, metrics=metrics)

    def _evaluate_sets(self, sources: dict[str, Questions], prefix: str) -> dict[str, float]:
        metrics: dict[str, float] = {}
        self.evaluated_sets = {}
        for name, source in sources.items():
            self.evaluated_sets[name], own = self._evaluate_set(source, f"{prefix}_{name}")
            metrics |= own
        for figure, combine in _OVER_SETS.items():
            keys = [f"{prefix}_{name}_{figure}" for name in sources]
            if values := [metrics[key] for key in keys if key in metrics]:
                metrics[f"{prefix}_{figure}"] = combine(values)
        sets = self.evaluated_sets.values()
        examples = with_unique_ids([example for each in sets for example in each.examples])
        self.evaluated = _by_id(examples, [item for each in sets for item in each.predictions.values()])
        return metrics

    def _evaluate_set(
        self, source: Questions, prefix: str, labelled: bool = True
    ) -> tuple[Evaluated, dict[str, float]]:
        started = time.time()
        refuse_stream(source)
        examples = with_unique_ids(as_examples(source, labelled=labelled))
        answered = self._answer(examples)
        evaluated = _by_id(examples, [item.predictions[0] for item in answered])

        metrics: dict[str, float] = {}
        if any(example.answers for example in examples) and not self.args.prediction_loss_only:
            metrics |= summarise(examples, evaluated.predictions, getattr(self.args, "metric", None))
            metrics |= self._callers_metrics(examples, answered, prefix)
        if losses := [item.loss for item in answered if item.loss is not None]:
            metrics["loss"] = fmean(losses)
        named = {f"{prefix}_{name}": value for name, value in metrics.items()}
        return evaluated, named | speed_metrics(prefix, started, num_samples=len(examples))

    def _answer(self, examples: Sequence[Example]) -> list[Answered]:
        """Each process answers its own share, so no question is padded in or counted twice."""
        args, model = self.args, self.accelerator.unwrap_model(self.model)
        start = len(examples) * args.process_index // args.world_size
        stop = len(examples) * (args.process_index + 1) // args.world_size
        share = examples[start:stop]
        answered = answer(
            model,
            model.processor.with_config(model.config.replace(precision=self._answering_precision)),
            [example.question for example in share],
            [example.passage for example in share],
            heads=model.config.heads,
            batch_size=args.per_device_eval_batch_size,
            golds=[example.label for example in share],
            progress=not args.disable_tqdm and self.is_world_process_zero(),
        )
        return gather_object(answered)

    @property
    def _answering_precision(self) -> str | None:
        """None leaves it to the model's config."""
        if self.args.bf16_full_eval:
            return "bfloat16"
        return "float16" if self.args.fp16_full_eval else None

    def _callers_metrics(self, examples: Sequence[Example], answered: list[Answered], prefix: str) -> dict[str, float]:
        if self.compute_metrics is None:
            return {}
        included = self.args.include_for_metrics
        results = EvalPrediction(
            predictions=[item.predictions[0] for item in answered],
            label_ids=[example.answers for example in examples],
            inputs=examples if "inputs" in included else None,
            losses=[item.loss for item in answered] if "loss" in included else None,
        )
        metrics = denumpify_detensorize(self.compute_metrics(results))
        return {name.removeprefix(f"{prefix}_"): value for name, value in metrics.items()}

    def _check_best_metric(self, metrics: dict[str, float]) -> None:
        wanted = self.args.metric_for_best_model
        if wanted and "eval_" + wanted.removeprefix("eval_") not in metrics:
            raise InputError(f"--metric_for_best_model is {wanted}, which is not among {', '.join(metrics)}.")


def _by_id(examples: Sequence[Example], answers: Sequence[Answer]) -> Evaluated:
    return Evaluated(examples, {example.id: item for example, item in zip(examples, answers, strict=True)})
