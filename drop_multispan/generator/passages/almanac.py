"""Statistical tables on sport, places, schools, health and other subjects, with an entity in each row."""

from dataclasses import dataclass
from decimal import Decimal

from ..dice import Dice
from ..facts import Grid, Heading, Line, Passage
from .amounts import Style, percent_figure, wandering, years
from .draft import Draft
from .layout import Rows, Section, by_attribute, by_period, with_table


@dataclass(frozen=True)
class _Subject:
    """`measures` maps what is measured to its usual size. One that ends in "rate" or "share" is a percentage."""

    category: str
    measures: dict[str, int]
    measures_add: bool = False


_SUBJECTS = (
    _Subject("team", {"wins": 14, "draws": 7, "losses": 11}, measures_add=True),
    _Subject("team", {"points": 50, "goals scored": 45, "goals conceded": 40, "attendance": 18000}),
    _Subject("country", {"gold medals": 9, "silver medals": 9, "bronze medals": 11}, measures_add=True),
    _Subject("player", {"games": 60, "goals": 18, "assists": 14, "minutes": 2100, "rebounds": 240, "tackles": 70}),
    _Subject("city", {"population": 240000, "area": 310, "households": 80000, "unemployment rate": 7, "parks": 30}),
    _Subject(
        "country", {"exports": 5200, "imports": 4900, "tourist arrivals": 900, "literacy rate": 60, "emissions": 400}
    ),
    _Subject("school", {"students": 800, "teachers": 45, "graduates": 160, "pass rate": 55, "classrooms": 30}),
    _Subject("hospital", {"beds": 320, "admissions": 14000, "nurses": 410, "operations": 3800, "readmission rate": 11}),
    _Subject("candidate", {"votes": 32000, "seats": 24, "vote share": 18, "delegates": 130}),
    _Subject("airport", {"passengers": 640000, "flights": 21000, "cargo": 8700, "destinations": 55}),
    _Subject("store", {"orders": 2600, "returns": 140, "employees": 35, "customers": 5100, "complaints": 40}),
    _Subject("farm", {"wheat output": 700, "barley output": 400, "maize output": 900, "oat output": 150}, True),
    _Subject("plant", {"units produced": 42000, "defects": 260, "downtime hours": 90, "utilization rate": 55}),
    _Subject("district", {"births": 1900, "deaths": 1500, "burglaries": 340, "new homes": 520, "rainfall": 780}),
    _Subject("company", {"employees": 7400, "patents": 120, "subscribers": 88000, "market share": 14, "branches": 60}),
    _Subject("station", {"riders": 56000, "platforms": 6, "departures": 430, "delays": 75}),
    _Subject("museum", {"visitors": 130000, "members": 4200, "exhibitions": 12, "volunteers": 85}),
    _Subject("trial site", {"patients enrolled": 180, "dropouts": 16, "adverse events": 28, "response rate": 40}),
)
_MOST_FIGURES = 21
_LARGEST_PERCENTAGE = Decimal("98.6")


def _is_percentage(measure: str) -> bool:
    return measure.endswith(("rate", "share"))


def _measure_name(dice: Dice, measure: str) -> str:
    is_counted = any(word.endswith("s") for word in measure.split())
    return f"number of {measure}" if is_counted and dice.chance(0.6) else measure


def _by_measure(draft: Draft, subject: _Subject, labels: list[str], style: Style) -> Rows:
    dice = draft.dice
    measures = dice.some(list(subject.measures), 2, max(_MOST_FIGURES // len(labels), 2))
    lines = []
    for label in labels:
        figures = []
        for measure in measures:
            value = Decimal(subject.measures[measure] * dice.uniform(0.2, 1.7))
            figures.append(percent_figure(value) if _is_percentage(measure) else style.figure(value))
        lines.append(Line(label, label, tuple(figures)))
    if not any(map(_is_percentage, measures)) and dice.chance(0.2):
        sums = [sum((line.figures[index].value for line in lines), Decimal(0)) for index in range(len(measures))]
        lines.append(Line("Total", "the total", tuple(map(style.figure, sums)), "total"))
    columns = tuple(Heading(measure.capitalize(), _measure_name(dice, measure)) for measure in measures)
    grid = Grid(tuple(lines), columns, "", subject.category, columns_add=subject.measures_add, whole=True)
    draft.state(grid)
    rows = by_attribute(grid, dice.choice([subject.category.title(), subject.category.title(), "Name"]))
    if dice.chance(0.25):
        numbers = ["No.", *(str(number) for number in range(1, len(labels) + 1)), ""]
        rows = [[number, *row] for number, row in zip(numbers, rows, strict=False)]
    if dice.chance(0.4):
        draft.write(
            "[figures|statistics|results] by {category} for {year}.",
            category=subject.category,
            year=dice.randint(1960, 2025),
        )
    return rows


def _by_year(draft: Draft, subject: _Subject, labels: list[str], style: Style) -> Rows:
    dice = draft.dice
    measure = dice.choice(list(subject.measures))
    periods = years(dice, dice.randint(2, max(min(_MOST_FIGURES // len(labels), 8), 2)), fiscal=False)
    scale = "thousand" if subject.measures[measure] > 5000 and dice.chance(0.4) else ""
    style = Style(scale=scale, separator=style.separator)
    name = _measure_name(dice, measure)
    lines = []
    for label in labels:
        size = subject.measures[measure] * dice.uniform(0.3, 1.3) / (100 if scale else 1)
        values = wandering(dice, size, len(periods.cells), 1)
        if _is_percentage(measure):
            figures = tuple(percent_figure(min(value, _LARGEST_PERCENTAGE)) for value in values)
        else:
            figures = tuple(map(style.figure, values))
        lines.append(Line(label, f"{name} for {label}", figures))
    grid = Grid(tuple(lines), periods.headings, "year", subject.category, name, whole=True)
    draft.state(grid)
    draft.write(
        "[the table [shows|gives|lists]|Table {number}:|] {measure} by {category} [and year|] {note}.",
        number=dice.randint(1, 12),
        measure=measure,
        category=subject.category,
        note=dice.say("[(thousands)|(in thousands)|, in thousands|('000)]") if scale else "",
    )
    return by_period(dice, [Section(grid)], periods, style, "")


def write_almanac(dice: Dice) -> Passage:
    draft = Draft(dice)
    subject = dice.choice(_SUBJECTS)
    style = Style(separator="," if dice.chance(0.75) else "")
    by_year = dice.chance(0.4)
    count = dice.randint(2, 5) if by_year else dice.randint(3, 9)
    labels = [draft.names.of(subject.category) for _ in range(count)]
    return with_table(draft, (_by_year if by_year else _by_measure)(draft, subject, labels, style))
