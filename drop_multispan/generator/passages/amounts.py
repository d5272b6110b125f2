"""Invents amounts, and prints them in the manner of one report."""

from dataclasses import dataclass
from decimal import Decimal

from ...model.numbers.months import MONTHS
from ...model.numbers.numerals import rounded
from ..dice import Dice
from ..facts import Figure, Heading
from ..line_items import PARAPHRASES
from ..printing import ORDINALS

_CURRENCIES = "[$|$|$|$|$|$|$|£|£|€|€|US$|RMB|A$|S$|¥|CHF ]"
_SHORT_SCALES = {"thousand": "k", "million": "m", "billion": "bn"}
_CHANCE_UNCHANGED = 0.03


@dataclass(frozen=True)
class Style:
    """How a table prints numbers. `negative` and `marked` are templates, for a negative amount and for a currency."""

    currency: str = ""
    scale: str = ""
    places: int = 0
    separator: str = ","
    negative: str = "({})"
    marked: str = "{currency}{}"
    zero: str = "0"

    def figure(self, value: Decimal, with_currency: bool = False) -> Figure:
        value = rounded(value, self.places)
        shown = f"{abs(value):{self.separator}f}"
        if value < 0:
            shown = self.negative.format(shown)
        if with_currency:
            shown = self.marked.format(shown, currency=self.currency).replace("  ", " ")
        return Figure(value, shown if value else self.zero, self.scale)


def money_style(dice: Dice) -> Style:
    scale = dice.choices(["thousand", "million", "billion", ""], [38, 34, 3, 25])[0]
    return Style(
        currency=dice.say(_CURRENCIES),
        scale=scale,
        places=dice.choice([0, 1] if scale in ("million", "billion") else [0, 0, 0, 0, 0, 0, 0, 1]),
        separator="," if dice.chance(0.9) else "",
        negative="({})" if dice.chance(0.85) else "-{}",
        marked=dice.choice(["{currency}{}", "{currency}{}", "{currency} {}"]),
        zero=dice.choice("—-–"),
    )


def percent_figure(value: Decimal, template: str = "{}%") -> Figure:
    value = rounded(value, 1)
    return Figure(value, template.format(f"({-value})" if value < 0 else value), "percent")


def typical_size(dice: Dice, style: Style) -> float:
    largest = {"billion": 2, "million": 3.8}.get(style.scale, 5.7)
    return float(10 ** dice.uniform(min(2.3, largest - 0.6), largest))


def wandering(dice: Dice, size: float, length: int, places: int) -> list[Decimal]:
    """Positive amounts near `size`, each a little above or below the one before."""
    values = []
    for _ in range(length):
        values.append(max(rounded(Decimal(size), places), Decimal(1)))
        if not dice.chance(_CHANCE_UNCHANGED):
            size *= dice.lognormvariate(0.01, 0.22)
    return values


def prose_amount(dice: Dice, millions: float, currency: str, short: bool) -> Figure:
    """An amount that names its own scale: "$1.2 billion", or if `short`, "$1.2bn"."""
    if millions >= 1000:
        scale, value = "billion", rounded(Decimal(millions / 1000), dice.choice([1, 1, 2]))
    elif millions >= 100:
        scale, value = "million", rounded(Decimal(millions), 0)
    else:
        scale, value = "million", max(rounded(Decimal(millions), 1), Decimal("0.1"))
    return Figure(value, f"{currency}{value}{_SHORT_SCALES[scale] if short else ' ' + scale}", scale)


def scale_note(dice: Dice, style: Style, in_prose: bool, except_per_share: bool = False) -> str:
    """The words that declare the scale, without brackets."""
    templates = ["in {scale}s"] * 3 + ["[amounts|all amounts|{unit}] in {scale}s", "in {scale}s of {unit}"]
    if not in_prose and not except_per_share:
        templates += ["{currency} {scale}", "{currency} in {scale}s", "In {scale}s"]
        if style.scale == "thousand":
            templates += ["{currency}['000|’000|000|000s]"] * 3
        else:
            templates += ["{currency}[|| ]{short}"] * 3
    units = {"$": "dollars", "US$": "U.S. dollars", "£": "pounds", "€": "euros", "¥": "yen"}
    currency = style.currency.strip()
    note = dice.say(
        *templates,
        scale=style.scale,
        currency=currency,
        unit=units.get(currency, currency),
        short=_SHORT_SCALES[style.scale],
    )
    return note + dice.say(", except per share [data|amounts|]") if except_per_share else note


def spoken(dice: Dice, label: str) -> str:
    """A label as a question has it: copied, in lower case, or in other words."""
    if label in PARAPHRASES and dice.chance(0.4):
        return dice.say(PARAPHRASES[label])
    return label if dice.chance(0.35) or label[:2].isupper() else label[0].lower() + label[1:]


@dataclass(frozen=True)
class Periods:
    """The columns of a report, the earliest first. `cells` head them, and `caption` may stand above those."""

    sort: str
    headings: tuple[Heading, ...]
    cells: tuple[str, ...]
    caption: str = ""


def years(dice: Dice, count: int, fiscal: bool = True) -> Periods:
    last = dice.choice([2019, 2019, 2020, dice.randint(1995, 2028), dice.randint(2005, 2025)])
    numbers = [str(year) for year in range(last - count + 1, last + 1)]
    if not fiscal:
        return Periods("year", tuple(map(Heading, numbers, numbers)), tuple(numbers))
    month, day = dice.choice([(12, 31), (12, 31), (12, 31), (6, 30), (3, 31), (9, 30), (1, 31), (4, 30)])
    date = dice.say("[{month} {day},|{month} {day},|{day} {month}]", month=MONTHS[month - 1], day=day)
    form = dice.choices(["plain", "fiscal", "short", "dated"], [70, 9, 7, 14])[0]
    if form == "short":
        cells = [f"FY{year[2:]}" for year in numbers]
        names = cells if dice.chance(0.5) else numbers
        return Periods("year", tuple(map(Heading, cells, names)), tuple(cells))
    prefix = {"plain": "", "fiscal": dice.choice(["Fiscal ", "FY "]), "dated": f"{date} "}[form]
    said = dice.choice(["", "", "", "", "", "fiscal ", "fiscal year ", "FY"])
    caption = dice.say("[Year Ended|Years ended|Fiscal year ended|As of|As at|For the year ended|] {date}", date=date)
    return Periods(
        "year",
        tuple(Heading(year, said + year) for year in numbers),
        tuple(prefix + year for year in numbers),
        caption if form == "plain" and dice.chance(0.5) else "",
    )


def quarters(dice: Dice) -> Periods:
    short = [f"Q{number}" for number in range(1, 5)]
    long = [f"{word.title()} Quarter" for word in ORDINALS[:4]]
    cells = dice.choice([short, long])
    names = dice.choice([cells, [f"the {word} quarter" for word in ORDINALS[:4]]])
    caption = dice.say("[Fiscal|Year|] {year}", year=dice.randint(2005, 2025))
    return Periods("quarter", tuple(map(Heading, cells, names)), tuple(cells), caption)
