"""FinQA's programs, such as `subtract(90, 80), divide(#0, 80)`, as formulas: `(90 - 80) / 80`."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

_STEP = re.compile(r"\s*(\w+)\((.*?),\s*([^,()]*)\)\s*(?:,|$)")
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)%?")
# A program can double its formula's length at each step.
_MAX_CHARS = 2000
# Dividing a sum by a whole number up to this is taking a mean.
_MAX_MEAN_TERMS = 12


class Unit(Enum):
    """What a step's result measures. A share or a change of 5 in 100 is the fraction 0.05, or 5 percent."""

    AMOUNT = auto()
    FRACTION = auto()
    PERCENT = auto()


class _Binding(IntEnum):
    """How tightly a formula holds together, which decides whether it needs brackets as an operand."""

    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


_OPERATORS = {
    "greater": (">", _Binding.COMPARISON),
    "add": ("+", _Binding.SUM),
    "subtract": ("-", _Binding.SUM),
    "multiply": ("*", _Binding.PRODUCT),
    "divide": ("/", _Binding.PRODUCT),
    "exp": ("**", _Binding.POWER),
}


@dataclass(frozen=True)
class Result:
    """An operand, or what a step makes of two."""

    formula: str
    unit: Unit = Unit.AMOUNT
    binding: _Binding = _Binding.ATOM

    def as_percent(self) -> "Result":
        return _combine("multiply", self, Result("100"))


def translate(program: str, table: list[list[str]]) -> Result:
    """The last step's result. Its formula is empty if the program cannot be followed."""
    if len(program) > _MAX_CHARS or _STEP.sub("", program).strip():
        return Result("")
    steps: list[Result] = []
    try:
        for name, first, second in _STEP.findall(program):
            if name.startswith("table_"):
                steps.append(_over_row(name, first.strip(), table))
            else:
                steps.append(_combine(name, _operand(first, steps), _operand(second, steps)))
            if len(steps[-1].formula) > _MAX_CHARS:
                return Result("")
        return steps[-1]
    except (LookupError, ValueError):  # an unknown operation, row, step or operand
        return Result("")


def _operand(text: str, steps: list[Result]) -> Result:
    text = text.strip()
    if text.startswith("#"):
        return steps[int(text[1:])]
    return _number(text.replace("const_m", "-").removeprefix("const_"))


def _number(text: str) -> Result:
    text = re.sub(r"[$,\s]", "", text)
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"{text!r} is not a number")
    return Result(f"({text})" if text.startswith("-") else text, Unit.FRACTION if "%" in text else Unit.AMOUNT)


def _over_row(name: str, label: str, table: list[list[str]]) -> Result:
    rows = {row[0].strip(): row[1:] for row in table if row}
    # A negative number is written twice, as in "-12 ( 12 )".
    numbers = [_number(cell.partition("(")[0]) for cell in rows[label]]
    terms, unit = [number.formula for number in numbers], numbers[0].unit
    total = " + ".join(terms)
    results = {
        "table_sum": Result(total, unit, _Binding.SUM),
        "table_average": Result(f"({total}) / {len(terms)}", unit, _Binding.PRODUCT),
        "table_max": Result(f"max({', '.join(terms)})", unit),
        "table_min": Result(f"min({', '.join(terms)})", unit),
    }
    return results[name]


def _combine(name: str, left: Result, right: Result) -> Result:
    sign, binding = _OPERATORS[name]
    first = f"({left.formula})" if left.binding < binding else left.formula
    second = f"({right.formula})" if right.binding <= binding else right.formula
    return Result(f"{first} {sign} {second}", _unit(name, left, right), binding)


def _unit(name: str, left: Result, right: Result) -> Unit:
    units = {left.unit, right.unit}
    if name == "multiply":
        if Unit.FRACTION in units and "100" in (left.formula, right.formula):
            return Unit.PERCENT
        return left.unit if len(units) == 1 else Unit.AMOUNT
    if name == "divide":
        is_count = right.formula.isdigit() and int(right.formula) <= _MAX_MEAN_TERMS
        if is_count and " + " in left.formula:
            return left.unit
        return Unit.FRACTION if len(units) == 1 else left.unit
    if name == "exp":
        return left.unit
    return right.unit if left.unit is Unit.AMOUNT else left.unit
