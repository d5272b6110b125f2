"""A Trainer that takes raw questions, and evaluates by DROP's EM and F1."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from accelerate.utils import gather_object
from datasets import Dataset
from transformers.trainer_utils import PredictionOutput, speed_metrics

from ..data.example import Example
from ..data.files.atomic import check_output
from ..data.preprocessing.deriving import as_examples, column, preprocess
from ..evaluation.scores import summarise
from ..model.answering import answer
from ..model.config.errors import InputError
from ..model.network.encoder import refresh_dropout
from ..model.network.precision import fastest_precision
from .adapters import is_adapted, load_unmerged, partly_frozen, refuse_foreign_adapters
from .allocator import KeepFreedMemory
from .arguments import DropTrainingArguments
from .cpu_kernels import use_cpu_kernels
from .loss_watch import LossWatch
from .publishing import PublishingTrainer
from .resuming import list_contents
from .sampling import LengthSampler
from .sources import with_unique_ids

# How the figures of several evaluation sets become one, by which the best checkpoint can be chosen.
_OVER_SETS: dict[str, Callable] = {"exact_match": fmean, "f1": fmean, "loss": fmean, "questions": sum}


class Evaluated(NamedTuple):
    """Questions, and the model's answers to them by id."""

    examples: Sequence[Example]
    predictions: dict[str, Any]


