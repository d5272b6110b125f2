"""Census summaries of towns and counties."""

from decimal import Decimal

from ..dice import Dice
from ..facts import Detail, Measures, Passage, Row, Shares, Tally
from ..printing import grouped
from .draft import Draft
from .figures import amounts, percentages, write_shares, write_tally, write_trend

_RACES = (
    "White",
    "African American",
    "Native American",
    "Asian",
    "Pacific Islander",
    "other races",
    "two or more races",
)
_ANCESTRIES = (
    "German",
    "Irish",
    "English",
    "Italian",
    "American",
    "Polish",
    "French",
    "Norwegian",
    "Swedish",
    "Dutch",
    "Scottish",
    "Russian",
    "Czech",
    "Danish",
    "Portuguese",
)
_LANGUAGES = ("English", "Spanish", "French", "German", "Chinese", "Arabic", "Russian", "Hindi", "Tagalog", "Italian")
_RELIGIONS = (
    "Catholic",
    "Protestant",
    "Muslim",
    "Jewish",
    "Buddhist",
    "Hindu",
    "Orthodox",
    "Baptist",
    "Lutheran",
    "Methodist",
    "Sikh",
    "unaffiliated",
    "atheist",
)


def _population(draft: Draft, place: str) -> None:
    dice = draft.dice
    people = dice.randint(400, dice.choice([9000, 90000, 900000]))
    households = int(people * dice.uniform(0.33, 0.45))
    counts = {"people": people, "households": households, "families": int(households * dice.uniform(0.55, 0.8))}
    draft.write(
        "[as of|at|according to] the [census of {year}|{year} census], there were {people} people, {households} "
        "households, and {families} families [residing|living|] in the {place}.",
        "the {year} census [counted|recorded|found] {people} people in the {place}, [with|forming] {households} "
        "households and {families} families.",
        year=dice.randrange(1970, 2021, 10),
        place=place,
        **{key: grouped(value) for key, value in counts.items()},
    )
    density = dice.uniform(8, 900)
    if dice.chance(0.4):
        draft.write(
            "the population density was {a:.1f} [people|inhabitants] per square mile [({b:.1f}/km²)|].",
            a=density,
            b=density / 2.59,
        )
    if dice.chance(0.5):
        counts["housing units"] = int(households * dice.uniform(1.03, 1.4))
        draft.write(
            "there were {n} housing units [at an average density of {a:.1f} per square mile|].",
            n=grouped(counts["housing units"]),
            a=density * 0.4,
        )
    draft.state(Tally(tuple(Row(label, Decimal(value)) for label, value in counts.items())))


def _ages(draft: Draft, place: str) -> None:
    dice = draft.dice
    a, b, c, d = dice.choice([(18, 25, 45, 65)] * 4 + [(20, 30, 50, 70), (15, 25, 40, 60), (16, 30, 45, 65)])
    labels = [
        dice.choice([f"under the age of {a}", f"under {a}"]),
        f"{a} to {b - 1}",
        f"{b} to {c - 1}",
        f"{c} to {d - 1}",
        dice.choice([f"{d} years of age or older", f"{d} or older"]),
    ]
    rows = percentages(dice, labels, whole=True)
    link = dice.choice(["from", "from", "aged", "were"])
    parts = [
        f"{rows[0].value}% {labels[0]}",
        *(f"{row.value}% {link} {row.label}" for row in rows[1:4]),
        f"{rows[4].value}% who were {labels[4]}",
    ]
    draft.write(
        "in the {place}, the population was spread out, with {rows}.",
        "the age distribution [of the {place}|] was {rows}.",
        "by age, the {place} had {rows}.",
        place=place,
        rows=dice.join(parts),
    )
    draft.state(Shares(rows, "age group", dice.choice(["people", "the population"])))
    if dice.chance(0.6):
        age = dice.randint(24, 52)
        draft.write("the median age was {age} years.", age=age)
        draft.state(Detail("how many", "years was the median age", str(age)))
    if dice.chance(0.5):
        males = Decimal(dice.randint(820, 1120)) / 10
        draft.write("for every 100 females, there were {males} males.", males=males)
        draft.state(Tally((Row("females", Decimal(100)), Row("males", males)), "gender group"))


