"""p_start = softmax(W_S T_P) and p_end = softmax(W_E T_P), over the passage's tokens (section 3.1.1)."""

from torch import nn

from .configuration_drop import DropConfig
from .head import Encoded, Tensors
from .layers import Scorer, masked_log_softmax
from .pair import Pair
from .single_span import SingleSpanHead
from .text import Text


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
        layer = getattr(source, "qa_outputs", None)
        if not isinstance(layer, nn.Linear) or layer.weight.shape != self.ends.weight.shape:
            return False
        self.ends.load_state_dict(layer.state_dict())
        return True
