"""Business news in prose, whose amounts name their own scales."""

from decimal import Decimal

from ..dice import Dice
from ..facts import Combined, Figure, Grid, Passage, Portion, Product, Remainder
from ..line_items import BREAKDOWNS, MEASURES, TOPICS
from .amounts import Style, percent_figure, prose_amount, wandering, years
from .commentary import write_definition, write_over_time, write_reason
from .draft import Draft


def _write_results(draft: Draft, currency: str, short: bool) -> None:
    dice = draft.dice
    periods = years(dice, dice.choice([2, 2, 3]), fiscal=False).headings
    if dice.chance(0.4):
        measure = dice.choice(MEASURES)
        names = [f"{label} {measure}" for label in dice.some(dice.choice(list(BREAKDOWNS.values())).split("; "), 2, 3)]
    elif dice.chance(0.5):
        names = dice.some(MEASURES, 2, 3)
    else:
        names = [item.lstrip("-~").lower() for item in dice.some(dice.choice(TOPICS).marked_items, 2, 3)]
    size = 10 ** dice.choice([dice.uniform(0.7, 2.6), dice.uniform(2.8, 3.4), dice.uniform(3.5, 4.5)])
    lines = []
    for name in names:
        millions = wandering(dice, size * dice.uniform(0.3, 1), len(periods), 1)
        figures = [prose_amount(dice, float(value), currency, short) for value in millions]
        lines.append(write_over_time(draft, name, figures, periods))
        if figures[-1].shown != figures[-2].shown and dice.chance(0.2):
            write_reason(draft, name, rose=millions[-1] > millions[-2])
    if dice.chance(0.2):
        write_definition(draft, dice.choice(names))
    draft.state(Grid(tuple(lines), periods, currency=currency))


def _write_deal(draft: Draft, currency: str, short: bool) -> None:
    dice = draft.dice
    target = draft.names.company()
    millions = 10 ** dice.uniform(2.4, 3.5)
    price = prose_amount(dice, millions, currency, short)
    part = prose_amount(dice, millions * dice.uniform(0.15, 0.8), currency, short)
    fields = {"target": target, "price": price.shown, "part": part.shown}
    if dice.chance(0.5):
        draft.write(
            "it [bought|acquired] {target} for {price}, [of which {part} was|with {part}] paid in cash and the "
            "rest in shares.",
            **fields,
        )
        draft.state(
            Remainder(
                f"the amount paid in shares for {target}",
                f"how much of the price of {target} was not paid in cash",
                price,
                part,
            )
        )
    else:
        draft.write(
            "it [paid|spent] {price} [for|to buy] {target} and [a further|another|] {part} [on|for] its debts.",
            **fields,
        )
        draft.state(
            Combined(
                f"the cost of {target} including its debts",
                f"how much was spent on {target} and its debts",
                price,
                part,
            )
        )


def _write_rate(draft: Draft, currency: str, short: bool) -> None:
    dice = draft.dice
    amount = prose_amount(dice, 10 ** dice.uniform(1, 3.8), currency, short)
    rate = percent_figure(Decimal(dice.uniform(2, 12)))
    whole = dice.randint(5, 80)
    share = Figure(Decimal(whole), dice.say("{n}[%|%| percent| per cent]", n=whole), "percent")
    fields = {"amount": amount.shown, "rate": rate.shown, "share": share.shown, "land": draft.names.country()}
    form = dice.choice(["loan", "exports", "payout"])
    if form == "loan":
        draft.write(
            "[a loan of {amount} [bears|carries] interest at {rate}|it pays {rate} a year on a {amount} loan].",
            **fields,
        )
        draft.state(
            Portion("the annual interest on the loan", "how much interest does the loan cost each year", rate, amount)
        )
    elif form == "exports":
        draft.write(
            "[{land} accounted for {share} of its {amount} in exports|exports were {amount}, {share} of which "
            "went to {land}].",
            **fields,
        )
        land = fields["land"]
        draft.state(Portion(f"the value of exports to {land}", f"how much was exported to {land}", share, amount))
    else:
        draft.write(
            "[it paid out {share} of its {amount} surplus|of a surplus of {amount}, {share} was paid out] as "
            "dividends.",
            **fields,
        )
        draft.state(Portion("the amount paid as dividends", "how much was paid out as dividends", share, amount))


def _write_share_sale(draft: Draft, currency: str, short: bool) -> None:
    dice = draft.dice
    if dice.chance(0.5):
        count = prose_amount(dice, dice.uniform(1.1, 60), "", short=False)
    else:
        count = Style().figure(Decimal(dice.randint(12, 900) * 100))
    price = Style(currency=currency, places=2).figure(Decimal(dice.uniform(3, 90)), with_currency=True)
    verb = dice.choice(["repurchased", "issued", "sold"])
    draft.write(
        "it {verb} {count} shares at [an average price of|a price of|] {price} [per share|each|a share|].",
        verb=verb,
        count=count.shown,
        price=price.shown,
    )
    draft.state(Product(f"the value of the shares {verb}", f"how much were the {verb} shares worth", count, price))


def write_earnings(dice: Dice) -> Passage:
    draft = Draft(dice)
    currency, short = dice.say("[$|$|$|$|£|€|US$|RMB]"), dice.chance(0.25)
    draft.write(
        "{company} [published|reported|announced|released] its [annual|full-year|latest] [results|accounts|figures].",
        company=draft.names.company(),
    )
    extras = dice.sample([_write_deal, _write_rate, _write_share_sale], dice.choice([0, 1, 1, 2]))
    if len(extras) < 2:
        _write_results(draft, currency, short)
    for write in extras:
        write(draft, currency, short)
    return draft.finish()
