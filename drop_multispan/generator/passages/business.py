"""Company results and national economies."""

from decimal import Decimal

from ..dice import Dice
from ..facts import Date, Detail, Event, Listing, Measures, Passage, Rate, Shares, Tally, Timeline
from .draft import Draft
from .figures import amounts, percentages, write_measures, write_shares, write_tally, write_trend

_SECTORS = (
    "agriculture",
    "manufacturing",
    "services",
    "mining",
    "construction",
    "tourism",
    "retail trade",
    "finance",
    "health care",
    "education",
    "transport",
    "fishing",
    "real estate",
    "public administration",
)
_GOODS = (
    "coffee",
    "copper",
    "textiles",
    "timber",
    "machinery",
    "crude oil",
    "natural gas",
    "rice",
    "cotton",
    "sugar",
    "chemicals",
    "iron ore",
    "dairy products",
    "electronics",
    "cement",
    "wine",
    "fish",
    "rubber",
    "tobacco",
    "steel",
)
_PRODUCTS = (
    "trucks",
    "tractors",
    "phones",
    "laptops",
    "engines",
    "bicycles",
    "printers",
    "buses",
    "cameras",
    "turbines",
)


def _list_goods(draft: Draft, owner: str, verb: str, noun: str, pool: tuple[str, ...]) -> None:
    items = tuple(draft.dice.some(pool, 2, 6))
    draft.write(
        "{owner} [mainly|also|] {verb}s {items}.",
        "the [main|chief|principal] {noun} that {owner} {verb}s are {items}.",
        owner=owner,
        verb=verb,
        noun=noun,
        items=draft.dice.join(items),
    )
    draft.state(Listing(items, noun, f"does {owner} {verb}"))


def write_economy(dice: Dice) -> Passage:
    draft = Draft(dice)
    land = draft.names.country()
    draft.write(
        "{land} has a [small|mixed|growing|developing|largely rural] economy.",
        "the economy of {land} [depends on trade|has changed quickly|was reformed in {year}].",
        land=land,
        year=dice.randint(1950, 2005),
    )
    for part in dice.sample(range(5), dice.randint(2, 3)):
        if part == 0:
            noun, verb, negated = dice.choice(
                [("GDP", "came from", "did not come from"), ("the workforce", "worked in", "did not work in")]
            )
            write_shares(draft, Shares(percentages(dice, dice.some(_SECTORS, 3, 5)), "sector", noun, verb, negated))
        elif part == 1:
            noun, verb, negated = dice.choice(
                [("exports", "went to", "did not go to"), ("imports", "came from", "did not come from")]
            )
            partners = [draft.names.country() for _ in range(dice.randint(3, 5))]
            write_shares(draft, Shares(percentages(dice, partners), "country", noun, verb, negated))
        elif part == 2:
            write_trend(
                draft,
                dice.say("[the unemployment rate|inflation|GDP growth|the poverty rate|the budget deficit]"),
                "percent",
            )
        elif part == 3:
            _list_goods(
                draft, land, dice.choice(["export", "import", "produce"]), dice.choice(["goods", "products"]), _GOODS
            )
        else:
            write_trend(
                draft,
                dice.say("[foreign investment|public debt|the trade surplus|foreign aid]"),
                dice.say("[million|billion] dollars"),
                money=True,
            )
    return draft.finish()


def write_company(dice: Dice) -> Passage:
    draft = Draft(dice)
    company, founder, town, rival = (
        draft.names.company(),
        draft.names.person(),
        draft.names.town(),
        draft.names.company(),
    )
    founded = dice.randint(1820, 1880)
    bought = founded + dice.randint(2, 70)
    draft.write(
        "{company} was founded [in {town} by {founder}|by {founder} in {town}] in {year}[, and|. It] [acquired|"
        "bought|took over] {rival} in {bought}.",
        company=company,
        founder=founder,
        town=town,
        year=founded,
        rival=rival,
        bought=bought,
    )
    draft.state(
        Detail("who", f"founded {company}", founder),
        Detail("where", f"was {company} founded", town),
        Detail("which company", f"did {company} acquire", rival),
        Timeline(
            (
                Event(Date(founded), f"{company} was founded", f"was {company} founded", f"the founding of {company}"),
                Event(
                    Date(bought),
                    f"{company} acquired {rival}",
                    f"did {company} acquire {rival}",
                    f"the acquisition of {rival}",
                ),
            )
        ),
    )
    for part in dice.sample(range(4), 2):
        if part == 0:
            write_trend(
                draft,
                dice.say("[revenue|net income|operating profit|research spending]"),
                dice.say("[million|billion] dollars"),
                money=True,
            )
        elif part == 1:
            write_tally(
                draft,
                Tally(amounts(dice, dice.some(_PRODUCTS, 2, 4)), "product", "units"),
                dice.say("[last year|that year|in its best year] the company [sold|shipped|built]"),
            )
        elif part == 2:
            plants = [draft.names.town() for _ in range(dice.randint(2, 5))]
            write_measures(
                draft,
                Measures(
                    amounts(dice, plants, dice.randint(3, 4)),
                    dice.choice(["plant", "division", "branch"]),
                    "workers",
                    "employed",
                    "employ",
                ),
            )
        else:
            group, noun = dice.choice(
                [("stores", "employees"), ("warehouses", "vehicles"), ("hotels", "rooms"), ("aircraft", "seats")]
            )
            rate = Rate(dice.randint(3, 60), group, Decimal(dice.randint(8, 240)), noun)
            draft.write(
                "it [operates|owns|runs] {n} {group}[, each with {each} {noun}| with {each} {noun} each|, with "
                "{each} {noun} apiece].",
                n=rate.groups,
                group=group,
                each=rate.each,
                noun=noun,
            )
            draft.state(rate)
    return draft.finish()
