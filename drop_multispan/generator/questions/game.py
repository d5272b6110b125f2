"""Questions on a game's scoring plays that are answered by spans."""

from collections import Counter

from ..dice import Dice
from ..facts import Game
from ..grammar import possessive
from ..printing import ORDINALS, article
from .conditions import threshold
from .registry import Question, asks, span, spans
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
