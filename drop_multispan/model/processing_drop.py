"""The processor: from text, and gold answers if there are any, to what the model takes."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .config.configuration_drop import HUB_ARGUMENTS, DropConfig
from .config.errors import InputError
from .config.library_versions import TokenizerProcessor
from .heads.head import Lists
from .heads.head_table import head_classes
from .heads.scale import ScalePredictor
from .hints.hint_kinds import hint_kinds
from .loading import load_saved_tokenizer
from .network.devices import Batch
from .query.long_tables import passages_to_read
from .saving.folder_files import AUTO_MAP, write_requirements
from .saving.remote_code import write_code
from .saving.staging import staged_into
from .saving.tokenizer_files import write_tokenizer
from .text.cleaning import clean, clean_passage
from .text.collation import lay_out, pad_lists, passage_room
from .text.gold import Gold, Label
from .text.pair import Pair
from .text.passage import Passage, is_one_question, paired
from .text.tokenized_text import Text
from .text.tokenizing import PairTokenizer
from .text.windows import excerpt, place_windows

PROCESSOR_NAME = "processor_config.json"
_LAST_WORDS = 5


class DropProcessor(TokenizerProcessor):
    """A fast tokenizer with a model's config. Call it for a batch; `collate` is the collator for preprocessed rows."""

    def __init__(self, tokenizer: Any, config: DropConfig) -> None:
        self.pair_tokenizer = PairTokenizer(tokenizer)
        self.config = config
        self._heads = head_classes(config)
        super().__init__(tokenizer)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> "DropProcessor":
        hub = {name: kwargs[name] for name in HUB_ARGUMENTS if kwargs.get(name) is not None}
        config = kwargs.get("config") or DropConfig.from_pretrained(pretrained_model_name_or_path, **hub)
        return cls(load_saved_tokenizer(pretrained_model_name_or_path, config, hub), config)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoProcessor") -> None:
        """Does nothing: saving always writes the code, which transformers' own copier would get wrong."""

    def save_pretrained(self, save_directory: Any, push_to_hub: bool = False, **kwargs: Any) -> Any:
        folder = Path(save_directory)
        with staged_into(folder) as staging:
            # The options live in config.json alone. Beside weights, that file is the model's to write.
            if not any(folder.glob("*.safetensors")):
                self.config.save_pretrained(staging)
            self.write_files(staging)
        if push_to_hub:
            self.push_to_hub(kwargs.pop("repo_id", folder.absolute().name), **kwargs)
        return [str(folder / PROCESSOR_NAME)]

    def write_files(self, folder: Path) -> None:
        """All that goes beside the config and the weights. The stock Trainer's pushes get their code from here."""
        write_tokenizer(self.tokenizer, folder, **self.to_dict())
        self.to_json_file(folder / PROCESSOR_NAME)
        write_code(folder)
        write_requirements(folder)

    def to_dict(self, **ignored: Any) -> dict[str, Any]:
        return {"processor_class": type(self).__name__, "auto_map": {"AutoProcessor": AUTO_MAP["AutoProcessor"]}}

    def __call__(
        self,
        question: str | Sequence[str],
        context: str | Sequence[str] | None = None,
        answers: Sequence[Any] | None = None,
        return_tensors: str = "pt",
        *,
        table: Any = None,
    ) -> Batch:
        """A batch for `model(**batch.to(device))`. With `answers`, a string or list for each question, it has labels.

        >>> batch = processor(["Who won?", "By how much?"], "The Owls won 24-20.", answers=["Owls", "4"])
        >>> sorted(batch)
        ['attention_mask', 'features', 'input_ids', 'labels', 'token_type_ids']
        """
        if return_tensors != "pt":
            raise InputError(f"return_tensors must be 'pt', not {return_tensors!r}.")
        pairs = self.pairs(*paired(question, context, table, self.config))
        if answers is None:
            return self.collate([self.row(pair) for pair in pairs])
        if is_one_question(question, context, table):
            answers = [answers]
        if isinstance(answers, str) or len(answers) != len(pairs):
            raise InputError(f"answers must be a list with one entry for each of the {len(pairs)} questions.")
        golds = [[answer] if isinstance(answer, str) else answer for answer in answers]
        return self.collate([self.training_row(pair, gold) for pair, gold in zip(pairs, golds, strict=True)])

    def collate(self, rows: Sequence[Mapping[str, Any]]) -> Batch:
        """Pad rows into one batch."""
        layout = lay_out(rows, self.pair_tokenizer, self.config)
        batch = pad_lists(rows, {name: self.row_types[name] for name in ("features", "labels") if name in rows[0]})
        for name in layout.keys() - {"input_ids", "attention_mask", "token_type_ids"}:
            batch["features"][name] = layout.pop(name)
        return Batch(layout | batch)

    def with_config(self, config: DropConfig) -> "DropProcessor":
        """This processor under other settings."""
        other = copy.copy(self)
        other.config, other._heads = config, head_classes(config)
        return other

    @property
    def row_types(self) -> dict[str, Any]:
        """The nesting of a training row, with the type of each list's items."""
        inputs: dict[str, Any] = {name: head.INPUTS for name, head in self._heads.items() if head.INPUTS}
        inputs |= dict.fromkeys(hint_kinds(self.config), "int64")
        labels = {name: head.LABELS for name, head in self._heads.items() if head.LABELS}
        if self.config.scales:
            inputs["scale"], labels["scale"] = ScalePredictor.INPUTS, ScalePredictor.LABELS
        return {
            "input_ids": "int32",
            "tables": "int32",  # each one's `TableTokens`
            "features": {"question_length": "int32", **inputs},
            "labels": {"derivable": "int32", **labels},
        }

    def pairs(self, questions: Sequence[str], contexts: Sequence[str | Passage]) -> list[Pair]:
        """Clean and tokenize, each distinct passage once."""
        config = self.config
        asked = self.pair_tokenizer([clean(question, config.clean_text) for question in questions], config)
        room = config.max_seq_length - self.pair_tokenizer.specials
        # Each window must move on by a fair part of its length, however long the question is.
        longest = min(config.max_question_length, max((room - config.doc_stride) * 2 // 3, 1))
        kept = [question.shortened(longest) for question in asked]
        to_read, summaries = passages_to_read(kept, contexts, self.pair_tokenizer, config)
        distinct = list(dict.fromkeys(to_read))
        read = self.pair_tokenizer([clean_passage(passage, config) for passage in distinct], config)
        passages = dict(zip(distinct, read, strict=True))
        pairs = []
        for question, shortened, context, summary in zip(asked, kept, to_read, summaries, strict=True):
            pair = Pair(shortened, passages[context], config, summary)
            if pair.question is not question:
                pair.caps.add("max_question_length")
                pair.notes.append(_read_in_part("question", pair.question))
                warnings.warn(
                    f"A question was shortened to {longest} tokens. To keep more, raise max_question_length "
                    "or max_seq_length.",
                    stacklevel=1,
                )
            if config.long_passages == "truncate":
                pair.passage = pair.passage.shortened(room - len(pair.question))
                if pair.passage is not passages[context]:
                    pair.notes.append(_read_in_part("passage", pair.passage))
            for name, text in (("question", pair.question), ("passage", pair.passage)):
                if not len(text):
                    raise InputError(f"The {name} {text.cleaned.original[:40]!r} has no text that can be read.")
            pairs.append(pair)
        return pairs

    def encoded_size(self, pair: Pair) -> tuple[int, int]:
        """How many windows the pair takes, and how many tokens each has."""
        opening = self.pair_tokenizer.specials + len(pair.question)
        capacity = passage_room(len(pair.question), self.pair_tokenizer, self.config)
        windows = place_windows(len(pair.passage), capacity, self.config.doc_stride, pair.passage.table_tokens)
        return len(windows), opening + max(window.size for window in windows)

    def row(self, pair: Pair) -> dict[str, Any]:
        """The pair as flat lists."""
        inputs: dict[str, Any] = {name: head.inputs(pair) for name, head in self._heads.items() if head.INPUTS}
        inputs |= {name: kind.find(pair) for name, kind in hint_kinds(self.config).items()}
        if self.config.scales:
            inputs["scale"] = ScalePredictor.inputs(pair)
        return {
            "input_ids": pair.ids,
            "tables": [token for table in pair.passage.table_tokens for token in table],
            "features": {"question_length": [len(pair.question)], **inputs},
        }

    def labelled_row(self, pair: Pair, answer: Label | Sequence[str] | None) -> dict[str, Any]:
        """As `row`, with each head's derivations of the answer. A question with no label has none."""
        gold = None if answer is None else self.gold(pair, answer)
        found = {} if gold is None else self.derivations(pair, gold)
        labels: dict[str, Lists] = {}
        for name, head in self._heads.items():
            taught = found.get(name) or (head.lessons(pair, gold) if gold and head.SHARES_WITH in found else {})
            labels[name] = {key: [] for key in head.LABELS} | taught
        if self.config.scales:
            labels["scale"] = ScalePredictor.labels(gold, self._scale_tokens(pair, gold, found))
        derivable = [int(name in found) for name in self._heads]
        return self.row(pair) | {"labels": {"derivable": derivable, **labels}}

    def _scale_tokens(self, pair: Pair, gold: Gold | None, found: Mapping[str, Lists]) -> list[int]:
        if gold is None or gold.scale is None:
            return []
        return [token for name, labels in found.items() for token in self._heads[name].scale_tokens(pair, gold, labels)]

    def training_row(self, pair: Pair, answer: Label | Sequence[str] | None) -> dict[str, Any]:
        """As `labelled_row`, but of at most `max_train_windows` windows, around the evidence."""
        config = self.config
        capacity = config.max_seq_length - self.pair_tokenizer.specials - len(pair.question)
        budget = capacity + (config.max_train_windows - 1) * (capacity - config.doc_stride)
        if len(pair.passage) > budget:
            gold = self.gold(pair, answer or [])
            found = self.derivations(pair, gold)
            needs = [need for name, labels in found.items() for need in self._heads[name].needs(pair, gold, labels)]
            pair.caps.add("max_train_windows")
            whole, pair = pair, Pair(pair.question, excerpt(pair, needs, budget), config, pair.summary)
            pair.caps = whole.caps
        return self.labelled_row(pair, answer)

    def gold(self, pair: Pair, answer: Label | Sequence[str]) -> Gold:
        label = answer if isinstance(answer, Label) else Label(answer)
        return Gold(pair, label, partial=not any(head.ANSWERS_LISTS for head in self._heads.values()))

    def derivations(self, pair: Pair, gold: Gold) -> dict[str, Lists]:
        """The labels of each head that can give the answer. A formula rules out all that do not follow it.

        An answer that was marked in the text is a span, even where a count or a calculation happens to give it too.
        One with a stated query is that query's. From a summary, other heads learn only what a formula vouches for.
        """
        heads = {name: head for name, head in self._heads.items() if gold.formula is None or head.FOLLOWS_FORMULAS}

        def derived(names: list[str]) -> dict[str, Lists]:
            return {name: labels for name in names if (labels := heads[name].derivations(pair, gold)) is not None}

        queries = derived([name for name in heads if heads[name].QUERIES_SHEETS])
        cleaned = pair.passage.cleaned
        has_only_a_summary = pair.summary is not None and cleaned.context_start == len(cleaned.original)
        is_calculated = gold.formula is not None and not gold.formula.counts
        if (gold.sql and queries) or (has_only_a_summary and gold.strings and not is_calculated):
            return queries
        found = derived([name for name in heads if not heads[name].QUERIES_SHEETS]) | queries
        spans = {name: found[name] for name in found if heads[name].ANSWERS_ONE_SPAN or heads[name].ANSWERS_LISTS}
        if gold.is_marked and spans:
            return spans
        if any(heads[name].RULES_OUT_SPANS for name in found):
            return {name: labels for name, labels in found.items() if name not in spans}
        return found


def _read_in_part(name: str, text: Text) -> str:
    last_words = " ".join(text.string.split()[-_LAST_WORDS:])
    return f"The {name} is too long. The model read it only up to “{last_words}”."
