"""Financial tables whose columns are not periods: pay, maturities, segments and share awards."""

from dataclasses import replace
from decimal import Decimal

from ..dice import Dice
from ..facts import Grid, Heading, Line, Passage, Product
from ..line_items import BREAKDOWNS, MEASURES
from .amounts import Style, money_style, scale_note, typical_size, wandering
from .commentary import write_definition
from .draft import Draft
from .layout import by_attribute, with_table

_PAY = ("Salary", "Bonus", "Stock awards", "Option awards", "Pension", "Fees earned", "Other compensation", "Benefits")
_OBLIGATIONS = (
    "Operating leases", "Long-term debt", "Purchase obligations", "Interest payments", "Finance leases",
    "Pension funding", "Capital commitments", "Royalty guarantees",
)  # fmt: skip
_MATURITIES = (
    Heading("Less than 1 year", "amount due in less than 1 year"),
    Heading("1-3 years", "amount due in 1-3 years"),
    Heading("3-5 years", "amount due in 3-5 years"),
    Heading("Thereafter", "amount due thereafter"),
)
_AWARD_EVENTS = ("Granted", "Vested", "Exercised", "Forfeited", "Cancelled", "Expired")


def _lines(dice: Dice, labels: list[str], width: int, style: Style) -> list[Line]:
    size = typical_size(dice, style)
    with_currency = dice.chance(0.4)
    lines = []
    for label in labels:
        values = [Decimal(1 + size * dice.uniform(0.05, 1)) for _ in range(width)]
        lines.append(Line(label, label, tuple(style.figure(value, with_currency) for value in values)))
    if dice.chance(0.4):
        sums = [sum((line.figures[index].value for line in lines), Decimal(0)) for index in range(width)]
        lines.append(Line("Total", "the total", tuple(style.figure(value, with_currency) for value in sums), "total"))
    return lines


def write_schedule(dice: Dice) -> Passage:
    draft = Draft(dice)
    style = money_style(dice)
    category = dice.choice(["executive", "director", "obligation", "segment", "region"])
    if category in ("executive", "director"):
        style = replace(style, scale=dice.choice(["", "", "thousand"]), places=0)
        subject = f"the compensation of each {category}"
        labels = [draft.names.person() for _ in range(dice.randint(3, 6))]
        columns = [Heading(label, label.lower()) for label in dice.some(_PAY, 2, 3)]
    elif category == "obligation":
        subject = "contractual obligations by due date"
        labels = dice.some(_OBLIGATIONS, 2, 4)
        columns = list(_MATURITIES)
    else:
        subject = f"results by {category}"
        labels = dice.some(BREAKDOWNS[category].split("; "), 3, 6)
        columns = [Heading(name[0].upper() + name[1:], name) for name in dice.some(MEASURES, 2, 3)]
    grid = Grid(
        tuple(_lines(dice, labels, len(columns), style)),
        tuple(columns),
        period="",
        category=category,
        currency=style.currency,
        columns_add=category not in BREAKDOWNS,
        whole=True,
    )
    draft.state(grid)
    in_prose = dice.chance(0.5)
    note = f"({scale_note(dice, style, in_prose)})" if style.scale else ""
    draft.write(
        "[the following table|the table below] [presents|shows|summarizes|lists] {subject} [for {year}|] {note}.",
        subject=subject,
        year=dice.randint(2005, 2025),
        note=note if in_prose else "",
    )
    if dice.chance(0.2):
        write_definition(draft, dice.choice(columns).name)
    return with_table(draft, by_attribute(grid, note if note and not in_prose else dice.choice(["", category.title()])))


def write_share_awards(dice: Dice) -> Passage:
    draft = Draft(dice)
    awards = dice.choice(["options", "restricted stock units", "RSUs", "performance shares", "warrants"])
    counts = Style(scale=dice.choice(["", "thousand"]))
    prices = Style(currency=dice.choice("$$£€"), places=2)
    price = dice.choice(["exercise price", "grant date fair value", "weighted average price"])
    columns = (
        Heading("Number of shares" + (" (in thousands)" if counts.scale else ""), "number"),
        Heading(price.capitalize(), price),
    )
    labels = [*dice.some(_AWARD_EVENTS, 2, 4), "Outstanding at year end"]
    lines = []
    for label, value in zip(labels, wandering(dice, dice.uniform(4, 90), len(labels), 2), strict=True):
        figures = (counts.figure(Decimal(int(10 ** dice.uniform(1.5, 4.5)))), prices.figure(value, with_currency=True))
        name = f"{awards} {label.lower()}"
        lines.append(Line(label, name, figures, "total" if label == labels[-1] else "part"))
        draft.state(Product(f"the total value of the {name}", f"how much were the {name} worth", *figures))
    grid = Grid(tuple(lines), columns, period="")
    # Prices are not added or compared with the outstanding total, so only the counts form a grid of parts.
    draft.state(replace(grid, lines=tuple(replace(line, role="rate") for line in lines)))
    counted = tuple(replace(line, figures=line.figures[:1]) for line in lines[:-1])
    draft.state(Grid(counted, columns[:1], period=""))
    draft.write(
        "[activity in|movements in] {awards} during {year} [were|are] as follows:",
        awards=awards,
        year=dice.randint(2005, 2025),
    )
    return with_table(draft, by_attribute(grid, ""))
