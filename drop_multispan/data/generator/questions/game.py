"""Questions on the scores of a football game."""

from collections import Counter

from ..dice import Dice
from ..facts import Game
from ..grammar import possessive
from ..printing import NUMBER_WORDS, ORDINALS, article
from .conditions import threshold
from .registry import Question, asks, number, span, spans
from .selection import select


@asks("passage_span", Game, 7)
def who_made_it(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 2)
    if not chosen or not (found := chosen.single_out(dice)) or not (player := chosen.player(found[1])):
        return None
    text = dice.ask(
        "[Who|Who|Which player|Which player|What player] {past} the {which} {noun} {when}?",
        unseen="The {which} {noun} {when} was {done} by whom?",
        **chosen.fields | {"when": chosen.when or dice.say("[||of the game|in the game]")}, which=found[0],
    )  # fmt: skip
    return span(text, player)


@asks("passage_span", Game, 1.5)
def who_from_that_distance(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 1, period=0)):
        return None
    play = dice.choice(chosen.plays)
    if not chosen.player(play) or sum(other.yards == play.yards for other in chosen.plays) > 1:
        return None
    text = dice.ask(
        "[Who|Which player] {past} [{a}|the] {n}[-| ]yard {noun}?",
        unseen="Name the player with the {noun} of {n} yards.",
        a=article(play.yards),
        n=play.yards,
        **chosen.fields,
    )
    return span(text, chosen.player(play))


@asks("passage_span", Game)
def who_made_most(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 3, period=0)):
        return None
    ranked = Counter(map(chosen.player, chosen.plays))
    (player, most), *others = ranked.most_common()
    if "" in ranked or not others or others[0][1] == most:
        return None
    return span(
        dice.ask(
            "[Who|Which player] {past} [the most|more] {nouns}?",
            unseen="Who led all players in {nouns} {done}?",
            **chosen.fields,
        ),
        player,
    )


@asks("passage_span", Game, 2)
def who_scored_first(dice: Dice, game: Game) -> Question | None:
    which, play = dice.choice([("first", game.plays[0]), ("last", game.plays[-1])])
    asking, answer = dice.choice([("[Which|What] team", play.team), ("[Which|What] player", play.scorer)])
    text = dice.ask(
        "{asking} scored [{which}|{which} in the game|the {which} points of the game]?",
        unseen="{asking} was the {which} to put points on the board?",
        asking=dice.say(asking),
        which=which,
    )
    return span(text, answer) if answer and len(game.plays) > 1 else None


@asks("passage_span", Game)
def which_team_made_it(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 2, period=0)
    if not chosen or not (found := chosen.single_out(dice)) or not found[1].team:
        return None
    return span(
        dice.ask(
            "[Which|What] team [scored|had] the {which} {noun} [of the game|]?",
            unseen="The {which} {noun} belonged to which side?",
            which=found[0],
            **chosen.fields,
        ),
        found[1].team,
    )


@asks("passage_span", Game)
def what_length(dice: Dice, game: Game) -> Question | None:
    chosen = select(dice, game, 2, player=0.15, team=0.15)
    if not chosen or not (found := chosen.single_out(dice)):
        return None
    text = dice.ask(
        "[How long|What] was {the} {which} {noun} {when}?",
        unseen="Give the length of {the} {which} {noun} {when}.",
        which=found[0],
        **chosen.fields,
    )
    return span(text, found[1].shown)


@asks("passage_span", Game)
def who_was_on_the_other_end(dice: Dice, game: Game) -> Question | None:
    play = dice.choice(game.plays)
    thrown = [other for other in game.plays if other.passer == play.passer]
    if not play.passer or (len(thrown) > 1 and play not in (thrown[0], thrown[-1])) or thrown.count(play) > 1:
        return None
    which = "" if len(thrown) == 1 else "first" if play == thrown[0] else "last"
    text = dice.ask(
        "[Who|Which player] caught {passers} {which} [touchdown|TD] pass?",
        "Who did {passer} throw his {which} [touchdown|TD] pass to?",
        unseen="The {which} touchdown pass by {passer} went to whom?",
        passer=play.passer,
        passers=possessive(play.passer),
        which=which,
    )
    return span(text, play.scorer)


