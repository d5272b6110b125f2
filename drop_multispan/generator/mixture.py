"""Which questions to generate for a model."""

import pkgutil
from collections.abc import Sequence
from dataclasses import replace

from ..data.example import Example
from ..model.config.configuration_drop import DropConfig
from ..model.config.errors import InputError
from ..model.heads.head_table import HEADS
from .domains import Domains, shares_of
from .invented import generate
from .kinds import KINDS, PAPER_KINDS, REPORT_KINDS, REPORT_TABLE, TABLE_WEIGHTS, kind_of
from .passages import Writer
from .real import generate_from
from .real_tables import generate_from_tables
from .sheets.generating import DECLINED_KINDS, SHEET_WEIGHTS, generate_from_sheets

# For a model with the query head, over the tables of its training examples.
SHARE_OVER_SHEETS = 0.2
# For a model that reads reports; and of those, how many are over the tables of its training examples.
SHARE_OF_REPORT_KINDS = 0.5
SHARE_OVER_REAL_TABLES = 0.35
# Of the other questions.
SHARE_OVER_REAL_PASSAGES = 0.2
# Of the rest: lists, which are the slowest to learn; and the kinds that make up most real questions.
SHARE_OF_LISTS = 0.2
SHARE_OF_USUAL_KINDS = 0.4

# The operations that only a model for reports has. Each answers the kind of the same name.
_REPORT_OPERATIONS = {name for name, kind in REPORT_TABLE.items() if kind.operation == name}


def _report_kinds_for(config: DropConfig) -> list[str]:
    """Those that the model has the head or operation for; none if it has nothing that is made for reports."""
    operations = set(config.operations) if "operation" in config.heads else set()
    has_options = config.table_features or config.scales
    if not (has_options or "yes_no" in config.heads or operations & _REPORT_OPERATIONS):
        return []
    usable = (name for name, kind in REPORT_TABLE.items() if kind.operation in (None, *operations))
    return [name for name in usable if REPORT_TABLE[name].head in (None, *config.heads)]


def _prose_kinds_for(config: DropConfig) -> Sequence[str]:
    if set(config.heads) <= set(DropConfig().heads):
        return PAPER_KINDS
    declines = any(HEADS[name].DECLINES for name in config.heads)
    return [kind for kind in KINDS if kind not in REPORT_KINDS and (declines or kind != "no_answer")]


def kinds_for(config: DropConfig) -> Sequence[str]:
    """The kinds of question to generate: the paper's for the paper's heads, and all that apply for any others."""
    prose, reports = _prose_kinds_for(config), _report_kinds_for(config)
    return [*prose, *reports] if reports else prose


def _over_passages(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    passages = list(dict.fromkeys(example.context for example in examples if not example.table))
    return generate_from(passages, count, seed) if count and passages else []


def _over_tables(examples: Sequence[Example], count: int, seed: int, kinds: Sequence[str]) -> list[Example]:
    kinds = [kind for kind in kinds if kind in TABLE_WEIGHTS]
    return generate_from_tables(examples, count, seed, kinds=kinds) if count and kinds else []


def _over_sheets(examples: Sequence[Example], count: int, seed: int, config: DropConfig) -> list[Example]:
    declines = any(HEADS[name].DECLINES for name in config.heads)
    kinds = [kind for kind in SHEET_WEIGHTS if declines or kind not in DECLINED_KINDS]
    return generate_from_sheets(examples, count, seed, kinds=kinds) if count and config.queries_sheets else []


def generate_beside(
    examples: Sequence[Example], count: int, seed: int, config: DropConfig, domains: Domains | None = None
) -> list[Example]:
    """Questions over the training passages and tables, as far as they yield any, and the rest over invented ones."""
    prose_kinds, report_kinds = _prose_kinds_for(config), _report_kinds_for(config)
    over_sheets = _over_sheets(examples, int(count * SHARE_OVER_SHEETS), seed, config)
    count -= len(over_sheets)
    reports = int(count * SHARE_OF_REPORT_KINDS) if report_kinds else 0
    over_tables = _over_tables(examples, int(reports * SHARE_OVER_REAL_TABLES), seed, report_kinds)
    over_passages = _over_passages(examples, int((count - reports) * SHARE_OVER_REAL_PASSAGES), seed)
    questions = over_passages + over_tables
    if domains is not None:
        questions += generate(count - len(questions), seed, kinds=kinds_for(config), domains=domains)
    else:
        prose = count - reports - len(over_passages)
        lists, usual = int(prose * SHARE_OF_LISTS), int(prose * SHARE_OF_USUAL_KINDS)
        unanswerable = [kind for kind in prose_kinds if kind == "no_answer"]
        parts = [
            (lists, ["multi_span"]),
            (usual, PAPER_KINDS),
            (prose - lists - usual, prose_kinds),
            (reports - len(over_tables), report_kinds + unanswerable),
        ]
        for number, (size, kinds) in enumerate(parts):
            if size:
                questions += generate(size, seed + 1000 * number, kinds=kinds)
    # The parts' own seeds could be another call's.
    return [
        replace(example, id=f"generated-{kind_of(example)}-mixture-{seed}-{index}")
        for index, example in enumerate(questions + over_sheets)
    ]


def _imported(name: str) -> Writer:
    try:
        writer: Writer = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"the domain {name} cannot be imported: {error}") from error
    if not callable(writer):
        raise InputError(f"the domain {name} is not a function")
    return writer


def parse_domains(values: Sequence[str] | None) -> Domains | None:
    """The domains that a flag names, each as `name` or `module:function`, with `=weight` unless that is 1.

    >>> parse_domains(["finance=3", "history"])
    {'finance': 3.0, 'history': 1.0}
    """
    if not values:
        return None
    domains: dict[str | Writer, float] = {}
    for value in values:
        name, has_weight, weight = value.partition("=")
        domain = _imported(name) if ":" in name else name
        if domain in domains:
            raise InputError(f"the domain {name} is given twice")
        try:
            domains[domain] = float(weight) if has_weight else 1.0
        except ValueError:
            raise InputError(f"the weight of the domain {name} must be a number; got {weight!r}") from None
    shares_of(0, domains)  # refuses unknown names and bad weights now, before any training
    return domains
