"""The sentences of a report: amounts over the years, reasons, and definitions."""

from collections.abc import Sequence

from ..facts import Definition, Figure, Grid, Heading, Line, Reason
from .amounts import prose_amount, wandering
from .draft import Draft

_CAUSES = (
    "[higher|lower|stronger|weaker|increased|reduced] [demand for|sales of|spending on|prices for|shipments of] "
    "[cloud services|legacy products|raw materials|new models|spare parts|outside services|mobile devices]",
    "the [acquisition|sale|closure|consolidation] of {company} [in the [first|second|third|fourth] quarter||]",
    "the timing of [customer payments|large orders|tax refunds|project milestones|supplier invoices]",
    "[an increase|a decrease|a reduction|changes] in [headcount|average selling prices|interest rates|legal costs|"
    "production volumes|the customer base|incentive pay] [in {country}||]",
    "[favorable|unfavorable|adverse] [currency movements|product mix|weather|market conditions] [in {country}|]",
    "the [adoption of a new accounting standard|opening of a plant in {country}|loss of a major contract|launch of "
    "a new platform|settlement of a dispute with {company}|expiry of a tax holiday]",
)
_MEANINGS = (
    "[amounts|payments|fees|balances] [billed to|received from|owed to|due from] [customers|suppliers|partners|"
    "related parties] [in advance of delivery|under long-term contracts|for work not yet completed]",
    "the [estimated|expected|remaining] [cost|value] of [future claims|signed contracts|unused capacity|open orders] "
    "[at the end of the year|over the next twelve months|]",
    "[earnings|cash generated|income] before [interest and taxes|one-off charges|payments to shareholders]",
)
_METHODS = (
    "at [fair value|amortized cost|historical cost|present value] [less impairment|using quoted market prices|on the "
    "date of grant|net of allowances]",
    "on a [straight-line|pro rata|first-in, first-out|weighted average] basis [over the contract term|over the "
    "estimated useful life|]",
    "[using|by applying] [a discounted cash flow model|the effective interest method|historical loss rates|an option "
    "pricing model]",
)
_CONTENTS = (
    "personnel costs", "travel expenses", "license fees", "office rent", "legal fees", "freight", "sales commissions",
    "bank deposits", "tooling", "allocated overhead", "insurance premiums", "data center costs", "customs duties",
    "supplier advances", "trade show costs", "property taxes", "consulting fees", "security deposits",
)  # fmt: skip


def write_reason(draft: Draft, subject: str, rose: bool) -> None:
    dice = draft.dice
    cause = dice.say(*_CAUSES, company=draft.names.company(), country=draft.names.country())
    draft.write(
        "{subject} {moved}[,|] [primarily|mainly|largely|] [due to|because of|as a result of|reflecting] {cause}.",
        "the {noun} in {subject} was [primarily|mainly|] [due to|driven by|attributable to|the result of] {cause}.",
        "{cause} [led to|resulted in|drove] the {noun} in {subject}.",
        subject=subject,
        moved=dice.say("[increased|rose|grew]" if rose else "[decreased|fell|declined]"),
        noun=dice.say("[increase|growth]" if rose else "[decrease|decline]"),
        cause=cause,
    )
    if cause not in draft.sentences[-1]:
        cause = cause[0].upper() + cause[1:]
    draft.state(Reason(subject, rose, cause))


def write_definition(draft: Draft, term: str) -> None:
    dice = draft.dice
    verb_end = "" if term.endswith("s") else "s"
    be = "are" if term.endswith("s") else "is"
    sort = dice.choice(["meaning", "contents", "method"])
    if sort == "meaning":
        meaning = dice.say(*_MEANINGS)
        template = "{term} [represent{s}|{be} defined as|refer{s} to|relate{s} to] {meaning}."
        draft.write(template, term=term, s=verb_end, be=be, meaning=meaning)
        draft.state(Definition(term, "meaning", (meaning,)))
    elif sort == "contents":
        items = dice.some(_CONTENTS, 1, 4)
        template = "{term} [include{s}|consist{s} [primarily|mainly|] of|comprise{s}] {items}."
        draft.write(template, term=term, s=verb_end, items=dice.join(items))
        draft.state(Definition(term, "contents", tuple(items)))
    else:
        method = dice.say(*_METHODS)
        template = "{term} {be} [measured|stated|recognized|recorded|determined] {method}."
        draft.write(template, term=term, be=be, method=method)
        draft.state(Definition(term, "method", (method,)))


def _with_direction(old: Figure, new: Figure) -> list[str]:
    """Templates that say which way an amount moved, if it did."""
    if old.scale != new.scale or old.value == new.value:
        return []
    moved, way = (
        ("[rose|grew|increased|climbed]", "up") if new.value > old.value else ("[fell|declined|dropped]", "down")
    )
    return [
        f"{{name}} {moved} from {{old}} in {{earlier}} to {{new}} in {{later}}.",
        f"{{name}} {moved} to {{new}} in {{later}} from {{old}} in {{earlier}}.",
        f"in {{later}}, {{name}} {{was}} {{new}}, {way} from {{old}} in {{earlier}}.",
        f"{{name}} {{was}} {{new}} in {{later}}, {way} from {{old}} in {{earlier}}.",
    ]


def write_over_time(draft: Draft, name: str, figures: Sequence[Figure], periods: Sequence[Heading]) -> Line:
    """A sentence that gives a figure for each period."""
    dice = draft.dice
    order = list(range(len(periods)))
    if dice.chance(0.6):
        order.reverse()
    templates = [
        "{name} {was} {amounts} [in|for] {periods}[,|] respectively.",
        "[in|for] {periods}, {name} {was} {amounts}, respectively.",
        "{name} {was} {pairs}.",
    ]
    if len(periods) == 2:
        templates += [
            "{name} {was} {new} in {later}[, compared with|, compared to|, against| versus] {old} in {earlier}.",
            "{name} [went|moved] [from {old} in {earlier} to {new} in {later}|to {new} in {later} from {old} in "
            "{earlier}].",
            "in {later}, {name} {was} {new} ({earlier}: {old}).",
        ]
        templates += _with_direction(figures[0], figures[1])
    draft.write(
        *templates,
        name=name,
        was=dice.say("[{be}|{be}|totaled|amounted to|came to|reached]", be="were" if name.endswith("s") else "was"),
        amounts=dice.join([figures[index].shown for index in order]),
        periods=dice.join([periods[index].label for index in order]),
        pairs=dice.join([f"{figures[index].shown} in {periods[index].label}" for index in order]),
        old=figures[0].shown,
        new=figures[-1].shown,
        earlier=periods[0].label,
        later=periods[-1].label,
    )
    return Line(name, name, tuple(figures))


def write_side_amounts(draft: Draft, name: str, periods: Sequence[Heading], currency: str) -> None:
    """Amounts that the table lacks, each with its own scale."""
    dice = draft.dice
    short = dice.chance(0.2)
    millions = wandering(dice, 10 ** dice.uniform(0.3, 3.4), len(periods), 1)
    figures = [prose_amount(dice, float(value), currency, short) for value in millions]
    draft.state(Grid((write_over_time(draft, name, figures, periods),), tuple(periods), currency=currency))
