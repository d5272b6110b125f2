"""Questions on lists and on single stated details."""

from decimal import Decimal

from ..dice import Dice
from ..facts import Detail, Details, Listing
from ..printing import NUMBER_WORDS
from .registry import Question, asks, counted, number, span, spans


@asks("multi_span", Listing, 5)
def which_items(dice: Dice, listing: Listing) -> Question | None:
    items = list(listing.items)
    if len(items) > 7:
        return None
    if not listing.noun:
        known = items.pop(dice.randrange(len(items)))
        text = dice.ask(
            "[What|Which others|What else|Which ones] [are|were] [listed|mentioned|named] [along with|together with|"
            "alongside|besides] {known}?",
            unseen="What shares a list with {known}?",
            known=known,
        )
        return spans(text, items)
    if len(items) > 2 and dice.chance(0.15):
        known = items.pop(dice.randrange(len(items)))
        return spans(
            dice.ask(
                "[Besides|Other than|Apart from] {known}, [which|what] {noun} {predicate}?",
                unseen="Leaving {known} aside, which {noun} {predicate}?",
                known=known,
                noun=listing.noun,
                predicate=listing.predicate,
            ),
            items,
        )
    text = dice.ask(
        "[Which|What] [||{size}] {noun} {predicate}?",
        unseen="Listing them all, which {noun} {predicate}?",
        size=NUMBER_WORDS[len(items)],
        noun=listing.noun,
        predicate=listing.predicate,
    )
    return spans(text, items)


def _count(dice: Dice, listing: Listing) -> Question:
    return counted(
        dice.ask(
            "How many [|||different] {noun} {predicate}?",
            unseen="What number of {noun} {predicate}?",
            noun=listing.noun,
            predicate=listing.predicate,
        ),
        len(listing.items),
    )


@asks("count", Listing, 3)
def how_many_items(dice: Dice, listing: Listing) -> Question | None:
    return _count(dice, listing) if listing.noun and len(listing.items) <= 9 else None


@asks("large_count", Listing)
def how_many_of_a_long_list(dice: Dice, listing: Listing) -> Question | None:
    return _count(dice, listing) if listing.noun and 10 <= len(listing.items) <= 20 else None


def _detail(dice: Dice, detail: Detail | Details) -> str:
    text = dice.ask(
        "{asking} {predicate}?",
        unseen="Going by the text, {asking} {predicate}?",
        asking=detail.asking,
        predicate=detail.predicate,
    )
    as_a_search = detail.searched and not dice.held_out and dice.chance(0.4)
    return text.lower().removesuffix("?") if as_a_search else text


@asks("passage_span", Detail, 0.7)
def named_detail(dice: Dice, detail: Detail) -> Question | None:
    return None if detail.asking == "how many" else span(_detail(dice, detail), detail.answer)


@asks("multi_span", Details, 4)
def named_details(dice: Dice, details: Details) -> Question | None:
    return spans(_detail(dice, details), details.answers)


@asks("number", Detail, 0.5)
def counted_detail(dice: Dice, detail: Detail) -> Question | None:
    return number(_detail(dice, detail), Decimal(detail.answer)) if detail.asking == "how many" else None
