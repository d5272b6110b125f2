"""p_start and p_end = softmax(FFN([T_Q; h_P])), over the question's tokens (section 3.1.1)."""

import torch

from ..config.configuration_drop import DropConfig
from ..network.layers import FeedForward, Tensors, masked_log_softmax
from ..text.pair import Pair
from ..text.tokenized_text import Text
from .head import Encoded
from .single_span import SingleSpanHead


class QuestionSpanHead(SingleSpanHead):
    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.start = FeedForward(2 * width, width, [0], config.head_dropout)
        self.end = FeedForward(2 * width, width, [0], config.head_dropout)

    @staticmethod
    def text(pair: Pair) -> Text:
        return pair.question

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        mask = encoded.question_mask
        question = encoded.tokens[:, : mask.shape[1]]
        both = torch.cat([question, encoded.passage_summary[:, None].expand_as(question)], -1)
        return {
            "start": masked_log_softmax(self.start(both).squeeze(-1), mask),
            "end": masked_log_softmax(self.end(both).squeeze(-1), mask),
        }
