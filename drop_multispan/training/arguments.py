"""The settings of a run, from a recipe and flags."""

import argparse
import copy
import dataclasses
import difflib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

import torch
from transformers import HfArgumentParser, TrainingArguments

from ..data.answer_cleaning.entities import DEFAULT_NER_MODEL
from ..files.options import ReadOptions
from ..generator.mixture import parse_domains
from ..metric import METRICS
from ..model.config.configuration_drop import OPTIONS
from ..model.config.errors import InputError
from ..ready import READY, is_ready
from .checks import refuse_sharding
from .recipes import built_in, load_recipe
from .sources import Source, refuse_repeats

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FINE_TUNING_RECIPE = "fine-tune"
CHECKPOINTS_AT_ONCE = 2
# Options that have no flag, though a stored recipe or config may hold them.
STORED_ONLY_OPTIONS = ("operation_cues",)

T = TypeVar("T")


def _flag(default: Any, help: str, **parsing: Any) -> Any:
    """A field that is also a flag. `parsing` goes to argparse's `add_argument`."""
    return field(default=default, metadata={"help": help, **parsing})


def _files(help: str) -> list[str]:
    return field(default_factory=list, metadata={"help": help})


@dataclass
class ModelArguments:
    model_name_or_path: str = _flag(DEFAULT_ENCODER, "An encoder or a trained model. With data and no recipe: ready.")
    model_revision: str | None = _flag(None, "Its branch, tag or commit on the Hub.")
    teacher_name_or_path: str | None = _flag(None, "The trained model to distil from. Default: the starting one.")
    cache_dir: str | None = _flag(None, "Where to keep downloaded models.")
    token: str | None = _flag(None, "A Hub token, for a private model.")

    @property
    def hub(self) -> dict[str, Any]:
        given = {"revision": self.model_revision, "cache_dir": self.cache_dir, "token": self.token}
        return {name: value for name, value in given.items() if value is not None}


