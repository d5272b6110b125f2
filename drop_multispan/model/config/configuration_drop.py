"""Every option of the model. All are written to config.json, so a change of default cannot alter a saved model."""

import copy
import dataclasses
import json
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from transformers import AutoConfig

from .errors import InputError, check_value
from .library_versions import DataclassConfig, refuse_newer_encoder, release_of
from .version import __version__

FORMAT_VERSION = 3
# The arguments of `from_pretrained` that say where a model's files are.
HUB_ARGUMENTS = ("cache_dir", "force_download", "local_files_only", "proxies", "revision", "subfolder", "token")


# What gives a model of format 1 its own behaviour, where the default is now another.
_FORMAT_1_OPTIONS = {"operation_cues": "veto", "drop_multispan_version": "0.1.0"}
# A window needs this many tokens beyond the overlap: its special tokens, some of the question and some new text.
_LEAST_BEYOND_OVERLAP = 6
_FAMILIES_THAT_SHARE = ("bert", "roberta", "distilbert")


def _option(
    default: Any,
    help: str,
    choices: Sequence[str] = (),
    *,
    least: float | None = None,
    most: float | None = None,
    per_call: bool = False,
    shapes_rows: bool = True,
    fixed: bool = False,
) -> Any:
    """An option, and what it affects.

    `per_call`: one call of `predict` can change it. `shapes_rows`: changing it changes preprocessed rows.
    `fixed`: trained weights depend on it, so it can never change.
    """
    metadata = {"help": help, "choices": tuple(choices), "least": least, "most": most}
    metadata |= {"per_call": per_call, "shapes_rows": shapes_rows, "fixed": fixed}
    return dataclasses.field(default_factory=lambda: copy.copy(default), metadata=metadata)


