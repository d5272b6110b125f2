"""MultiSpanQA's exact and partial span F1 (Li et al., 2022), micro-averaged over the spans of all questions."""

import re
import string
from collections.abc import Sequence
from difflib import SequenceMatcher

_ARTICLE = re.compile(r"\b(?:a|an|the)\b")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def score_spans(
    predictions: Sequence[str | Sequence[str] | None], references: Sequence[Sequence[str]]
) -> dict[str, float]:
    """`exact_span_` and `partial_span_` `precision`, `recall` and `f1`, from 0 to 100.

    Each reference is the list of spans of one answer. A span's partial credit is the longest run of characters that
    it shares with a span of the other side, as a share of its own length. An empty answer counts as one span.
    """
    predicted_count = gold_count = 0
    exact = partial_precision = partial_recall = 0.0
    for prediction, reference in zip(predictions, references, strict=True):
        predicted, gold = _span_set(prediction or []), _span_set(reference)
        predicted_count += len(predicted) or 1
        gold_count += len(gold) or 1
        if prediction is not None and not predicted and not gold:
            exact, partial_precision, partial_recall = exact + 1, partial_precision + 1, partial_recall + 1
        elif predicted and gold:
            exact += len(predicted & gold)
            runs = {(g, p): SequenceMatcher(None, g, p).find_longest_match().size for g in gold for p in predicted}
            partial_precision += sum(max(runs[g, p] for g in gold) / len(p) for p in sorted(predicted) if p)
            partial_recall += sum(max(runs[g, p] for p in predicted) / len(g) for g in sorted(gold) if g)

    scores = {}
    for name, hits, found in (("exact", exact, exact), ("partial", partial_precision, partial_recall)):
        precision, recall = 100 * hits / (predicted_count or 1), 100 * found / (gold_count or 1)
        scores[f"{name}_span_precision"] = precision
        scores[f"{name}_span_recall"] = recall
        scores[f"{name}_span_f1"] = 2 * precision * recall / (precision + recall or 1)
    return scores


def _span_set(answer: str | Sequence[str]) -> set[str]:
    spans = [answer] if isinstance(answer, str) else answer
    return {" ".join(_ARTICLE.sub(" ", s.lower().translate(_NO_PUNCTUATION)).split()) for s in spans if s.strip()}
