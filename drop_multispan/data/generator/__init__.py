"""Generated questions in the manner of DROP, over invented passages or over the user's own."""

from .invented import generate
from .kinds import KINDS, PAPER_KINDS, kind_of
from .wrong_passages import with_wrong_passages

__all__ = ["KINDS", "PAPER_KINDS", "generate", "kind_of", "with_wrong_passages"]
