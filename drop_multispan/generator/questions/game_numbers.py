"""Questions on a game's scoring plays that are answered by a number."""

from collections.abc import Sequence

from ..dice import Dice
from ..facts import Game
from ..printing import NUMBER_WORDS
from .conditions import threshold
from .formulas import added, subtracted
from .registry import Question, asks, counted, number
from .selection import select


@asks("count", Game, 5)
def how_many_scores(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 0 if dice.chance(0.15) else 1, player=0.35, team=0.3, period=0.35)
    if not chosen or len(chosen.plays) > 9:
        return None
    text = dice.ask(
        "How many [|||total] {nouns} did {owner} [{verb}|{verb}|{verb}|have] {when}?"
        if chosen.owner
        else "How many [|||total] {nouns} were [{done}|{done}|there] {when}?",
        unseen="What is the number of {nouns} {done} by {owner} {when}?"
        if chosen.owner
        else "What is the number of {nouns} {when}?",
        **chosen.fields | {"when": chosen.when or dice.say("[||in the game|during the game]")},
    )
    return counted(text, len(chosen.plays))


@asks("count", Game, 2)
def how_many_of_that_length(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 2, player=0.2, period=0)
    if not chosen or not (found := threshold(dice, [play.yards for play in chosen.plays], " yards", lengths=True)):
        return None
    text = dice.ask(
        "How many {nouns} {condition} did {owner} {verb}?"
        if chosen.owner
        else "How many {nouns} [were {condition}|{condition} were [{done}|there]]?",
        unseen="Count {the} {nouns} that were {condition}.",
        condition=found[0],
        **chosen.fields,
    )
    return counted(text, sum(found[1])) if sum(found[1]) <= 9 else None


@asks("count", Game, 0.6)
def how_many_players(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2)):
        return None
    players = set(map(chosen.player, chosen.plays))
    text = dice.ask(
        "How many [different|] players {past} [{nouns}|a {noun}] {when}?",
        unseen="What is the number of players with a {noun} {done} {when}?",
        **chosen.fields,
    )
    return counted(text, len(players)) if "" not in players and len(players) <= 9 else None


@asks("number", Game, 8)
def how_long(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 2, player=0.25, team=0.1)
    if not chosen or not (found := chosen.single_out(dice)):
        return None
    text = dice.ask(
        "How many yards [was|was|was|long was] {the} {which} {noun} {when}?",
        unseen="What distance in yards did {the} {which} {noun} {when} cover?",
        **chosen.fields | {"when": chosen.when or dice.say("[|||of the game]")}, which=found[0],
    )  # fmt: skip
    return number(text, found[1].yards)


@asks("number", Game, 1.5)
def how_long_was_his(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 1, player=1)
    if not chosen or len(chosen.plays) > 1:
        return None
    return number(
        dice.ask(
            "How many yards was {the} [|only] {noun} {when}?",
            unseen="From what distance in yards did {owner} {verb} a {noun} {when}?",
            **chosen.fields,
        ),
        chosen.plays[0].yards,
    )


def _how_much_longer(dice: Dice, a: str, b: str, yards: Sequence[int]) -> Question:
    gap = yards[0] - yards[1]
    if gap < 0 and dice.chance(0.7):
        a, b, gap = b, a, -gap
    text = dice.ask(
        "How many yards {longer} was {a} [than|than|compared to] {b}?",
        "How many [yards {longer}|{more} yards] was {a} [than|compared to|over] {b}?",
        "How many yards [difference [is|was] there|difference was|is the difference] between {a} and {b}?",
        unseen="By what number of yards did {a} differ from {b}?",
        a=a, b=b, longer="longer" if gap > 0 else "shorter", more="more" if gap > 0 else "fewer",
    )  # fmt: skip
    return subtracted(text, max(yards), min(yards))


@asks("difference", Game, 4)
def longest_less_shortest(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, player=0.35, period=0)):
        return None
    yards = [play.yards for play in chosen.plays]
    ordered = sorted(yards)
    options = [("longest", "shortest", (ordered[-1], ordered[0]))] * 3 + [
        ("first", "second", (yards[0], yards[1])),
        ("first", "last", (yards[0], yards[-1])),
    ]
    if len(set(ordered[-3:])) == 3:
        options.append(("longest", "second longest", (ordered[-1], ordered[-2])))
    a, b, lengths = dice.choice(options)
    gap = lengths[0] - lengths[1]
    second = dice.say(
        "{his} {b} [{noun}|{noun}|one|]" if gap > 0 else "{the} {b} {noun}",
        his="his" if chosen.owner else "the",
        b=b,
        **chosen.fields,
    )
    return _how_much_longer(dice, dice.say("{the} {a} {noun}", a=a, **chosen.fields), second, lengths) if gap else None


@asks("difference", Game, 2)
def one_play_less_another(dice: Dice, game: Game) -> Question | None:
    named = []
    for _ in range(2):
        if not (chosen := select(dice, game, 1, player=0.6, period=0)) or not (found := chosen.single_out(dice)):
            return None
        named.append(
            (
                dice.say("{the} {which} {noun}", which=found[0] if len(chosen.plays) > 1 else "", **chosen.fields),
                found[1].yards,
            )
        )
    (a, first), (b, second) = named
    return _how_much_longer(dice, a, b, (first, second)) if first != second else None


def _total_yards(dice: Dice, game: Game, fewest: int, most: int) -> Question | None:
    chosen = select(dice, game, fewest, player=0.55, team=0.15)
    if not chosen or len(chosen.plays) > most:
        return None
    templates = [
        "How many [total yards|yards in total|combined yards] were [all of|all|] {the} {nouns} {when}?",
        "How many [total|] yards of {nouns} "
        + ("did {owner} {verb} {when}?" if chosen.owner else "were {done} {when}?"),
    ]
    if chosen.owner:
        templates.append("How many [total|] yards did {owner} [have|get] [on|in|from] {nouns} {when}?")
    return added(
        dice.ask(*templates, unseen="What do the yards of {the} {nouns} {when} add up to?", **chosen.fields),
        [play.yards for play in chosen.plays],
    )


@asks("sum", Game, 3)
def total_of_two(dice: Dice, game: Game) -> Question | None:
    return _total_yards(dice, game, 2, 2)


@asks("long_sum", Game, 3)
def total_of_several(dice: Dice, game: Game) -> Question | None:
    return _total_yards(dice, game, 3, 4)


def _total_of_longest(dice: Dice, game: Game, size: int) -> Question | None:
    if not (chosen := select(dice, game, size + 1, period=0)):
        return None
    longest = dice.chance(0.6)
    text = dice.ask(
        "How many [total|] yards were the {size} {which} {nouns} [combined|together]?",
        unseen="What do the {size} {which} {nouns} add up to?",
        size=NUMBER_WORDS[size],
        which="longest" if longest else "shortest",
        **chosen.fields,
    )
    return added(text, sorted((play.yards for play in chosen.plays), reverse=longest)[:size])


@asks("sum", Game)
def total_of_two_longest(dice: Dice, game: Game) -> Question | None:
    return _total_of_longest(dice, game, 2)


@asks("long_sum", Game)
def total_of_three_longest(dice: Dice, game: Game) -> Question | None:
    return _total_of_longest(dice, game, 3)
