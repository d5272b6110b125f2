"""Questions on a game's final score."""

from ..dice import Dice
from ..facts import Result
from .registry import Question, asks, number, span


@asks("passage_span", Result, 2)
def who_won(dice: Dice, result: Result) -> Question:
    verb, team = dice.choice([("won", result.winner), ("won", result.winner), ("lost", result.loser)])
    return span(
        dice.ask(
            "[Which team|What team|Who] {verb} [the|the|this] game?", unseen="Name the side that {verb}.", verb=verb
        ),
        team,
    )


@asks("number", Result, 2)
def points_scored(dice: Dice, result: Result) -> Question:
    team, points = dice.choice([(result.winner, result.won), (result.loser, result.lost)])
    return number(
        dice.ask(
            "How many points did the {team} [score|score in the game|have at the end of the game]?",
            unseen="What was the final tally of the {team}?",
            team=team,
        ),
        points,
    )


@asks("difference", Result, 4)
def margin(dice: Dice, result: Result) -> Question:
    text = dice.ask(
        "How many points did the [{winner} win|{winner} win|{loser} lose] by?",
        "By how many points did the {winner} [win|beat the {loser}]?",
        "How many more points did the {winner} score than the {loser}?",
        "How many points [separated the teams at the end of the game|did the {winner} beat the {loser} by]?",
        unseen="What was the margin of victory for the {winner}?",
        winner=result.winner,
        loser=result.loser,
    )
    return number(text, result.won - result.lost)


@asks("sum", Result, 4)
def total_points(dice: Dice, result: Result) -> Question:
    text = dice.ask(
        "How many [total points|points in total|points] were scored [in the game|by both teams|in the game by both "
        "teams]?",
        unseen="What do the two final scores add up to?",
    )
    return number(text, result.won + result.lost)