class DropConfig(DataclassConfig):
    """The encoder's config, as `encoder_config`, and the options below.

    >>> DropConfig(max_count=20).replace(heads=["count"]).max_count
    20
    """

    model_type = "drop_multispan"
    sub_configs: ClassVar = {"encoder_config": AutoConfig}
    keys_to_ignore_at_inference: ClassVar = ["head_outputs", "log_likelihood", "scales", "vectors", "encoded"]

    encoder_config: Any = None
    base_model: str | None = None
    license: str | None = None  # of the weights, by its identifier on the Hub
    format_version: int = FORMAT_VERSION
    drop_multispan_version: str = __version__  # of the code that saved the model
    score_weights: dict[str, dict[str, float]] | None = None  # see `scoring`; training removes them

    heads: list[str] = _option(
        ["passage_span", "question_span", "count", "arithmetic", "multi_span"], "The heads that can answer."
    )
    answer_selection: str = _option(
        "derivation",
        "Answer with the most probable derivation, the best derivation of the most probable head (the paper), "
        "or the answer with the highest total probability over heads and derivations.",
        ["derivation", "head", "total"],
        per_call=True,
        shapes_rows=False,
    )
    min_score: float = _option(
        0.0, "Decline where the best answer's score is below this.", least=0, most=1, per_call=True, shapes_rows=False
    )
    precision: str = _option(
        "auto",
        "The encoder's precision in answering.",
        ["auto", "float32", "bfloat16", "float16"],
        per_call=True,
        shapes_rows=False,
    )

    max_seq_length: int = _option(
        None, "Tokens in a window. Default: 512, or the encoder's limit if lower.", least=8, per_call=True
    )
    doc_stride: int = _option(
        None, "Tokens that two windows share. Default: a quarter, and at most 128.", least=0, per_call=True
    )
    long_passages: str = _option(
        "windows", "What to do with a passage longer than a window.", ["windows", "truncate"], per_call=True
    )
    shared_layers: int = _option(
        0, "The encoder's lower layers that read a passage alone, once for all questions.", least=0, shapes_rows=False
    )
    max_train_windows: int = _option(4, "Windows kept in training, around the evidence.", least=1)
    max_question_length: int = _option(128, "Tokens of a question that are read.", least=1, per_call=True)
    max_passage_chars: int = _option(
        1_000_000, "A longer passage is refused.", least=1, per_call=True, shapes_rows=False
    )
    max_table_cells: int = _option(20_000_000, "A larger table is refused.", least=1, per_call=True, shapes_rows=False)
    max_question_chars: int = _option(
        10_000, "A longer question is refused.", least=1, per_call=True, shapes_rows=False
    )

    clean_text: bool = _option(True, "Decode HTML entities and drop Wikipedia's page references.")
    wide_numerals: bool = _option(True, "Also read ordinals, per-units, fractions and millions as numbers.")
    round_results: bool = _option(True, "Compute in decimals. If false, in binary floats, with their noise.")
    year_ranges: bool = _option(False, "Read the 18 of '1914-18' as 1918.")
    day_first: bool = _option(
        None, "Whether 03/05/2020 is the 3rd of May. Default: as the text's other dates show.", per_call=True
    )
    question_numbers: bool = _option(False, "Let the question's numbers be operands.")
    magnitudes: bool = _option(False, "Let an operation also take a negative number without its sign.")
    max_operands: int = _option(
        128, "Operands kept for a question: those nearest to its words.", least=2, per_call=True
    )
    max_derivations: int = _option(256, "Derivations kept for a question and head.", least=1)

    max_answer_length: int = _option(
        50, "Tokens in the answer of a single-span head.", least=1, per_call=True, shapes_rows=False
    )
    align_to_words: bool = _option(
        True, "Single spans start and end at the edges of words.", per_call=True, shapes_rows=False
    )
    max_count: int = _option(9, "The largest count.", least=1)
    count_mentions: bool = _option(False, "Count by marking mentions, which are then the count's evidence.")
    count_items: bool = _option(False, "Count by marks alone, learn them from a label's evidence, show whole items.")
    standard_numbers: list[float] = _option([100, 1], "Operands that every sum can use.", fixed=True)
    max_terms: int = _option(2, "Terms in a sum that training searches for.", least=1)
    operations: list[str] = _option(
        [
            "days_between",
            "months_between",
            "calendar_months_between",
            "years_between",
            "mean",
            "product",
            "ratio",
            "percent_of",
            "percent_change",
        ],
        "The operations of the operation head. The recipe 'reports' lists all that there are.",
    )
    operation_cues: str = _option(
        "feature",
        "Whether the lack of an operation's cue word in a question is a feature to weigh, or rules the operation out.",
        ["feature", "veto"],
    )
    hints: bool = _option(False, "Tell the model which words are shared, and how numbers rank and compare.")
    table_features: bool = _option(
        False, "Tell the model each cell's row and column, which of them the question names, and how cells rank."
    )
    null_score: bool = _option(
        False,
        "Let the no_answer head weigh SQuAD 2's null score, which an encoder that was tuned on it lends.",
        shapes_rows=False,
    )
    scales: bool = _option(False, "Learn an answer's scale. If false, rules alone give it.")

    whole_lists: bool = _option(
        False, "Score a list as a whole, and let the tagger decide between one span and several. No tag option applies."
    )
    split_lists: bool = _option(False, "Learn a labelled span such as 'A, B and C' as the list of its items.")
    tag_scheme: str = _option("BIO", "The tags of the multi-span head.", ["BIO", "IO"], fixed=True)
    tag_loss: str = _option(
        "marginal",
        "Sum over all correct tag sequences, over those that a beam finds where there are too many (the paper), "
        "take the one that marks all mentions, or take the most likely one.",
        ["marginal", "beam", "all", "best"],
    )
    max_tag_sequences: int = _option(1000, "Correct sequences above which the 'beam' loss uses its beam.", least=1)
    tag_decoding: str = _option(
        "viterbi", "How tags are chosen.", ["viterbi", "beam", "greedy", "list"], per_call=True, shapes_rows=False
    )
    tag_lists_only: bool = _option(False, "Train the tagger on lists alone, so that choosing it means a list.")
    beam_size: int = _option(5, "Tag sequences that a beam keeps.", least=1, per_call=True, shapes_rows=False)
    word_pieces: str = _option(
        "first", "Tag a word by its first piece or its pieces' mean, or tag every piece.", ["first", "mean", "all"]
    )

    head_dropout: float = _option(0.1, "Dropout in the heads.", least=0, shapes_rows=False)
    attention_dropout: float = _option(
        None, "Attention dropout. Default: 0 on a CPU, else the encoder's.", least=0, shapes_rows=False
    )
    hidden_dropout: float = _option(
        None, "All other dropout in the encoder. Default: its own.", least=0, shapes_rows=False
    )

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(f"This model has format {self.format_version}; upgrade drop-multispan to load it.")
        if isinstance(self.encoder_config, dict):
            refuse_newer_encoder(self.encoder_config)
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        else:
            # Becoming a sub-config resets the attention of any model that already uses the object.
            self.encoder_config = copy.deepcopy(self.encoder_config or AutoConfig.for_model("bert"))
        self._check_each()
        if self.max_seq_length is None:
            self.max_seq_length = min(512, _position_limit(self.encoder_config) or 512)
        if self.doc_stride is None:
            self.doc_stride = min(128, self.max_seq_length // 4)
        self._check_window()
        self._check_sharing()
        super().__post_init__(**kwargs)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """Reads config.json. An option that an older file lacks takes the value that gives the old behaviour."""
        saved_by = str(config_dict.get("drop_multispan_version", ""))
        if release_of(saved_by) > release_of(__version__):
            warnings.warn(
                f"This model was saved by drop-multispan {saved_by}, and this is {__version__}. "
                "Its answers may differ from those that its authors saw, unless you upgrade.",
                stacklevel=1,
            )
        if config_dict.get("format_version") == 1:
            config_dict = _FORMAT_1_OPTIONS | config_dict
        config_dict = config_dict | {"format_version": max(config_dict.get("format_version", 0), FORMAT_VERSION)}
        if curves := config_dict.pop("score_curves", None):
            config_dict["score_weights"] = _as_score_weights(curves)
        return super().from_dict(config_dict, **kwargs)

    @classmethod
    def from_json_file(cls, json_file: Any) -> Any:
        return cls.from_dict(json.loads(Path(json_file).read_bytes()))

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoConfig") -> None:
        """Does nothing: saving a model always writes its code, which transformers' own copier would get wrong."""

    @property
    def queries_sheets(self) -> bool:
        """Whether a long table is queried, and the model reads only a summary of it."""
        return "query" in self.heads

    def replace(self, **options: Any) -> "DropConfig":
        """A copy with some options changed. An option given as None stays as it is."""
        options = {name: value for name, value in options.items() if value is not None}
        if unknown := sorted(options.keys() - OPTIONS.keys()):
            raise InputError(f"Unknown option {', '.join(unknown)}. The options are {', '.join(OPTIONS)}.")
        changed = copy.copy(self)
        changed.__dict__.update(options)
        changed._check_each()
        if "doc_stride" not in options and changed.max_seq_length < self.max_seq_length:
            changed.doc_stride = min(self.doc_stride, changed.max_seq_length // 4)
        changed._check_window()
        changed._check_sharing()
        return changed

    def _check_each(self) -> None:
        for name, option in OPTIONS.items():
            value, rules = getattr(self, name), option.metadata
            may_be_unset = name == "day_first" or rules["least"] is not None
            if value is not None or not may_be_unset:
                check_value(name, value, option.type, rules["choices"], rules["least"], rules["most"])
            if name.endswith("dropout") and value is not None and value >= 1:
                raise InputError(f"{name} must be below 1, not {value!r}.")
        numbers = self.standard_numbers
        if not isinstance(numbers, list) or not all(isinstance(n, int | float) and math.isfinite(n) for n in numbers):
            raise InputError(f"standard_numbers must be a list of numbers, not {numbers!r}.")

    def _check_sharing(self) -> None:
        if not self.shared_layers:
            return
        family = self.encoder_config.model_type
        if family not in _FAMILIES_THAT_SHARE:
            raise InputError(f"shared_layers needs a BERT, RoBERTa or DistilBERT encoder, and this one is {family}.")
        if self.shared_layers >= (layers := self.encoder_config.num_hidden_layers):
            raise InputError(
                f"shared_layers must be below the encoder's {layers} layers: one has to read the question and the "
                "passage together."
            )

    def _check_window(self) -> None:
        if self.tag_decoding == "list" and self.tag_scheme != "BIO":
            raise InputError("tag_decoding 'list' needs the BIO tag_scheme.")
        limit = _position_limit(self.encoder_config)
        if limit is not None and self.max_seq_length > limit:
            raise InputError(
                f"max_seq_length is {self.max_seq_length}, but this encoder has positions for {limit} tokens. "
                f"Use at most {limit}: longer passages are read in overlapping windows."
            )
        if self.doc_stride > self.max_seq_length - _LEAST_BEYOND_OVERLAP:
            raise InputError(
                f"doc_stride ({self.doc_stride}) is the overlap between windows, and must be smaller than "
                f"max_seq_length ({self.max_seq_length}) by enough to leave room for the question."
            )


OPTIONS = {option.name: option for option in dataclasses.fields(DropConfig) if "least" in option.metadata}


def _as_score_weights(curves: dict[str, list[float]]) -> dict[str, dict[str, float]]:
    """Format 2 has a slope and an intercept for each head, and keeps the model's own chance of an answer."""
    right = {"odds": 1.0}
    for head, (slope, intercept) in curves.items():
        right |= {f"odds:{head}": slope - 1, f"bias:{head}": intercept}
    return {"answerable": {"odds_of_an_answer": 1.0}, "right": right}


# These number their positions from the padding id plus one.
_OFFSET_POSITIONS = {"roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer", "data2vec-text"}


def _position_limit(encoder: Any) -> int | None:
    """The longest input that the encoder takes; None if its positions are purely relative."""
    if getattr(encoder, "relative_attention", False) and not getattr(encoder, "position_biased_input", True):
        return None
    positions = getattr(encoder, "max_position_embeddings", None)
    if positions is None or positions < 0:
        return None
    return int(positions - 2 if encoder.model_type in _OFFSET_POSITIONS else positions)