def _races(draft: Draft, place: str) -> None:
    dice = draft.dice
    chosen = dice.some(_RACES, 3, 7)
    rows = percentages(dice, [race for race in _RACES if race in chosen], whole=True)
    parts = [f"{row.value}% {'from ' if row.label.endswith('races') else ''}{row.label}" for row in rows]
    draft.write("the racial [makeup|makeup|composition] of the {place} was {rows}.", place=place, rows=dice.join(parts))
    draft.state(Shares(rows, dice.choice(["racial group", "race"]), dice.choice(["people", "the population"])))


def _households(draft: Draft, place: str) -> None:
    dice = draft.dice
    labels = ["married couples", "female householder", "non-families"]
    rows = percentages(dice, labels, whole=True)
    draft.write(
        "[there were {n} households, [out|] of which|of all households,] [{children}% had children under the age of "
        "18 living with them,|] {a}% were married couples [living together|], {b}% had a female householder [with no "
        "husband present|], and {c}% were non-families.",
        n=grouped(dice.randint(200, 60000)),
        children=dice.randint(180, 450) / 10,
        a=rows[0].value,
        b=rows[1].value,
        c=rows[2].value,
    )
    draft.state(Shares(rows, "household type", "households"))
    if dice.chance(0.5):
        small, large = Decimal(dice.randint(205, 280)) / 100, Decimal(dice.randint(281, 360)) / 100
        draft.write("the average household size was {a} and the average family size was {b}.", a=small, b=large)


def _origins(draft: Draft, place: str) -> None:
    dice = draft.dice
    category, known, verb, negated = dice.choice(
        [
            ("ancestry", _ANCESTRIES, "were", "were not"),
            ("ancestry", _ANCESTRIES, "were", "were not"),
            ("ethnic group", (), "were", "were not"),
            ("language", _LANGUAGES, "spoke", "did not speak"),
            ("religion", _RELIGIONS, "were", "were not"),
        ]
    )
    labels = (
        dice.some(known, 3, 6)
        if known and (category == "religion" or dice.chance(0.7))
        else [draft.names.nationality() for _ in range(dice.randint(3, 6))]
    )
    table = Shares(
        percentages(dice, labels), category, dice.choice(["people", "the population", "residents"]), verb, negated
    )
    if category == "ancestry" and dice.chance(0.5):
        draft.write(
            "{v}% were of {first}, {rest} ancestry.",
            v=table.rows[0].value,
            first=table.rows[0].label,
            rest=dice.join([f"{row.value}% {row.label}" for row in table.rows[1:]]),
        )
        draft.state(table)
    else:
        write_shares(draft, table)


def _incomes(draft: Draft, place: str) -> None:
    dice = draft.dice
    pairs = [("household", "family"), ("males", "females")]
    rows = [tuple(Row(label, Decimal(dice.randint(18000, 95000))) for label in pair) for pair in pairs]
    a, b, c, d = (grouped(row.value) for pair in rows for row in pair)
    draft.write(
        "the median income for a household in the {place} was ${a}, and the median income for a family was ${b}.",
        place=place,
        a=a,
        b=b,
    )
    draft.write("males had a median income of ${c} [versus|against|compared with] ${d} for females.", c=c, d=d)
    draft.state(*(Measures(pair, "group", "dollars of median income") for pair in rows))
    if dice.chance(0.6):
        poor = tuple(Row(label, Decimal(dice.randint(20, 260)) / 10) for label in ("families", "the population"))
        draft.write(
            "about {a}% of families and {b}% of the population were below the poverty line.",
            a=poor[0].value,
            b=poor[1].value,
        )
        draft.state(*(Shares((Row("below the poverty line", row.value),), noun=row.label) for row in poor))


def _residents(draft: Draft, place: str) -> None:
    dice = draft.dice
    labels = [f"{draft.names.given()}ians" for _ in range(dice.randint(2, 5))]
    write_tally(
        draft,
        Tally(amounts(dice, labels), "ethnic group", "inhabitants"),
        dice.say("in {year}, the {place} [had|was home to|counted]", year=dice.randint(1850, 2015), place=place),
    )


def _growth(draft: Draft, place: str) -> None:
    write_trend(draft, f"the population of {draft.names.town()}", "people")


def write_census(dice: Dice) -> Passage:
    draft = Draft(dice)
    place = dice.choice(["city", "county", "town", "village", "township", "district", "borough"])
    # Sections that would contradict each other share a slot.
    slots = [
        (_population, _population, _population, _residents, _growth),
        (_races,),
        (_origins,),
        (_households, _incomes),
        (_ages,),
    ]
    for index in sorted(dice.sample(range(len(slots)), dice.choice([2, 2, 2, 3]))):
        dice.choice(slots[index])(draft, place)
    return draft.finish()
