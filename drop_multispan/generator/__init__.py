"""Generated questions on passages and tables: invented ones, or the user's own."""

from .dice import Dice
from .facts import Figure, Grid, Heading, Line, Passage
from .invented import generate
from .kinds import KINDS, PAPER_KINDS, REAL_KINDS, REPORT_KINDS, kind_of
from .passages import DOMAINS
from .real import generate_from
from .real_tables import generate_from_tables
from .sheets.generating import generate_from_sheets
from .wrong_passages import with_wrong_passages

__all__ = [
    "DOMAINS",
    "KINDS",
    "PAPER_KINDS",
    "REAL_KINDS",
    "REPORT_KINDS",
    "Dice",
    "Figure",
    "Grid",
    "Heading",
    "Line",
    "Passage",
    "generate",
    "generate_from",
    "generate_from_sheets",
    "generate_from_tables",
    "kind_of",
    "with_wrong_passages",
]
