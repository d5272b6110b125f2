"""p(query) = Π over slots of softmax(score(site, role)), where each column is scored alike (Lyu et al., 2020).

`query/choices.py` has the slots. A site's vector is made of its column's heading, the part of the question to which
that heading attends, its phrase, and their features. SQLite runs the query over the whole table.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ..checks.beyond_a_query import beyond_a_query
from ..checks.queries import notes_on_result, objection_to_result
from ..config.configuration_drop import DropConfig
from ..english.cues import places_asked
from ..network.layers import NEVER, Scorer, Tensors, bits_of, masked_log_softmax, masked_logsumexp, pick, tuples
from ..query.choices import ROLES, Choices, Purpose, Role
from ..query.column import Column, ColumnKind
from ..query.decoding import weighed_queries
from ..query.derivations import MAX_OPTIONS_CHOSEN, searched_derivations, stated_derivations
from ..query.features import ColumnFeature, MentionFeature, QuestionFeature, SheetFeatures
from ..query.query import OF_ROWS, Aggregate
from ..query.reading import NO_TOKENS, SheetReading, sheet_reading
from ..query.running import QueryResult
from ..text.gold import Gold
from ..text.pair import Evidence, Pair, per_pair
from ..text.words import Range
from .head import Arrays, Candidate, Encoded, Head, Lists

SITE_WIDTH = 192
MAX_EVIDENCE_CELLS = 50
MAX_QUERIES_RUN = 32  # for one question
# Few questions train this head, so a feature counts for more than one number of a vector, and is learned sooner.
_FEATURE_GAIN = 5.0
_NAMING_BONUS = 4.0  # to the attention that a heading pays to the words which name it
_NOTHING_PRIOR = 4.0
_WORDS_BEFORE = 3  # tokens before a phrase, which say how it is used

_ROLE_NUMBERS = {role: number for number, role in enumerate(ROLES)}
# Roles learn together where they have the same purpose, or the same operator.
_SHARED_BY_ROLES = [*Purpose, *dict.fromkeys(role.detail for role in ROLES if role.purpose is Purpose.CONDITION)]
_FEATURES = len(QuestionFeature) + len(ColumnFeature) + len(MentionFeature)


def _terms_of(role: Role) -> list[float]:
    return [float(role == other) for other in ROLES] + [float(shared in role) for shared in _SHARED_BY_ROLES]


_TERMS_OF_ROLES = [_terms_of(role) for role in ROLES]


@per_pair
def _choices_of(pair: Pair) -> Choices | None:
    reading = sheet_reading(pair)
    return None if reading is None else Choices(reading.view)


class QueryHead(Head):
    # A column is the ends of its heading and of the words that name it, and its features. A site is its column, the
    # ends of its phrase, and that phrase's features. An option is its slot, its site and its role.
    INPUTS: ClassVar = {"question": "int32", "columns": "int32", "sites": "int32", "options": "int32"}
    LABELS: ClassVar = {"chosen": "int32"}  # each derivation's options, padded to `MAX_OPTIONS_CHOSEN`
    DISTRIBUTIONS = ("options",)
    CLAIMS = FOLLOWS_FORMULAS = QUERIES_SHEETS = True

    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.seeking, self.sought = nn.Linear(width, SITE_WIDTH), nn.Linear(width, SITE_WIDTH)
        self.column = nn.Linear(3 * width, SITE_WIDTH)
        self.phrase = nn.Linear(2 * width, SITE_WIDTH)
        self.question = nn.Linear(2 * width, SITE_WIDTH)
        self.features = nn.Linear(_FEATURES, SITE_WIDTH)
        self.dropout = nn.Dropout(config.head_dropout)
        prior = [0.0] * len(ROLES) + [_NOTHING_PRIOR * (shared is Purpose.NOTHING) for shared in _SHARED_BY_ROLES]
        self.terms = Scorer(2 * SITE_WIDTH + _FEATURES, prior)
        self.claim = Scorer(2 * SITE_WIDTH + _FEATURES, [0])

    @staticmethod
    def inputs(pair: Pair) -> Lists:
        reading, choices = sheet_reading(pair), _choices_of(pair)
        if reading is None or choices is None:
            return {name: [] for name in QueryHead.INPUTS}
        view, features = reading.view, SheetFeatures(reading.view, pair.question.string)
        columns, sites = [], []
        for column in view.columns:
            words = view.namings[column.place].words
            naming = reading.question_tokens(words[0].start, words[-1].end) if words else NO_TOKENS
            columns += [*reading.heading_tokens(column), *naming, features.of_column(column)]
        numbers = {column.place: number for number, column in enumerate(view.columns)}
        for own, mention in choices.sites:
            sites.append(numbers[own.place] if own else -1)
            sites += reading.question_tokens(mention.start, mention.end) if mention else NO_TOKENS
            sites.append(features.of_mention(mention) if mention else 0)
        options = [
            part for option in choices.options for part in (option.slot, option.site, _ROLE_NUMBERS[option.role])
        ]
        question = [features.of_question(pair.summary is not None)]
        return {"question": question, "columns": columns, "sites": sites, "options": options}

    @staticmethod
    def derivations(pair: Pair, gold: Gold) -> Lists | None:
        reading, choices = sheet_reading(pair), _choices_of(pair)
        if reading is None or choices is None or not gold.strings:
            return None
        found = []
        if gold.query is not None:
            found = stated_derivations(choices, gold.query, gold.strings)
        elif not gold.sql and reading.sheet.is_list and (gold.formula is None or gold.formula.counts):
            cues = SheetFeatures(reading.view, pair.question.string).of_question(False)
            found = searched_derivations(choices, reading.view, cues, gold.strings)
        distinct = sorted({tuple(sorted(derivation)) for derivation in found})
        kept = pair.capped(distinct, pair.config.max_derivations, "max_derivations")
        chosen = [index for options in kept for index in (*options, *[-1] * (MAX_OPTIONS_CHOSEN - len(options)))]
        return {"chosen": chosen} if chosen else None

    @staticmethod
    def needs(pair: Pair, gold: Gold, labels: Lists) -> list[list[Range]]:
        reading = sheet_reading(pair)
        headings = [reading.heading_tokens(column) for column in reading.view.columns] if reading else []
        return [[heading] for heading in headings if heading != NO_TOKENS]

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        sites = self._sites(encoded, inputs)  # [B, S, 2 * SITE_WIDTH + _FEATURES]
        terms = self.terms(sites)
        by_role = terms @ terms.new_tensor(_TERMS_OF_ROLES).T
        slot, site, role = tuples(inputs["options"], 3).unbind(-1)
        scores = pick(by_role.flatten(1), site * len(ROLES) + role)
        log_probs = _log_softmax_by_slot(scores, slot)
        has_sheet = inputs["question"][:, 0] >= 0
        is_nothing = slot == torch.arange(slot.shape[1], device=slot.device)
        return {
            "options": log_probs,
            "gains": log_probs - pick(log_probs, slot),  # over doing nothing in that slot
            "nothing": log_probs.masked_fill(~is_nothing, 0).sum(1),
            "claim": self.claim(sites[:, 0])[:, 0].masked_fill(~has_sheet, NEVER),
        }

    def _sites(self, encoded: Encoded, inputs: Tensors) -> Tensor:
        tokens, asked = encoded.tokens, encoded.tokens[:, : encoded.question_mask.shape[1]]
        heading_first, heading_last, naming_first, naming_last, column_bits = tuples(inputs["columns"], 5).unbind(-1)
        column, first, last, mention_bits = tuples(inputs["sites"], 4).unbind(-1)

        headings = _mean_of(tokens, heading_first, heading_last)
        attention = self.seeking(headings) @ self.sought(asked).transpose(1, 2) / SITE_WIDTH**0.5
        attention = attention + _NAMING_BONUS * _within(asked, naming_first, naming_last)
        attended = masked_log_softmax(attention, encoded.question_mask[:, None]).exp() @ asked
        before_name = _mean_of(asked, naming_first - _WORDS_BEFORE, naming_first - 1)
        has_column = (column >= 0)[..., None]
        columns = pick(self.column(torch.cat([headings, attended, before_name], -1)), column) * has_column

        before_phrase = _mean_of(asked, first - _WORDS_BEFORE, first - 1)
        phrases = self.phrase(torch.cat([_mean_of(asked, first, last), before_phrase], -1))
        whole = _mean_of(asked, torch.zeros_like(first[:, :1]), encoded.question_mask.sum(1, keepdim=True) - 1)
        question = self.question(torch.cat([whole, encoded.question_summary[:, None]], -1))

        bits = [
            bits_of(inputs["question"], len(QuestionFeature)).expand(-1, column.shape[1], -1),
            bits_of(pick(column_bits, column), len(ColumnFeature)) * has_column,
            bits_of(mention_bits, len(MentionFeature)),
        ]
        features = torch.cat(bits, -1).to(tokens.dtype) * _FEATURE_GAIN
        hidden = (columns + phrases + question + self.features(features)).relu()
        fit = columns.tanh() * (phrases + question).tanh()
        return torch.cat([self.dropout(torch.cat([hidden, fit], -1)), features], -1)

    def log_likelihood(self, output: Tensors, labels: Tensors) -> Tensor:
        chosen = tuples(labels["chosen"], MAX_OPTIONS_CHOSEN)
        gains = pick(output["gains"], chosen.flatten(1)).view_as(chosen).masked_fill(chosen < 0, 0)
        return output["nothing"] + masked_logsumexp(gains.sum(-1), chosen[..., 0] >= 0)

    def decode(self, output: Arrays, pair: Pair) -> Iterator[Candidate | None]:
        reading, choices = sheet_reading(pair), _choices_of(pair)
        if reading is None or choices is None:
            return
        places = places_asked(pair.question.string)
        for found in weighed_queries(reading, choices, output["options"])[:MAX_QUERIES_RUN]:
            candidate = _candidate_of(QueryResult(found.query, reading.sheet, places), found.log_prob, reading)
            yield candidate._replace(signs={"penalty": found.penalty, "share_of_queries": math.exp(found.log_share)})


def _within(tokens: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """Whether each token is in each range, [B, N, T]."""
    at = torch.arange(tokens.shape[1], device=tokens.device)
    return (first[..., None] <= at) & (at <= last[..., None])


def _mean_of(tokens: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The mean vector of each range of tokens, [B, N, H]. It is 0 for a range that has none."""
    weights = _within(tokens, first, last).to(tokens.dtype)
    return weights @ tokens / weights.sum(-1, keepdim=True).clamp(min=1)