class DropTrainer(PublishingTrainer):
    """Datasets are lists of `Example`, or anything that `read_examples` takes; `train_dataset` may be preprocessed.

    Unless `args` asks for bf16 or fp16, training runs in the precision that the model's config chooses.
    """

    control: Any

    def __init__(
        self, model: Any, args: Any = None, train_dataset: Any = None, eval_dataset: Any = None, **kwargs: Any
    ) -> None:
        args = args or DropTrainingArguments()
        _check(args)
        refuse_foreign_adapters(model)
        _choose_precision(args, model.config)
        if train_dataset is not None and "input_ids" not in getattr(train_dataset, "column_names", ()):
            with args.main_process_first(local=False, desc="preprocessing"):
                train_dataset = preprocess(train_dataset, model.processor)
        if args.device.type == "cpu":
            args.dataloader_pin_memory = False
            use_cpu_kernels(model.encoder)
            use_cpu_kernels(model.heads)
            if train_dataset is not None and model.config.attention_dropout is None:
                model.config.attention_dropout = 0.0  # it needs a random number for every pair of tokens
                refresh_dropout(model.encoder, model.config)
        args.logging_nan_inf_filter = False  # it waits for the device after every batch, to hide what must stop the run
        kwargs.setdefault("processing_class", model.processor)
        kwargs.setdefault("data_collator", partial(_collate_with_ids, model.processor.collate))
        super().__init__(model, args, train_dataset=train_dataset, eval_dataset=eval_dataset, **kwargs)
        self._loss_watch = LossWatch()
        self.add_callback(self._loss_watch)
        if args.device.type == "cpu":
            self.add_callback(KeepFreedMemory())

    def train(self, *args: Any, **kwargs: Any) -> Any:
        with partly_frozen(self._model, self.args):
            return super().train(*args, **kwargs)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        if is_adapted(self._model):
            load_unmerged(self._model, resume_from_checkpoint)
        else:
            super()._load_from_checkpoint(resume_from_checkpoint, model)

    def _load_best_model(self) -> None:
        if is_adapted(self._model):
            load_unmerged(self._model, self.state.best_model_checkpoint)
        else:
            super()._load_best_model()

    def _remove_unused_columns(self, dataset: Dataset, description: str | None = None) -> Dataset:
        return dataset  # the collator takes what it needs, and the ids name the questions of a failed step

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        rows, args = self.train_dataset if train_dataset is None else train_dataset, self.args
        if args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(rows)
        total = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
        return LengthSampler(column(rows, "length"), total, args.seed if args.data_seed is None else args.data_seed)

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Any:
        fresh, rate = self.optimizer is None, getattr(self.args, "head_learning_rate", None)
        try:
            optimizer = super().create_optimizer(*args, **kwargs)
        except (ImportError, ValueError) as error:
            raise InputError(f"Cannot build the optimiser; check --optim and --learning_rate. {error}") from error
        if fresh and rate is not None:
            pretrained = {id(weight) for weight in self.model.encoder.parameters()}
            for group in list(optimizer.param_groups):
                new = [weight for weight in group["params"] if id(weight) not in pretrained]
                group["params"] = [weight for weight in group["params"] if id(weight) in pretrained]
                optimizer.add_param_group({**group, "params": new, "lr": rate})
        return optimizer

    def compute_loss(self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, **kwargs: Any) -> Any:
        ids = inputs.pop("ids", [])
        loss, outputs = super().compute_loss(model, inputs, return_outputs=True, **kwargs)
        if model.training:
            self._loss_watch.record(ids, outputs.log_likelihood)
        return (loss, outputs) if return_outputs else loss

    def _run_epoch(self, model: Any, epoch: int, train_dataloader: Any, **kwargs: Any) -> None:
        # With several processes, the loader that skips a resumed epoch's batches does not pass the epoch on.
        if hasattr(train_dataloader, "set_epoch"):
            train_dataloader.set_epoch(epoch)
        # Resumed from its very last checkpoint, Trainer would take one more step before it noticed.
        if self.state.global_step < self.state.max_steps:
            super()._run_epoch(model, epoch, train_dataloader, **kwargs)

    def _determine_best_metric(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super()._determine_best_metric(*args, **kwargs)
        except KeyError as error:  # its message lists the metrics that there are
            raise InputError(error.args[0]) from error

    def _save_rng_state(self, output_dir: str) -> None:
        """These are the last files that each process adds to a checkpoint."""
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()
        if self.args.should_save:
            list_contents(Path(output_dir))

    def evaluate(self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval") -> Any:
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
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _evaluate_set(self, source: Any, prefix: str) -> tuple[Evaluated, dict[str, float]]:
        examples = with_unique_ids(as_examples(source))
        predictions, metrics = self._answer(examples, prefix)
        return Evaluated(examples, predictions), metrics

    def _evaluate_sets(self, sources: dict[str, Any], prefix: str) -> dict[str, float]:
        metrics: dict[str, float] = {}
        self.evaluated_sets: dict[str, Evaluated] = {}
        for name, source in sources.items():
            self.evaluated_sets[name], own = self._evaluate_set(source, f"{prefix}_{name}")
            metrics |= own
        for key, combine in _OVER_SETS.items():
            values = [metrics[f"{prefix}_{name}_{key}"] for name in sources if f"{prefix}_{name}_{key}" in metrics]
            if values:
                metrics[f"{prefix}_{key}"] = combine(values)
        sets = self.evaluated_sets.values()
        examples = with_unique_ids([example for each in sets for example in each.examples])
        answers = [item for each in sets for item in each.predictions.values()]
        self.evaluated = Evaluated(examples, dict(zip((example.id for example in examples), answers, strict=True)))
        return metrics

    def predict(self, test_dataset: Any, ignore_keys: Any = None, metric_key_prefix: str = "test") -> PredictionOutput:
        """`predictions` maps each id to the dictionary that `model.predict` gives."""
        predictions, metrics = self._answer(
            with_unique_ids(as_examples(test_dataset, labelled=False)), metric_key_prefix
        )
        self.control = self.callback_handler.on_predict(self.args, self.state, self.control, metrics)
        return PredictionOutput(predictions=predictions, label_ids=None, metrics=metrics)

    def _answer(self, examples: Sequence[Example], prefix: str) -> tuple[dict[str, Any], dict[str, float]]:
        """Each process answers its own share, so no question is padded in or counted twice."""
        started, args, model = time.time(), self.args, self.accelerator.unwrap_model(self.model)
        start, stop = (len(examples) * (args.process_index + n) // args.world_size for n in (0, 1))
        share = examples[start:stop]
        answered = answer(
            model,
            model.processor,
            [example.question for example in share],
            [example.context for example in share],
            heads=model.config.heads,
            batch_size=args.per_device_eval_batch_size,
            golds=[example.answers[0] if example.answers else None for example in share],
            progress=not args.disable_tqdm and self.is_world_process_zero(),
        )
        answered = gather_object(answered)
        predictions = {example.id: item.predictions[0] for example, item in zip(examples, answered, strict=True)}
        metrics = summarise(examples, predictions) if any(example.answers for example in examples) else {}
        if losses := [item.loss for item in answered if item.loss is not None]:
            metrics["loss"] = sum(losses) / len(losses)
        named = {f"{prefix}_{name}": value for name, value in metrics.items()}
        return predictions, named | speed_metrics(prefix, started, num_samples=len(examples))


def _collate_with_ids(collate: Callable, rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return collate(rows) | {"ids": [row["id"] for row in rows]}


def _check(args: Any) -> None:
    for name in ("per_device_train_batch_size", "per_device_eval_batch_size", "gradient_accumulation_steps"):
        if getattr(args, name) < 1:
            raise InputError(f"--{name} must be at least 1, not {getattr(args, name)}.")
    if args.should_save:
        check_output(Path(args.output_dir) / "config.json")


def _choose_precision(args: Any, config: Any) -> None:
    if args.mixed_precision != "no":
        return
    precision = fastest_precision(args.device, config) if config.precision == "auto" else config.precision
    args.bf16, args.fp16 = precision == "bfloat16", precision == "float16"
    args.mixed_precision = "bf16" if args.bf16 else "fp16" if args.fp16 else "no"
