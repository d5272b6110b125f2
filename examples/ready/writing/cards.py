"""The dice that are thrown before a passage is written. A passage's name seeds them, so a card can be dealt again."""

import random
from dataclasses import dataclass
from pathlib import Path

import yaml

DICE = yaml.safe_load(Path(__file__).with_name("dice.yaml").read_text(encoding="utf-8"))
# By how a passage's name starts.
GENRES_OF_SERIES = {
    "test": "set_aside_genres",
    "validation": "validation_genres",
    "filing": "filing_genres",
    "reference": "reference_genres",
}
WORDS_AN_ITEM = 7  # the room that a passage needs for each listed or counted thing


@dataclass(frozen=True)
class Slot:
    """A question to write: its kind, and what the dice ask of it."""

    kind: str
    wishes: tuple[str, ...]
    items: int = 0


@dataclass(frozen=True)
class Card:
    name: str
    genre: str
    setting: str
    slots: tuple[Slot, ...]

    def __str__(self) -> str:
        slots = [f"  {slot.kind}: {'; '.join(slot.wishes)}" for slot in self.slots]
        return "\n".join([f"=== {self.name}: {self.genre}; {self.setting}", *slots])


def card(name: str) -> Card:
    dice = random.Random(name)
    series = next((start for start in GENRES_OF_SERIES if name.startswith(start)), "")
    genre = dice.choice(DICE[GENRES_OF_SERIES.get(series, "genres")])
    kinds = "kinds_with_a_table" if "table" in genre else "kinds_for_reference" if series == "reference" else "kinds"
    slots = tuple(_slot(dice, _throw(dice, kinds), series) for _ in range(DICE["questions_a_passage"]))
    words = min(400, max(int(_throw(dice, "words")), WORDS_AN_ITEM * sum(slot.items for slot in slots)))
    setting = [dice.choice(DICE["subjects"]), _throw(dice, "places"), f"{words} words", _throw(dice, "untidiness")]
    return Card(name, genre, "; ".join(setting), slots)


def sheet_slots(name: str) -> list[str]:
    dice, slots = random.Random(name), []
    for _ in range(DICE["questions_a_sheet"]):
        query = _throw(dice, "queries")
        conditions = [_throw(dice, "condition_kinds") for _ in range(int(_throw(dice, "conditions")))]
        manner = _throw(dice, "typing"), _throw(dice, "column_wording")
        slots.append("; ".join([query, f"where {', '.join(conditions) or 'nothing'}", *manner]))
    return slots


def _slot(dice: random.Random, kind: str, series: str) -> Slot:
    manner = [_throw(dice, "searching" if series == "reference" else "typing"), _throw(dice, "wording")]
    if series == "filing":
        manner.append(_throw(dice, "owners"))
    if kind == "list":
        items = int(_throw(dice, "list_lengths"))
        return Slot(kind, (f"{items} items", _throw(dice, "list_places"), _throw(dice, "list_plurals"), *manner), items)
    if kind == "count":
        items = int(_throw(dice, "counts"))
        return Slot(kind, (f"answer {items}", _throw(dice, "list_places"), *manner), items)
    if kind in ("statement", "compare"):
        return Slot(kind, (dice.choice(["yes", "no"]), *manner))
    die = {"span": "spans", "calc": "calculations", "miss": "misses"}.get(kind)
    return Slot(kind, (_throw(dice, die), *manner) if die else tuple(manner))


def _throw(dice: random.Random, die: str) -> str:
    return str(dice.choices(list(DICE[die]), list(DICE[die].values()))[0])