def _log_softmax_by_slot(scores: Tensor, slot: Tensor) -> Tensor:
    """Each row of `scores` holds the options of all its slots, [B, O]."""
    scores, index = scores.masked_fill(slot < 0, NEVER), slot.clamp(min=0)
    largest = torch.full_like(scores, NEVER).scatter_reduce(1, index, scores.detach(), "amax")
    shifted = scores - largest.gather(1, index)
    totals = torch.zeros_like(scores).scatter_add(1, index, shifted.exp())
    return (shifted - totals.gather(1, index).log()).masked_fill(slot < 0, NEVER)


def _candidate_of(result: QueryResult, log_prob: float, reading: SheetReading) -> Candidate:
    beyond = beyond_a_query(reading.pair.question.string, reading.view, result.query)
    if objection := beyond or objection_to_result(result):
        return Candidate([], log_prob, objection=objection)
    query = result.query
    evidence, notes = list(islice(_cells_used(result, reading), MAX_EVIDENCE_CELLS + 1)), list(notes_on_result(result))
    if len(evidence) > MAX_EVIDENCE_CELLS:
        notes.append(f"The evidence has only the first {MAX_EVIDENCE_CELLS} of the cells that were used.")
    candidate = Candidate(result.answers, log_prob, evidence[:MAX_EVIDENCE_CELLS], result.expression, notes=notes)
    if query.compared:
        return candidate
    if query.aggregate is Aggregate.SHARE and not query.shown:
        return candidate._replace(scale="percent")
    column = result.sheet.by_name[query.shown[0].column] if query.shown else result.measured
    if column is None or column.kind is not ColumnKind.NUMBER or query.aggregate is Aggregate.DISTINCT_COUNT:
        return candidate
    shows_cells = bool(query.shown) or query.aggregate in (Aggregate.MIN, Aggregate.MAX)
    candidate = candidate._replace(decimal_comma=shows_cells and column.decimal_comma)
    token = reading.figure_token(column)
    if column.unit == "%":
        return candidate._replace(scale="percent")
    if token is None or column.holds_years or column.is_multiplied:
        return candidate
    return candidate._replace(scale=None, scale_token=token)


def _cells_used(result: QueryResult, reading: SheetReading) -> Iterator[Evidence]:
    """The cells that are shown, and then those that were measured, or by which rows were counted."""
    query, sheet = result.query, result.sheet

    def cells(rows: np.ndarray, column: Column) -> Iterator[Evidence]:
        return (reading.evidence(row, column) for row in map(int, rows) if sheet.cell(row, column).strip())

    for line in result.lines:
        for field in query.shown:
            yield from cells(line.rows[:1], sheet.by_name[field.column])
    if query.measure is None:
        return
    tested = [each.field.column for each in query.conditions if each.value is not None]
    column = result.measured or (sheet.by_name[tested[0]] if tested else sheet.columns[0])
    role = "compared" if query.shown and not query.with_measure else None
    for line in result.lines:
        rows = np.intersect1d(line.rows, result.matched) if query.aggregate in OF_ROWS else result.rows_measured(line)
        yield from (item._replace(role=role) for item in cells(rows, column))
