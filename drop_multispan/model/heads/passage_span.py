"""p_start = softmax(W_S T_P) and p_end = softmax(W_E T_P), over the passage's tokens (section 3.1.1)."""

from torch import nn

from ..config.configuration_drop import DropConfig
from ..network.layers import Scorer, Tensors, masked_log_softmax
from ..text.pair import Pair
from ..text.tokenized_text import Text
from .head import Encoded
from .single_span import SingleSpanHead, borrow_answer_layer


class PassageSpanHead(SingleSpanHead):
    def __init__(self, config: DropConfig, width: int) -> None:
        super().__init__(config, width)
        self.ends = Scorer(width, [0, 0])

    @staticmethod
    def text(pair: Pair) -> Text:
        return pair.passage

    def forward(self, encoded: Encoded, inputs: Tensors) -> Tensors:
        start, end = masked_log_softmax(self.ends(encoded.tokens).mT, encoded.passage_mask[:, None]).unbind(1)
        return {"start": start, "end": end}

    def borrow(self, source: nn.Module) -> bool:
        """The answer layer of a model tuned on SQuAD is this very layer."""
        return borrow_answer_layer(self.ends, source)
