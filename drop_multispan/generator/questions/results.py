"""Questions on a game's score at halftime and at the end."""

from ..dice import Dice
from ..facts import Result
from .formulas import added, subtracted
from .registry import Question, asks, number, span

_AT_HALFTIME = "[at halftime|at halftime|at the half|at the end of the first half]"


@asks("passage_span", Result, 2)
def who_won(dice: Dice, result: Result) -> Question:
    ahead = dice.chance(0.65)
    if result.halftime:
        deed = ("[led|was leading|was winning] " if ahead else "[trailed|was losing] ") + _AT_HALFTIME
    else:
        deed = ("won" if ahead else "lost") + " [the|the|this] game"
    text = dice.ask("[Which team|What team|Who] {deed}?", unseen="Name the side that {deed}.", deed=dice.say(deed))
    return span(text, result.winner if ahead else result.loser)


@asks("number", Result, 2)
def points_scored(dice: Dice, result: Result) -> Question:
    team, points = dice.choice([(result.winner, result.won), (result.loser, result.lost)])
    deed = (
        f"[score in the first half|have {_AT_HALFTIME}]"
        if result.halftime
        else "[score|score in the game|have at the end of the game]"
    )
    text = dice.ask(
        "How many points did the {team} {deed}?",
        unseen="What was the {stage} tally of the {team}?",
        team=team,
        deed=dice.say(deed),
        stage="halftime" if result.halftime else "final",
    )
    return number(text, points)


@asks("difference", Result, 4)
def margin(dice: Dice, result: Result) -> Question:
    if result.halftime:
        templates = [
            f"How many points [did the {{winner}} lead|were the {{winner}} leading|did the {{loser}} trail] by "
            f"{_AT_HALFTIME}?"
        ]
    else:
        templates = [
            "How many points did the [{winner} win|{winner} win|{loser} lose] by?",
            "By how many points did the {winner} [win|beat the {loser}]?",
            "How many more points did the {winner} score than the {loser}?",
            "How many points [separated the teams at the end of the game|did the {winner} beat the {loser} by]?",
        ]
    text = dice.ask(
        *templates,
        unseen="What was the {stage} margin of the {winner}?",
        winner=result.winner,
        loser=result.loser,
        stage="halftime" if result.halftime else "final",
    )
    return subtracted(text, result.won, result.lost)


@asks("sum", Result, 4)
def total_points(dice: Dice, result: Result) -> Question:
    when = (
        "[in the first half|in the first half|by halftime]"
        if result.halftime
        else "[in the game|by both teams|in the game by both teams]"
    )
    text = dice.ask(
        "How many [total points|points in total|points] were scored {when}?",
        unseen="What do the two {stage} scores add up to?",
        when=dice.say(when),
        stage="halftime" if result.halftime else "final",
    )
    return added(text, [result.won, result.lost])