@asks("question_span", Game, 0.4)
def field_goals_or_touchdowns(dice: Dice, game: Game) -> Question | None:
    kicks = sum(play.kind == "field goal" for play in game.plays)
    counts = {"field goals": kicks, "touchdowns": len(game.plays) - kicks}
    a, b = dice.sample(list(counts), 2)
    text = dice.ask(
        "Were [there more {a} or {b}|more {a} or {b} scored] [in the game|]?",
        unseen="Of {a} and {b}, which did the game have more of?",
        a=a,
        b=b,
    )
    return span(text, a if counts[a] > counts[b] else b) if counts[a] != counts[b] else None


@asks("question_span", Game)
def which_of_two_players(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, period=0)):
        return None
    yards: dict[str, list[int]] = {}
    by_team = dice.chance(0.3)
    for play in chosen.plays:
        yards.setdefault(play.team if by_team else chosen.player(play), []).append(play.yards)
    if len(yards) < 2 or "" in yards:
        return None
    a, b = dice.sample(list(yards), 2)
    what, key = dice.choice(
        [
            ("more {nouns}", lambda name: len(yards[name])),
            ("more {nouns}", lambda name: len(yards[name])),
            ("[fewer|less] {nouns}", lambda name: -len(yards[name])),
            ("the [longer|longest] {noun}", lambda name: max(yards[name])),
            ("the [shorter|shortest] {noun}", lambda name: -min(yards[name])),
        ]
    )
    if key(a) == key(b):
        return None
    text = dice.ask(
        "{who} {past} {what}[,|,|:] {prefix} {a} or {prefix} {b}?",
        "Did {prefix} {a} or {prefix} {b} {verb} {what}?",
        unseen="Out of {prefix} {a} and {prefix} {b}, who {past} {what}?",
        who="Which team" if by_team else dice.say("[Who|Which player]"),
        prefix="the" * by_team,
        what=dice.say(what, **chosen.fields),
        a=a,
        b=b,
        **chosen.fields,
    )
    return span(text, max(a, b, key=key))


@asks("question_span", Game, 0.4)
def which_of_two_quarters(dice: Dice, game: Game) -> Question | None:
    if not all(play.quarter for play in game.plays) or not (chosen := select(dice, game, 2, period=0)):
        return None
    counts = Counter(play.quarter for play in chosen.plays)
    a, b = dice.sample([1, 2, 3, 4], 2)
    text = dice.ask(
        "Were [there|] more {nouns} {done} in the {a} or [the|] {b} quarter?",
        unseen="Of the {a} and {b} quarters, which saw more {nouns}?",
        a=ORDINALS[a - 1],
        b=ORDINALS[b - 1],
        **chosen.fields,
    )
    return span(text, ORDINALS[max(a, b, key=lambda quarter: counts[quarter]) - 1]) if counts[a] != counts[b] else None


@asks("multi_span", Game, 5)
def which_players(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, period=0.25)):
        return None
    plays, condition = chosen.plays, ""
    if dice.chance(0.35):
        if not (found := threshold(dice, [play.yards for play in plays], " yards", lengths=True)):
            return None
        condition = found[0] if "er than" in found[0] else dice.say("[of|] {c}", c=found[0])
        plays = tuple(play for play, kept in zip(plays, found[1], strict=True) if kept)
    elif chosen.verb == "catch" and dice.chance(0.5) and all(play.passer for play in plays):
        passer = dice.choice(plays).passer
        plays, condition = tuple(play for play in plays if play.passer == passer), f"from {passer}"
    elif dice.chance(0.2) and plays[0].team:
        side = dice.choice(plays).team
        plays, condition = tuple(play for play in plays if play.team == side), f"for the {side}"
    players = [chosen.player(play) for play in plays]
    text = dice.ask(
        "[Which players|Which players|Which players|What players|Who|Who all] {past} {nouns} {condition} {when}?",
        unseen="Name everyone who {past} a {noun} {condition} {when}.",
        condition=condition,
        **chosen.fields,
    )
    return spans(text, players) if all(players) else None


