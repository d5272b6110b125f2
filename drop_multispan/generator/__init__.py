"""Generated questions in the manner of DROP, over invented passages or over the user's own."""

from .invented import generate
from .kinds import KINDS, PAPER_KINDS, REAL_KINDS, kind_of
from .real import generate_from
from .wrong_passages import with_wrong_passages

__all__ = ["KINDS", "PAPER_KINDS", "REAL_KINDS", "generate", "generate_from", "kind_of", "with_wrong_passages"]