@dataclass
class DataArguments:
    dataset_name: str | None = _flag(None, "A Hub dataset with train and validation splits, such as EleutherAI/drop.")
    dataset_config_name: str | None = _flag(None, "That dataset's configuration.")
    train_file: list[str] = _files(  # noqa: RUF009
        "Files of training questions, each as PATH or PATH:WEIGHT. The weight is how many times each question is seen "
        "in an epoch; a fraction takes a sample. With no data at all, questions are generated."
    )
    validation_file: list[str] = _files("Files to score, each by itself.")  # noqa: RUF009
    test_file: str | None = _flag(None, "Questions to answer; they need no gold answers.")
    preprocessed_dir: str | None = _flag(None, "Training questions, as `preprocess` saved them.")
    validation_share: float | None = _flag(None, "Hold out this share of each training file, by passage.")
    max_train_samples: int | None = _flag(None, "Train on the first so many questions of each file.")
    max_eval_samples: int | None = _flag(None, "Score the first so many questions of each file.")
    max_predict_samples: int | None = _flag(None, "Answer the first so many test questions.")
    generated_questions: int = _flag(4000, "How many training questions to generate when no data is named.")
    pretrain_questions: int = _flag(0, "First train on this many generated questions, once each.")
    mix_questions: int = _flag(0, "Mix this many generated questions into the training questions.")
    domains: list[str] | None = _flag(  # noqa: RUF009
        None, "The subjects of invented passages, each as NAME or MODULE:FUNCTION, with =WEIGHT unless that is 1."
    )
    wrong_passage_share: float = _flag(0.0, "Add this share of questions with a wrong passage, as having no answer.")
    ner_cleaning: bool = _flag(False, "Remove spans of the wrong kind from the training questions' list answers.")
    ner_model: str = _flag(DEFAULT_NER_MODEL, "The token-classification model that finds names for it.")
    ner_rules: str | None = _flag(None, "A YAML file of rules for it, tried before the built-in ones.")
    preprocessing_num_workers: int | None = _flag(None, "Processes for preprocessing.")
    overwrite_cache: bool = _flag(False, "Preprocess again even if the result is cached.")

    def __post_init__(self) -> None:
        refuse_repeats([source.path for source in self.train_sources], "--train_file")
        refuse_repeats(self.validation_file, "--validation_file")
        if self.train_file and self.preprocessed_dir:
            raise InputError("Give --train_file or --preprocessed_dir, not both.")
        if self.ner_rules and not self.ner_cleaning:
            raise InputError("--ner_rules has no effect without --ner_cleaning.")
        if self.validation_file and self.validation_share:
            raise InputError("Give --validation_file or --validation_share, not both.")
        for name in ("pretrain_questions", "mix_questions", "wrong_passage_share"):
            if getattr(self, name) < 0:
                raise InputError(f"--{name} cannot be negative.")
        for name in ("max_train_samples", "max_eval_samples", "max_predict_samples", "generated_questions"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InputError(f"--{name} must be at least 1, not {getattr(self, name)}.")

    @property
    def is_generated(self) -> bool:
        """Whether no data is named, so that all questions are generated."""
        return not (self.files or self.dataset_name or self.preprocessed_dir)

    @property
    def train_sources(self) -> list[Source]:
        return [Source.parse(text) for text in self.train_file]

    @property
    def files(self) -> list[str]:
        """Every file that the run reads questions from."""
        paths = [source.path for source in self.train_sources] + self.validation_file
        return [*paths, self.test_file] if self.test_file else paths


@dataclass
class DropTrainingArguments(TrainingArguments):
    """`TrainingArguments` with defaults that suit this model, and a few more."""

    mix_share: float = _flag(0.0, "Mix in so many questions for each of yours. From the ready model: 0.5.")
    written_share: float = _flag(0.0, "The share of those that are written, not generated. From the ready model: 0.7.")
    fit_scores: bool = _flag(False, "At the end, fit `score` to the chance of being right. From the ready model: true.")
    head_learning_rate: float | None = _flag(None, "The learning rate of all but the encoder. Default: the same.")
    pretrain_learning_rate: float | None = _flag(None, "The encoder's for --pretrain_questions. Default: the same.")
    lora_rank: int | None = _flag(None, "Train an update of this rank to the encoder's linear layers; save it merged.")
    lora_alpha: float | None = _flag(None, "That update is scaled by alpha / rank. Default: twice the rank.")
    lora_int8: bool = _flag(False, "Multiply by the layers under that update in 8-bit integers, on a CPU in float32.")
    freeze_embeddings: bool = _flag(False, "Leave the encoder's word embeddings as they are.")
    distillation_weight: float = _flag(0.0, "The weight in the loss of how far the model is from its teacher.")
    questions_per_passage: int | None = _flag(None, "Questions of a passage kept together. Default: 8 if layers share.")
    metric: str | None = _flag(None, f"{', '.join(METRICS)}. Default: DROP's or TAT-QA's own, else strict.")
    overwrite_output_dir: bool = _flag(False, "Start afresh, replacing the model or the run in output_dir.")
    keep_checkpoints: bool = _flag(True, "Keep them once the model is saved. From the ready model: false.")
    license: str | None = _flag(None, "The model's licence on the Hub. Default: the starting model's, or apache-2.0.")

    per_device_train_batch_size: int = _flag(12, "Questions in a batch, on each device.")
    per_device_eval_batch_size: int = _flag(256, "The most questions in a batch; a token budget also limits it.")
    train_sampling_strategy: str = _flag("group_by_length", "group_by_length, random or sequential.")
    warmup_steps: float = _flag(0.1, "Steps of warm-up; below 1, a share of all steps.")
    weight_decay: float = _flag(0.01, "AdamW's weight decay.")
    logging_steps: float = _flag(50, "Steps between log entries; below 1, a share of all steps.")
    save_total_limit: int | None = _flag(CHECKPOINTS_AT_ONCE, "Checkpoints to keep.")

    def __new__(cls, *args: object, **kwargs: object) -> "DropTrainingArguments":
        """Note what was given, which `for_fine_tuning` leaves alone even where it equals the default."""
        self = super().__new__(cls)
        self._given = {option.name for option in dataclasses.fields(cls)[: len(args)]} | set(kwargs)
        return self

    def for_fine_tuning(self, may_add_adapter: bool = True) -> "DropTrainingArguments":
        """These arguments, or a copy with the recipe `fine-tune`'s values for what was neither given nor changed."""
        recipe = load_recipe(FINE_TUNING_RECIPE)
        if not may_add_adapter:
            del recipe["lora_rank"]
        unchanged = {option.name for option in dataclasses.fields(self) if getattr(self, option.name) == option.default}
        left_open = (recipe.keys() & unchanged) - self._given
        tuned = copy.copy(self) if left_open else self
        for name in left_open:
            setattr(tuned, name, recipe[name])
        return tuned

    @property
    def removes_checkpoints(self) -> bool:
        """Whoever sets a number of checkpoints to keep wants them."""
        return not self.keep_checkpoints and self.save_total_limit == CHECKPOINTS_AT_ONCE

    def __post_init__(self) -> None:
        refuse_sharding(self)  # before transformers asks for DeepSpeed to be installed
        if self.metric is not None and self.metric not in METRICS:
            raise InputError(f"--metric is one of {', '.join(METRICS)}, not {self.metric!r}.")
        if self.lora_rank is not None and self.lora_rank < 0:
            raise InputError(f"--lora_rank must be at least 1, or 0 to train the whole encoder, not {self.lora_rank}.")
        if self.lora_alpha is not None and not (self.lora_rank and self.lora_alpha > 0):
            raise InputError("--lora_alpha must be above 0, and needs --lora_rank.")
        for name in ("distillation_weight", "mix_share"):
            if getattr(self, name) < 0:
                raise InputError(f"--{name} cannot be negative.")
        if not 0 <= self.written_share <= 1:
            raise InputError(f"--written_share lies from 0 to 1, not {self.written_share}.")
        if self.questions_per_passage is not None and self.questions_per_passage < 1:
            raise InputError(f"--questions_per_passage must be at least 1, not {self.questions_per_passage}.")
        if self.load_best_model_at_end and self.metric_for_best_model is None:  # type: ignore[has-type]
            self.metric_for_best_model = "f1"
        super().__post_init__()


# A flag for each option of the config. None leaves the option as the checkpoint or the default has it.
_READ_OPTIONS = {option.name for option in dataclasses.fields(ReadOptions)}
ModelOptions: Any = dataclasses.make_dataclass(
    "ModelOptions",
    [
        (name, option.type, _flag(None, f"{option.metadata['help']} {', '.join(option.metadata['choices'])}"))
        for name, option in OPTIONS.items()
        if name not in (*_READ_OPTIONS, *STORED_ONLY_OPTIONS)
    ],
)


@dataclass
class Settings:
    """`options` holds the options of `DropConfig` that were given."""

    model: ModelArguments
    options: dict[str, Any]
    data: DataArguments
    reading: ReadOptions
    training: DropTrainingArguments

    def __post_init__(self) -> None:
        data = self.data
        generates = data.is_generated or data.pretrain_questions or data.mix_questions or self.training.mix_share
        if parse_domains(data.domains) and not generates:
            raise InputError("--domains has no effect without --pretrain_questions or --mix_questions.")

    def questions_to_mix(self, own_questions: int) -> int:
        """How many mixed-in questions go with so many of the run's own."""
        if self.data.mix_questions or self.data.is_generated:
            return self.data.mix_questions
        return round(self.training.mix_share * own_questions)

    @property
    def use_cache(self) -> bool:
        """Under --overwrite_cache the main process works again, and the others read what it has cached."""
        return not (self.data.overwrite_cache and self.training.process_index == 0)


class Parser(HfArgumentParser):
    """Raises `InputError` in place of exiting. `flags` has each argument by its name, for recipes."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.flags: dict[str, argparse.Action] = {}
        super().__init__(*args, **kwargs)

    def add_argument(self, *args: Any, **kwargs: Any) -> argparse.Action:
        action = super().add_argument(*args, **kwargs)
        self.flags.setdefault(action.dest, action)  # --no_x comes after --x, and has the same name
        return action

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")


def parse_arguments(argv: Sequence[str] | None = None, prog: str | None = None) -> Settings:
    """Read `[RECIPE] [flags]`. Flags override the recipe. A run from the ready model has `fine-tune` beneath both.

    That is the run that `ready` names in place of a recipe, and the one that has data but neither recipe nor model.
    """
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(
        (ModelArguments, ModelOptions, DataArguments, ReadOptions, DropTrainingArguments),
        prog=prog,
        usage="%(prog)s [RECIPE] [flags]",
        description=f"Train, evaluate, predict and push. RECIPE is a file, or one of: ready, {', '.join(built_in())}.",
        allow_abbrev=False,
    )
    parser.set_defaults(bf16=None)
    recipes = [argv.pop(0)] if argv and not argv[0].startswith("-") else []
    recipes = [FINE_TUNING_RECIPE if is_ready(name) else name for name in recipes]
    if not recipes and not build(DataArguments, _values(parser, [], argv)).is_generated:
        parser.set_defaults(model_name_or_path=READY)
    values = _values(parser, recipes, argv)
    if is_ready(values["model_name_or_path"]):
        values = _values(parser, [FINE_TUNING_RECIPE, *recipes], argv)
    _settle_steps(values)
    if values["bf16"] is False and not values["fp16"]:
        values["precision"] = values["precision"] or "float32"
    values["bf16"] = bool(values["bf16"])
    if values["bf16"]:
        # Without this, transformers refuses bfloat16 on a machine with no accelerator.
        values["use_cpu"] = values["use_cpu"] or not torch.accelerator.is_available()
    try:
        training = build(DropTrainingArguments, values)
    except (ValueError, TypeError) as error:
        raise InputError(str(error)) from error
    model, data, reading = build(ModelArguments, values), build(DataArguments, values), build(ReadOptions, values)
    return Settings(model, given_options(values), data, reading, training)


def _values(parser: Parser, recipes: Sequence[str], flags: Sequence[str]) -> dict[str, Any]:
    for recipe in recipes:
        apply_recipe(parser, recipe)
    return vars(parser.parse_args(flags))


def apply_recipe(parser: Parser, name: str, only_known: bool = False) -> None:
    """Make a recipe's values the parser's defaults, checked as their flags would be."""
    for key, value in load_recipe(name).items():
        if key in parser.flags:
            try:
                parser.set_defaults(**{key: _as_flag_value(parser.flags[key], value)})
            except (ValueError, argparse.ArgumentTypeError) as error:
                raise InputError(f"The recipe {name} has a bad value for {key}, {value!r}: {error}") from error
        elif key in STORED_ONLY_OPTIONS:
            parser.set_defaults(**{key: value})
        elif not only_known:
            nearest = difflib.get_close_matches(str(key), parser.flags, n=1)
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            raise InputError(f"The recipe {name} has an unknown key, {key}.{hint}")


def _as_flag_value(flag: argparse.Action, value: Any) -> Any:
    """A recipe's value, as its flag would have read it from the command line."""
    convert: Any = flag.type or str
    if value is False and "no" in (flag.choices or ()):
        value = "no"  # YAML reads a bare no as false
    is_number = convert in (int, float)
    if value is None:
        if is_number and flag.default is not None:
            raise ValueError("it must be a number")
        if isinstance(flag.default, list):
            value = []
    elif flag.nargs == "+":
        items = value if isinstance(value, list) else [value]
        value = [convert(str(item)) for item in items]
    elif is_number or not isinstance(value, dict | list):
        value = convert(str(value))
    if flag.choices and value not in flag.choices:
        raise ValueError(f"choose from {', '.join(map(str, flag.choices))}")
    return value


def build(kind: type[T], values: dict[str, Any]) -> T:
    names = [option.name for option in dataclasses.fields(kind) if option.init]  # type: ignore[arg-type]
    return kind(**{name: values[name] for name in names})


def given_options(values: dict[str, Any]) -> dict[str, Any]:
    """A limit that reading shares counts as given only if it was changed, so that a checkpoint keeps its own."""
    return {name: values[name] for name in OPTIONS if values.get(name) not in (None, getattr(ReadOptions, name, None))}


def _settle_steps(values: dict[str, Any]) -> None:
    """With no --do_ flag, do whatever there is data for."""
    if values["do_train"] or values["do_eval"] or values["do_predict"]:
        return
    trains = any(values[name] for name in ("train_file", "preprocessed_dir", "dataset_name"))
    generated = not (trains or values["validation_file"] or values["test_file"])
    values["do_train"] = trains or generated
    values["do_eval"] = generated or any(values[n] for n in ("validation_file", "validation_share", "dataset_name"))
    values["do_predict"] = bool(values["test_file"])