@asks("multi_span", Game, 3)
def all_lengths(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, player=0.8, period=0.1)) or len(
        {play.yards for play in chosen.plays}
    ) < len(chosen.plays):
        return None
    templates = ["How [long|many yards] were [each of|each of|all of|] {the} {nouns} {when}?"]
    if chosen.owner:
        templates += [
            "[What all|What all|Which] {nouns} did {owner} {verb} {when}?",
            "From what distances did {owner} {verb} {nouns} {when}?",
        ]
    return spans(
        dice.ask(*templates, unseen="List the lengths of {the} {nouns} {when}.", **chosen.fields),
        (play.shown for play in chosen.plays),
    )


@asks("multi_span", Game, 1.5)
def two_longest(dice: Dice, game: Game) -> Question | None:
    longest = dice.chance(0.7)
    if not (chosen := select(dice, game, 3, period=0.05)) or not chosen.by_length(1, longest):
        return None
    plays = sorted(chosen.plays, key=lambda play: play.yards, reverse=longest)[:2]
    text = dice.ask(
        "[What are|What were|How long were] the [top two|two] {which} {nouns} [{done}|] {when}?",
        unseen="Give the distances of the two {which} {nouns} {when}.",
        which="longest" if longest else "shortest",
        **chosen.fields,
    )
    return spans(text, (play.shown for play in plays))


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
    return number(text, len(chosen.plays))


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
    return number(text, sum(found[1])) if sum(found[1]) <= 9 else None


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
    return number(text, len(players)) if "" not in players and len(players) <= 9 else None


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


def _how_much_longer(dice: Dice, a: str, b: str, gap: int) -> Question:
    if gap < 0 and dice.chance(0.7):
        a, b, gap = b, a, -gap
    text = dice.ask(
        "How many yards {longer} was {a} [than|than|compared to] {b}?",
        "How many [yards {longer}|{more} yards] was {a} [than|compared to|over] {b}?",
        "How many yards [difference [is|was] there|difference was|is the difference] between {a} and {b}?",
        unseen="By what number of yards did {a} differ from {b}?",
        a=a, b=b, longer="longer" if gap > 0 else "shorter", more="more" if gap > 0 else "fewer",
    )  # fmt: skip
    return number(text, abs(gap))


@asks("difference", Game, 4)
def longest_less_shortest(dice: Dice, game: Game) -> Question | None:
    if not (chosen := select(dice, game, 2, player=0.35, period=0)):
        return None
    yards = [play.yards for play in chosen.plays]
    ordered = sorted(yards)
    options = [("longest", "shortest", ordered[-1] - ordered[0])] * 3 + [
        ("first", "second", yards[0] - yards[1]),
        ("first", "last", yards[0] - yards[-1]),
    ]
    if len(set(ordered[-3:])) == 3:
        options.append(("longest", "second longest", ordered[-1] - ordered[-2]))
    a, b, gap = dice.choice(options)
    second = dice.say(
        "{his} {b} [{noun}|{noun}|one|]" if gap > 0 else "{the} {b} {noun}",
        his="his" if chosen.owner else "the",
        b=b,
        **chosen.fields,
    )
    return _how_much_longer(dice, dice.say("{the} {a} {noun}", a=a, **chosen.fields), second, gap) if gap else None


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
    return _how_much_longer(dice, a, b, first - second) if first != second else None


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
    return number(
        dice.ask(*templates, unseen="What do the yards of {the} {nouns} {when} add up to?", **chosen.fields),
        sum(play.yards for play in chosen.plays),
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
    return number(text, sum(sorted((play.yards for play in chosen.plays), reverse=longest)[:size]))


@asks("sum", Game)
def total_of_two_longest(dice: Dice, game: Game) -> Question | None:
    return _total_of_longest(dice, game, 2)


@asks("long_sum", Game)
def total_of_three_longest(dice: Dice, game: Game) -> Question | None:
    return _total_of_longest(dice, game, 3)
