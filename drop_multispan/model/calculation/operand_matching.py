"""Scoring operands by the question's words that stand near them.

    score(operand, role) = Σ over question words j and kinds of nearness k of  w_role,k(T_j) × near_k(j, operand)

The weights come from the word's vector, so they can tell the two sides of "more Danes than Swedes" apart.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ..english.outline import outline
from ..heads.head import Encoded, Lists
from ..network.layers import Scorer, Tensors, pick
from ..text.pair import Pair, per_pair

MATCHING_INPUTS = {"matches": "int32", "matched": "int32", "sentences": "int32", "clauses": "int32"}
MAX_MATCHES = 512  # the rarest words' are kept
# The kinds of nearness: just after, just before, the word itself, in its clause, in its sentence, anywhere around.
_NEARNESS = 6
CLOSE_REACH, WIDE_REACH = 6, 40  # tokens over which nearness falls to 1/e
NEARNESS_PRIOR = 0.3


@per_pair
def matching_inputs(pair: Pair) -> Lists:
    """Passage token `matches[i]` is the word at question token `matched[i]`. Sentences and clauses are by token."""
    question, passage, offset = outline(pair.question), outline(pair.passage), len(pair.question)
    shared = sorted((word for word in question.places if word in passage.places), key=lambda w: len(passage.places[w]))
    links = [(question.places[word][-1], place) for word in shared for place in passage.places[word]][:MAX_MATCHES]
    asked, found = np.array(links, np.int32).reshape(-1, 2).T
    return {
        "matches": np.minimum(pair.passage.word_tokens[0][found], len(pair.passage) - 1) + offset,
        "matched": np.minimum(pair.question.word_tokens[0][asked], offset - 1),
        "sentences": np.concatenate([np.zeros(offset, int), passage.sentence[passage.word] + 1]),
        "clauses": np.concatenate([np.zeros(offset, int), passage.clause[passage.word] + 1]),
    }


class Matching(nn.Module):
    def __init__(self, width: int, roles: int) -> None:
        super().__init__()
        self.weights = Scorer(width, [NEARNESS_PRIOR] * (roles * _NEARNESS))

    def forward(self, encoded: Encoded, inputs: Tensors, tokens: Tensor) -> Tensor:
        """[B, N, roles] for the operands at `tokens` [B, N]."""
        matches, length = inputs["matches"], encoded.question_mask.shape[1]
        ahead = (matches[:, None] - tokens[..., None]).float()  # [B, N, M]
        sentence, clause = (
            pick(inputs[name], matches)[:, None] == pick(inputs[name], tokens)[..., None]
            for name in ("sentences", "clauses")
        )
        close, wide = (-ahead.abs() / CLOSE_REACH).exp() * sentence, (-ahead.abs() / WIDE_REACH).exp()
        near = torch.stack([close * (ahead > 0), close * (ahead < 0), ahead == 0, clause, sentence, wide], 2)
        words = (inputs["matched"][..., None] == torch.arange(length, device=tokens.device)).float()  # [B, M, Q]
        rarity = words.sum(1).clamp(min=1).rsqrt()  # [B, Q]
        by_word = (near.flatten(1, 2) @ words).clamp(max=1) * rarity[:, None]  # [B, N * K, Q]
        weights = self.weights(encoded.tokens[:, :length]).unflatten(-1, (_NEARNESS, -1))  # [B, Q, K, roles]
        return torch.einsum("bnkq,bqkr->bnr", by_word.unflatten(1, (-1, _NEARNESS)), weights)
