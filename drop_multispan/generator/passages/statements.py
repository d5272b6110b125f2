"""Financial tables over periods, with a little text: statements, notes, breakdowns and roll-forwards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ..dice import Dice
from ..facts import Figure, Grid, Line, Passage
from ..line_items import BALANCES, BREAKDOWNS, MEASURES, MOVEMENTS, TOPICS, Topic
from .amounts import (
    Periods,
    Style,
    money_style,
    percent_figure,
    quarters,
    scale_note,
    spoken,
    typical_size,
    wandering,
    years,
)
from .commentary import write_definition, write_reason, write_side_amounts
from .draft import Draft
from .layout import Section, by_period, with_table

# A table has at most about this many figures, so that it fits a short window.
_MOST_FIGURES = 22
_CHANCE_OF_A_DASH = 0.03
_SIDE_ITEMS = (
    "advertising expense", "rent expense", "capitalized interest", "unrecognized compensation cost", "sublease income",
    "letters of credit", "cash held abroad", "purchase commitments", "charitable donations", "matching contributions",
    "cash paid for taxes", "shipping costs", "accrued penalties", "undrawn facilities",
)  # fmt: skip


@dataclass(frozen=True)
class _Report:
    """What the lines of one table share. `signs` says which carry the currency: "all", "ends" or "none"."""

    dice: Dice
    style: Style
    periods: Periods
    size: float
    signs: str

    @property
    def room(self) -> int:
        """How many lines the table may have."""
        return max(_MOST_FIGURES // len(self.periods.cells), 3)

    def values(self, share: float, mark: str = "") -> list[Decimal]:
        """Amounts near a share of the report's size; the `mark` is that of a `Topic`'s item."""
        values = wandering(self.dice, self.size * share, len(self.periods.cells), self.style.places)
        chance_negative = {"-": 1, "~": 0.45}.get(mark, 0)
        return [-value if self.dice.chance(chance_negative) else value for value in values]

    def figures(self, values: Sequence[Decimal], at_an_end: bool) -> tuple[Figure, ...]:
        with_currency = self.signs == "all" or (self.signs == "ends" and at_an_end)
        return tuple(self.style.figure(value, with_currency) for value in values)

    def line(self, label: str, values: Sequence[Decimal], at_an_end: bool = False) -> Line:
        return Line(label, spoken(self.dice, label), self.figures(values, at_an_end))

    def items(self, marked: Sequence[str]) -> list[Line]:
        lines: list[Line] = []
        for item in marked:
            values = self.values(10 ** self.dice.uniform(-1.4, 0), item[0])
            values = [Decimal(0) if self.dice.chance(_CHANCE_OF_A_DASH) else value for value in values]
            lines.append(self.line(item.lstrip("-~"), values, at_an_end=not lines))
        return lines

    def total(self, label: str, name: str, lines: Sequence[Line]) -> Line:
        return Line(label, name, self.figures(_sums(lines), at_an_end=True), "total")

    def grid(self, lines: Sequence[Line], category: str = "", measure: str = "") -> Grid:
        return Grid(tuple(lines), self.periods.headings, self.periods.sort, category, measure, self.style.currency)


def _sums(lines: Sequence[Line]) -> list[Decimal]:
    columns = zip(*(line.figures for line in lines), strict=True)
    return [sum((figure.value for figure in column), Decimal(0)) for column in columns]


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _topic_grid(report: _Report, topic: Topic, marked: Sequence[str], bare_total: bool) -> Grid:
    dice = report.dice
    lines = report.items(marked)
    if dice.chance(0.7):
        name = f"total {topic.title}"
        lines.append(report.total("Total" if bare_total else _capitalised(name), name, lines))
    return report.grid(lines, dice.choice(["item", "component", "category"]), topic.title)


def _note(report: _Report) -> tuple[str, list[Section]]:
    dice = report.dice
    topic = dice.choice(TOPICS)
    marked = dice.some(topic.marked_items, 2, min(report.room - 1, 8))
    if len(marked) > 2 and dice.chance(0.3):
        marked[-1] = "Other"
    title = _capitalised(topic.title) + dice.choice(["", ":"]) if dice.chance(0.2) else ""
    return topic.title, [Section(_topic_grid(report, topic, marked, dice.chance(0.5)), title)]


def _two_notes(report: _Report) -> tuple[str, list[Section]]:
    dice = report.dice
    colon = dice.choice(["", ":"])
    topics = dice.sample(TOPICS, 2)
    sections: list[Section] = []
    used: list[str] = []
    for topic in topics:
        used = dice.some([item for item in topic.marked_items if item not in used], 2, max(report.room // 2 - 1, 2))
        sections.append(Section(_topic_grid(report, topic, used, bare_total=False), _capitalised(topic.title) + colon))
    return " and ".join(topic.title for topic in topics), sections


def _breakdown(report: _Report) -> tuple[str, list[Section]]:
    """One or two measures by region or segment; with two, each label occurs in both sections."""
    dice = report.dice
    category = dice.choice(list(BREAKDOWNS))
    measures = dice.sample(MEASURES, 2 if report.room > 6 and dice.chance(0.4) else 1)
    labels = dice.some(BREAKDOWNS[category].split("; "), 2, max(report.room // len(measures) - 1, 2))
    with_total = dice.chance(0.65)
    sections = []
    for measure in measures:
        naming = dice.choice(
            ["{measure} from {label}", "{measure} in {label}", "{label} {measure}", "{measure} of {label}"]
        )
        lines = [replace(line, name=naming.format(measure=measure, label=line.label)) for line in report.items(labels)]
        if with_total:
            lines.append(report.total(dice.say("Total [|{measure}]", measure=measure), f"total {measure}", lines))
        title = f"{_capitalised(measure)}:" if len(measures) > 1 or dice.chance(0.5) else ""
        sections.append(Section(report.grid(lines, category, measure), title))
    return f"{' and '.join(measures)} by {category}", sections


def _income_statement(report: _Report) -> tuple[str, list[Section]]:
    dice = report.dice
    revenue = report.values(1)

    def share_of_revenue(low: float, high: float) -> list[Decimal]:
        return [report.style.figure(value * Decimal(dice.uniform(low, high))).value for value in revenue]

    def less(values: list[Decimal], costs: list[Decimal]) -> list[Decimal]:
        return [value - cost for value, cost in zip(values, costs, strict=True)]

    costs, expenses, taxes = share_of_revenue(0.4, 0.7), share_of_revenue(0.15, 0.42), share_of_revenue(0.01, 0.04)
    gross = less(revenue, costs)
    operating = less(gross, expenses)
    net = less(operating, taxes)
    sign = dice.choice([1, 1, -1])
    top = replace(report.line(dice.say("[Revenue|Net sales|Revenues|Net revenue]"), revenue, True), role="total")
    others = [
        report.line(dice.say("Cost of [sales|revenue|goods sold]"), [sign * value for value in costs]),
        report.line("Gross profit", gross),
        report.line(dice.say("[Operating expenses|Selling and administrative]"), [sign * value for value in expenses]),
        report.line(dice.say("[Operating income (loss)|Operating profit|EBIT]"), operating),
        report.line(dice.say("[Income tax expense|Provision for income taxes]"), [sign * value for value in taxes]),
        report.line(dice.say("[Net income (loss)|Net income|Profit for the year]"), net, True),
    ]
    if dice.chance(0.5):
        margins = tuple(percent_figure(part / whole * 100) for part, whole in zip(gross, revenue, strict=True))
        others.insert(2, Line(dice.say("Gross margin [|(%)|%]"), "gross margin", margins, "rate"))
    if dice.chance(0.5):
        shares = revenue[0] / Decimal(dice.uniform(8, 40))
        per_share = replace(report.style, scale="", places=2)
        label = dice.say("[Basic|Diluted] earnings per share")
        figures = tuple(per_share.figure(value / shares, report.signs != "none") for value in net)
        others.append(Line(label, spoken(dice, label), figures, "rate"))
    kept = sorted(dice.sample(range(len(others)), min(dice.randint(2, report.room - 1), len(others))))
    title = dice.say("[results of operations|selected financial data|key figures|the consolidated income statement]")
    return title, [Section(report.grid([top, *(others[index] for index in kept)]))]


def _roll_forward(report: _Report) -> tuple[str, list[Section]]:
    dice = report.dice
    moves = report.items(dice.some(MOVEMENTS.marked_items, 2, max(min(report.room - 2, 4), 2)))
    balances = report.values(4)[:1]
    for change in _sums(moves):
        balances.append(balances[-1] + change)
    opening, closing = dice.choice(
        [
            ("Beginning balance", "Ending balance"),
            ("Opening balance", "Closing balance"),
            ("Balance at beginning of period", "Balance at end of period"),
        ]
    )
    first = replace(report.line(opening, balances[:-1], True), role="total")
    last = replace(report.line(closing, balances[1:], True), role="total")
    return f"changes in the {dice.choice(BALANCES)}", [Section(report.grid([first, *moves, last]))]


_FORMS = {_note: 38, _two_notes: 10, _breakdown: 24, _income_statement: 20, _roll_forward: 8}


def _comment(draft: Draft, report: _Report, grid: Grid) -> None:
    dice = draft.dice
    line = dice.choice(grid.lines)
    old, new = (figure.value for figure in line.figures[-2:])
    if dice.chance(0.3) and min(old, new) > 0 and old != new:
        write_reason(draft, line.name, rose=new > old)
    if dice.chance(0.25):
        write_definition(draft, dice.choice(grid.lines).name)
    if dice.chance(0.22) and grid.period == "year":
        write_side_amounts(draft, dice.choice(_SIDE_ITEMS), grid.columns[-3:], report.style.currency)


def write_statement(dice: Dice) -> Passage:
    draft = Draft(dice)
    style = money_style(dice)
    periods = quarters(dice) if dice.chance(0.08) else years(dice, dice.choices([2, 3, 4, 5, 6], [48, 38, 4, 8, 2])[0])
    report = _Report(
        dice, style, periods, typical_size(dice, style), dice.choice(["all", "ends", "ends", "none", "none"])
    )
    subject, sections = dice.choices(list(_FORMS), list(_FORMS.values()))[0](report)
    with_changes = len(periods.cells) == 2 and dice.chance(0.2)
    grids = [section.grid for section in sections]
    draft.state(*(replace(grid, whole=len(grids) == 1 and not with_changes) for grid in grids))

    per_share = any("per share" in line.label for line in grids[0].lines)
    in_prose = dice.chance(0.35)
    note = scale_note(dice, style, in_prose, per_share) if style.scale else ""
    draft.write(
        "the following table [presents|shows|summarizes|sets forth] {subject} {note}[:|.]",
        "[details of|the amounts of|the figures for] {subject} [are|were] as follows {note}:",
        "[Note|] {number}. {title} {note}.",
        subject=subject,
        title=_capitalised(subject),
        number=dice.randint(2, 34),
        note=f"({note})" if note and in_prose else "",
    )
    _comment(draft, report, dice.choice(grids))
    return with_table(draft, by_period(dice, sections, periods, style, "" if in_prose else note, with_changes))
