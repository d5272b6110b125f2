"""A Trainer that takes raw questions, and evaluates by answering them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from datasets import Dataset, concatenate_datasets
from torch.optim import Optimizer
from torch.utils.data import DataLoader, Sampler
from transformers import TrainingArguments, set_seed
from transformers.trainer_utils import TrainOutput

from ..cpu.low_rank import faster_adapters
from ..data.preprocessing.deriving import Questions, as_examples, column, preprocess
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..model.network.encoder import refresh_dropout
from ..model.processing_drop import DropProcessor
from ..ready import is_ready
from .adapters import UNMERGED_NAME, is_adapted, load_unmerged, partly_frozen, refuse_foreign_adapters
from .arguments import FINE_TUNING_RECIPE, DropTrainingArguments
from .card_facts import unnamed_data
from .checks import check_arguments, check_parts, refuse_stream
from .cpu_kernels import cpu_kernels
from .distilling import check_teacher, distillation_loss, teachers_batch
from .evaluating import EvaluatingTrainer
from .loss_watch import LossWatch
from .output_folder import explaining_full_disk
from .overrides import needed_by_model, overriding
from .publishing import PublishingTrainer
from .recipes import load_recipe
from .refitting import refit_scores
from .replay import Replay
from .resuming import list_contents
from .sampling import QUESTIONS_PER_SHARED_PASSAGE, LengthSampler, PassageSampler, passages_of, total_batch_size

# Under these flags, which answering honours by autocast, Trainer would leave the model on the CPU.
_PLACING_THE_MODEL = {"bf16_full_eval": False, "fp16_full_eval": False}


class DropTrainer(EvaluatingTrainer, PublishingTrainer):
    """Datasets are lists of `Example`, or anything that `read_examples` takes; `train_dataset` may be preprocessed.

    For the ready model, the recipe `fine-tune` has the defaults of `args`, as it does on the command line. Raw
    questions are joined by `args.mix_share` replayed ones for each.

    Unless `args` asks for bf16 or fp16, training runs in the precision that the model's config chooses. `args` is left
    as it was given. On a CPU, an unset `attention_dropout` becomes 0. `teacher` is the model that `distillation_weight`
    draws this one towards.

        trainer = DropTrainer(model, DropTrainingArguments("outputs/mine"), "train.csv", "dev.csv")
        trainer.train()
        trainer.evaluate()  # {"eval_exact_match": ..., "eval_f1": ..., "eval_loss": ..., ...}
    """

    def __init__(
        self,
        model: DropModel | None = None,
        args: TrainingArguments | None = None,
        train_dataset: Questions | None = None,
        eval_dataset: Questions | dict[str, Questions] | None = None,
        **kwargs: Any,
    ) -> None:
        args = args or DropTrainingArguments()
        check_arguments(args)
        check_parts(args, kwargs)
        self._while_training: ExitStack | None = None
        self.teacher: DropModel | None = kwargs.pop("teacher", None)
        self.model_init = model_init = kwargs.pop("model_init", None)
        if (model is None) == (model_init is None):
            raise InputError("DropTrainer takes either model or model_init.")
        if model is None:  # it is needed before Trainer would make it: its config chooses the precision
            set_seed(args.seed)
            model = self.call_model_init()
        refuse_foreign_adapters(model)
        if is_ready(model.config.name_or_path) and isinstance(args, DropTrainingArguments):
            args = args.for_fine_tuning(may_add_adapter=not any(kwargs.get("optimizers", ())))
        check_teacher(model, self.teacher, args, kwargs)

        self._questions = None if _is_preprocessed(train_dataset) else train_dataset
        if self._questions is not None:
            train_dataset = self._preprocess(self._questions, model, args)
        self._given_parts = {name for name, part in kwargs.items() if part is not None}
        kwargs |= self._parts_from(model)
        self._changes = needed_by_model(args, model.config)
        with overriding(args, self._changes | _PLACING_THE_MODEL):
            super().__init__(model, args, train_dataset=train_dataset, eval_dataset=eval_dataset, **kwargs)
        self.model_init = model_init
        self._loss_watch = LossWatch()
        self.add_callback(self._loss_watch)

    def _preprocess(self, questions: Questions, model: DropModel, args: TrainingArguments) -> Dataset:
        """The rows of the questions, and of those that are mixed in."""
        refuse_stream(questions)
        own = as_examples(questions)
        replay = Replay(round(_setting("mix_share", args, model) * len(own)), _setting("written_share", args, model))
        with explaining_full_disk(), args.main_process_first(local=False, desc="preprocessing"):
            rows = preprocess(own, model.processor)
            if not replay.questions:
                return rows
            self.provenance = self.provenance or unnamed_data(len(rows), replay)
            replayed = replay.examples(own, args.seed, model.config)
            return concatenate_datasets([rows, preprocess(replayed, model.processor)])

    def _parts_from(self, model: DropModel) -> dict[str, Any]:
        """The Trainer's parts that follow the model, but for those that the caller gave."""
        collate = partial(_collate_with_ids, model.processor, self.teacher and self.teacher.processor)
        parts = {"processing_class": model.processor, "data_collator": collate}
        return {name: part for name, part in parts.items() if name not in self._given_parts}

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        """As `Trainer.train`. However it ends, the model has stock layers again, with the update of `lora_rank`."""
        with explaining_full_disk(), overriding(self.args, self._changes), ExitStack() as undo:
            self._while_training = undo
            undo.callback(setattr, self, "_while_training", None)
            if self.model_init is None:
                undo.enter_context(self._set_up(self._model))
            output = super().train(*args, **kwargs)
        if _setting("fit_scores", self.args, self._model):
            sets = self.eval_dataset.values() if isinstance(self.eval_dataset, dict) else [self.eval_dataset]
            validation = [questions for questions in sets if questions is not None]
            refit_scores(self._model, validation, progress=not self.args.disable_tqdm and self.is_world_process_zero())
        return output

    def call_model_init(self, trial: object = None) -> DropModel:
        """Each training starts with a new model, whose options may call for other rows."""
        model = super().call_model_init(trial)
        if self._while_training is not None:
            if self._questions is not None:
                self.train_dataset = self._preprocess(self._questions, model, self.args)
            for name, part in self._parts_from(model).items():
                setattr(self, name, part)
            self._while_training.enter_context(self._set_up(model))
        return model

    @contextmanager
    def _set_up(self, model: DropModel) -> Iterator[None]:
        on_cpu = self.args.device.type == "cpu"
        if on_cpu and model.config.attention_dropout is None:
            model.config.attention_dropout = 0.0  # it needs a random number for every pair of tokens
            refresh_dropout(model.encoder.get_base_model() if is_adapted(model) else model.encoder, model.config)
        if getattr(self.args, "lora_rank", None) and not is_adapted(model):
            # After an earlier training, these would still hold the adapter that was then merged.
            self.optimizer, self.model_wrapped = None, self.model
        teaching = cpu_kernels(self.teacher.to(self.args.device)) if self.teacher else nullcontext()
        in_int8 = getattr(self.args, "lora_int8", False) and on_cpu and self.accelerator.mixed_precision == "no"
        adapters = faster_adapters(model, in_int8)
        with partly_frozen(model, self.args), cpu_kernels(model, self.args.device), adapters, teaching:
            yield

    def get_train_dataloader(self) -> DataLoader:
        with overriding(self.args, self._changes):
            return super().get_train_dataloader()

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Optimizer:
        is_fresh = self.optimizer is None
        try:
            optimizer = super().create_optimizer(*args, **kwargs)
        except (ImportError, ValueError) as error:
            raise InputError(f"Cannot build the optimiser; check --optim and --learning_rate. {error}") from error
        head_rate = getattr(self.args, "head_learning_rate", None)
        if is_fresh and head_rate is not None:
            pretrained = {id(weight) for weight in self.model.encoder.parameters()}
            for group in list(optimizer.param_groups):
                new = [weight for weight in group["params"] if id(weight) not in pretrained]
                group["params"] = [weight for weight in group["params"] if id(weight) in pretrained]
                optimizer.add_param_group({**group, "params": new, "lr": head_rate})
        return optimizer

    def compute_loss(
        self, model: DropModel, inputs: dict[str, Any], return_outputs: bool = False, **kwargs: Any
    ) -> Any:
        ids, taught = inputs.pop("ids", []), inputs.pop("teacher", None)
        if taught:
            inputs["output_vectors"] = True
        loss, outputs = super().compute_loss(model, inputs, return_outputs=True, **kwargs)
        if taught and self.teacher:
            loss = loss + self.args.distillation_weight * distillation_loss(self.teacher, taught, outputs)
        if model.training:
            self._loss_watch.record(ids, outputs.log_likelihood)
        return (loss, outputs) if return_outputs else loss

    # The methods below are private in Trainer. `checks.PRIVATE_HOOKS` lists them.

    def _get_train_sampler(self, train_dataset: Dataset | None = None) -> Sampler[int] | None:
        args = self.args
        rows = self.train_dataset if train_dataset is None else train_dataset
        if args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(rows)
        seed = args.seed if args.data_seed is None else args.data_seed
        usual = QUESTIONS_PER_SHARED_PASSAGE if self._model.config.shared_layers else 1
        if (together := getattr(args, "questions_per_passage", None) or usual) > 1:
            return PassageSampler(passages_of(rows), column(rows, "length"), together, total_batch_size(args), seed)
        return LengthSampler(column(rows, "length"), total_batch_size(args), seed)

    def _run_epoch(self, model: DropModel, epoch: int, train_dataloader: DataLoader, **kwargs: Any) -> None:
        # With several processes, the loader that skips a resumed epoch's batches does not pass the epoch on.
        if hasattr(train_dataloader, "set_epoch"):
            train_dataloader.set_epoch(epoch)
        # Resumed from its very last checkpoint, Trainer would take one more step before it noticed.
        if self.state.global_step < self.state.max_steps:
            super()._run_epoch(model, epoch, train_dataloader, **kwargs)

    def _save_rng_state(self, output_dir: str) -> None:
        """These are the last files that each process adds. `on_save` comes only after older checkpoints are gone."""
        super()._save_rng_state(output_dir)
        self.accelerator.wait_for_everyone()
        if self.args.should_save:
            list_contents(Path(output_dir))

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: DropModel | None = None) -> None:
        if is_adapted(self._model):
            load_unmerged(self._model, resume_from_checkpoint)
        elif Path(resume_from_checkpoint, UNMERGED_NAME).exists():
            raise InputError(f"{resume_from_checkpoint} was trained with an adapter: give the same --lora_rank.")
        else:
            super()._load_from_checkpoint(resume_from_checkpoint, model)

    def _load_best_model(self) -> None:
        if is_adapted(self._model):
            load_unmerged(self._model, self.state.best_model_checkpoint)
        else:
            super()._load_best_model()


def _setting(name: str, args: TrainingArguments, model: DropModel) -> Any:
    """Stock arguments lack our fields, which then take the ready model's default, or are off."""
    usual = load_recipe(FINE_TUNING_RECIPE) if is_ready(model.config.name_or_path) else {}
    return getattr(args, name, usual.get(name, 0))


def _is_preprocessed(dataset: Questions | None) -> bool:
    return "input_ids" in (getattr(dataset, "column_names", None) or ())


def _collate_with_ids(
    processor: DropProcessor, teachers_processor: DropProcessor | None, rows: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    batch = processor.collate(rows) | {"ids": [row["id"] for row in rows]}
    return batch if teachers_processor is None else batch | {"teacher": teachers_batch(teachers_processor, rows)}
