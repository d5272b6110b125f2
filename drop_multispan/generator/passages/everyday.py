"""Everyday word problems. A passage holds two or three, so that most of its numbers are beside the point."""

from decimal import Decimal

from ...model.numbers.months import MONTHS
from ..dice import Dice
from ..facts import Combined, Figure, Grid, Heading, Passage, Portion, Product, Quotient, Remainder
from ..grammar import plural
from ..printing import NUMBER_WORDS
from .amounts import Style, wandering
from .commentary import write_over_time
from .draft import Draft

_CONTAINERS = (
    "hotel/rooms", "box/pencils", "bus/seats", "crate/bottles", "class/pupils", "orchard/trees", "album/photos",
    "ward/beds", "carton/eggs", "team/players", "building/flats", "train/carriages", "tray/seedlings", "rack/servers",
    "pallet/sacks", "binder/pages", "table/guests", "ferry/cabins", "pack/batteries", "row/chairs", "barn/cows",
)  # fmt: skip
_GOODS = (
    "ticket", "notebook", "lamp", "shirt", "cake", "plant", "mug", "tyre", "poster", "sandwich", "candle", "helmet",
    "stamp", "marble", "melon", "towel", "puzzle", "brick", "balloon", "magazine", "basket", "cable",
)  # fmt: skip
_CROWDS = (
    "students/walk to school", "employees/work from home", "voters/backed the plan", "patients/recovered",
    "guests/ordered fish", "runners/finished the race", "households/own a car", "applicants/were accepted",
)  # fmt: skip


def _count(dice: Dice, value: int) -> Figure:
    in_words = value < len(NUMBER_WORDS) and dice.chance(0.3)
    return Figure(Decimal(value), NUMBER_WORDS[value] if in_words else f"{value:,}")


def _groups(draft: Draft, who: str, goods: str) -> None:
    dice = draft.dice
    group, things = dice.choice(_CONTAINERS).split("/")
    groups = "boxes" if group == "box" else plural(group)
    count, each = _count(dice, dice.randint(2, 40)), _count(dice, dice.randint(3, 120))
    fields = {"who": who, "group": group, "groups": groups, "things": things, "count": count.shown, "each": each.shown}
    if dice.chance(0.6):
        draft.write(
            "[{who} [has|manages|counted]|there are] {count} {groups} [with|of] {each} {things} [each|each|apiece].",
            "[each|every] {group} [has|holds] {each} {things}, and [there are|{who} has] {count} {groups}.",
            "there are {count} {groups}, [with|at] {each} {things} [per|to a] {group}.",
            **fields,
        )
        asking = dice.say("how many {things} [are there|do the {groups} have|are in the {groups}]", **fields)
        draft.state(Product(f"the overall number of {things}", asking, count, each))
    else:
        total = _count(dice, int(count.value * each.value))
        draft.write(
            "{total} {things} [are|were] [split|divided|spread] [evenly|equally] [among|between|over] {count} "
            "{groups}.",
            "{count} [identical|equal] {groups} [have|hold] {total} {things} [in all|between them].",
            total=total.shown,
            **fields,
        )
        asking = dice.say(
            "how many {things} [does each {group} have|are there per {group}|are in one {group}]", **fields
        )
        draft.state(Quotient(f"the {things} per {group}", asking, total, count))


def _purchase(draft: Draft, who: str, goods: str) -> None:
    dice = draft.dice
    money = Style(currency=dice.choice("$$£€"), places=dice.choice([0, 2]))
    count = _count(dice, dice.randint(2, 60))
    price = money.figure(Decimal(dice.randint(8, 240)) / 4, with_currency=True)
    fields = {"who": who, "one": goods, "many": plural(goods), "count": count.shown, "price": price.shown}
    if dice.chance(0.7):
        draft.write(
            "{who} [bought|ordered] {count} {many} [at|for] {price} [each|apiece|per {one}].",
            "[a|one|each] {one} costs {price}, and {who} [buys|needs|bought] {count} [of them|{many}].",
            **fields,
        )
        asking = dice.say("[how much|what] did [{who} [pay for|spend on] the {many}|the {many} cost]", **fields)
        draft.state(Product(f"the bill for the {plural(goods)}", asking, count, price))
    else:
        bill = money.figure(count.value * price.value, with_currency=True)
        draft.write("{who} [paid {bill} for|spent {bill} on] {count} {many}.", bill=bill.shown, **fields)
        draft.state(Quotient(f"the price of one {goods}", f"how much did each {goods} cost", bill, count))


def _percentage(draft: Draft, who: str, goods: str) -> None:
    dice = draft.dice
    percent = dice.randrange(5, 95, 5)
    rate = Figure(Decimal(percent), dice.say("{n}[%|%| percent]", n=percent), "percent")
    if dice.chance(0.5):
        people, deed = dice.choice(_CROWDS).split("/")
        crowd = _count(dice, 20 * dice.randint(2, 150))
        draft.write(
            "[of the {crowd} {people}, {rate}|{rate} of the {crowd} {people}|there are {crowd} {people}, and "
            "{rate} of them] {deed}.",
            crowd=crowd.shown,
            people=people,
            rate=rate.shown,
            deed=deed,
        )
        draft.state(Portion(f"the count of {people} who {deed}", f"how many {people} {deed}", rate, crowd))
    else:
        charge = dice.choice(["discount", "tax", "deposit", "commission", "service charge"])
        price = Style(currency="$").figure(Decimal(dice.randint(12, 900)), with_currency=True)
        draft.write(
            "[a {rate} {charge} applies to an order of {price}|an order comes to {price}, and the {charge} is {rate}].",
            rate=rate.shown,
            charge=charge,
            price=price.shown,
        )
        draft.state(Portion(f"the amount of the {charge}", f"how many dollars is the {charge}", rate, price))


def _stock(draft: Draft, who: str, goods: str) -> None:
    dice = draft.dice
    start = dice.randint(12, 400)
    had, change = _count(dice, start), _count(dice, dice.randint(2, start - 2))
    fields = {"who": who, "many": plural(goods), "had": had.shown, "change": change.shown}
    name = dice.say("the count of {many} that {who} has now", **fields)
    if dice.chance(0.55):
        draft.write("{who} had {had} {many} and [then|] [sold|lost|gave away|used] {change} [of them|].", **fields)
        asking = dice.say("how many {many} [does {who} have [left|now]|remain|are left]", **fields)
        draft.state(Remainder(name, asking, had, change))
    else:
        draft.write("{who} had {had} {many} and [then|] [found|was given|made|received] {change} more.", **fields)
        draft.state(Combined(name, dice.say("how many {many} does {who} have [now|]", **fields), had, change))


def _monthly(draft: Draft, who: str, goods: str) -> None:
    dice = draft.dice
    start = dice.randrange(len(MONTHS) - 4)
    months = tuple(Heading(month, month) for month in MONTHS[start : start + dice.randint(2, 4)])
    figures = [Style().figure(value) for value in wandering(dice, dice.uniform(15, 900), len(months), 0)]
    name = dice.say("{goods} [sales|orders|deliveries|production]", goods=goods)
    draft.state(Grid((write_over_time(draft, name, figures, months),), months, "month"))


def write_everyday(dice: Dice) -> Passage:
    draft = Draft(dice)
    problems = dice.sample([_groups, _purchase, _percentage, _stock, _monthly], dice.choice([1, 2, 2, 3, 3]))
    for write, goods in zip(problems, dice.sample(_GOODS, len(problems)), strict=True):
        write(draft, draft.names.given(), goods)
    return draft.finish()
