"""DROP's official score (Dua et al., 2019, section 5), quirks included.

Each span becomes a set of normalised words. Predicted and gold spans are paired one to one so that the sum of their
word F1 is greatest, and that sum is divided by the length of the longer list. A pair scores nothing if the gold span
has numbers and the predicted one shares none of them.
"""

import re
import string
from collections.abc import Sequence

import numpy as np

_ARTICLE = re.compile(r"\b(?:a|an|the)\b")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def score_answer(prediction: str | Sequence[str] | None, references: Sequence[Sequence[str]]) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1, each the best over the accepted answers.

    `references` lists the accepted answers, each a list of spans. `[[]]` says that there is no answer, which only an
    empty prediction matches. A blank answer beside real ones is ignored. `None` is a missing prediction, and scores 0.

    >>> score_answer(["pear"], [["fig", "pear"]])
    (0.0, 0.5)
    """
    if isinstance(references, str) or any(isinstance(answer, str) for answer in references):
        raise TypeError("references lists the accepted answers, each a list of spans: [['Ada']], not ['Ada'].")
    if prediction is None:
        return 0.0, 0.0
    spans = [prediction] if isinstance(prediction, str) else prediction
    accepted = [answer for answer in references if not is_blank(answer)]
    if is_blank(spans) or not accepted:
        right = float(is_blank(spans) and not accepted and any(len(answer) == 0 for answer in references))
        return right, right
    predicted = [normalise(span) for span in spans]
    golds = [[normalise(span) for span in answer] for answer in accepted]
    exact = any(len(gold) == len(predicted) and set(gold) == set(predicted) for gold in golds)
    return float(exact), max(_paired_f1(predicted, gold) for gold in golds)


def is_blank(spans: Sequence[str]) -> bool:
    return not any(span.strip() for span in spans)


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def normalise(span: str) -> tuple[str, ...]:
    words: list[str] = []
    # Only spaces and hyphens split here, so "-4" is 4, and a number that touches a line break is not a number.
    for word in span.lower().replace("-", " ").split(" "):
        if not _is_number(word):
            word = word.translate(_NO_PUNCTUATION)
        words += [str(float(word))] if _is_number(word) else _ARTICLE.sub(" ", word).split()
    return tuple(words)


def word_f1(predicted: set[str], gold: set[str]) -> float:
    shared = predicted & gold
    if not shared:
        return float(not predicted and not gold)
    if any(map(_is_number, gold)) and not any(map(_is_number, shared)):
        return 0.0
    precision, recall = len(shared) / len(predicted), len(shared) / len(gold)
    return 2 * precision * recall / (precision + recall)


def _paired_f1(predicted: list[tuple[str, ...]], gold: list[tuple[str, ...]]) -> float:
    f1 = best_pairing([[word_f1(set(ours), set(theirs)) for ours in predicted] for theirs in gold])
    # The official script rounds each question's F1, by NumPy's rule and not Python's.
    return float(np.round(f1, 2))


def best_pairing(scores: Sequence[Sequence[float]]) -> float:
    """The mean score when rows and columns are best paired one to one; one that is left over scores 0."""
    pairs = np.array(scores)
    if pairs.size > 1:
        # Imported here because it takes longer to load than the rest of this package.
        from scipy.optimize import linear_sum_assignment

        rows, columns = linear_sum_assignment(-pairs)
        best = np.zeros(max(pairs.shape))
        best[rows] = pairs[rows, columns]
        pairs = best
    return float(pairs.mean())
