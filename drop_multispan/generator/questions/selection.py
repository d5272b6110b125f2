"""The scores of a game that a question is about: a type of play, narrowed by player, team or period."""

from dataclasses import dataclass

from ..dice import Dice
from ..facts import Game, Play
from ..grammar import plural, possessive
from ..printing import ORDINALS, ordinal

_TOUCHDOWNS = ("pass", "run", "return")
# Kinds of play, their name, and the verbs for them (base/past/participle).
_TYPES = (
    (("field goal",), "field goal", "kick/kicked/kicked kick/kicked/kicked make/made/made score/scored/scored"),
    (_TOUCHDOWNS, "[touchdown|touchdown|touchdown|TD]", "score/scored/scored score/scored/scored have/had/made"),
    (("pass",), "[touchdown pass|touchdown pass|TD pass]", "throw/threw/thrown"),
    (("pass",), "[touchdown pass|touchdown pass|TD pass|touchdown reception]", "catch/caught/caught"),
    (("run",), "[touchdown run|rushing touchdown|TD run]", "score/scored/scored have/had/made"),
)


@dataclass(frozen=True)
class Selection:
    plays: tuple[Play, ...]
    noun: str
    verb: str
    past: str
    participle: str
    owner: str
    when: str

    def player(self, play: Play) -> str:
        return play.passer if self.verb == "throw" else play.scorer

    @property
    def fields(self) -> dict[str, str]:
        """The words with which a template names these plays."""
        return {
            "noun": self.noun,
            "nouns": plural(self.noun),
            "verb": self.verb,
            "past": self.past,
            "done": self.participle,
            "owner": self.owner,
            "the": possessive(self.owner) if self.owner else "the",
            "when": self.when,
        }

    def by_length(self, rank: int, longest: bool) -> Play | None:
        """The play at this rank, counted from 0, unless it ties with a neighbour or a play before it."""
        ordered = sorted(self.plays, key=lambda play: play.yards, reverse=longest)
        leading = [play.yards for play in ordered[: rank + 2]]
        return ordered[rank] if rank < len(ordered) and len(set(leading)) == len(leading) else None

    def single_out(self, dice: Dice) -> tuple[str, Play] | None:
        """A play, and the adjective that identifies it."""
        if dice.chance(0.68):
            longest = dice.chance(0.62)
            rank = int(len(self.plays) > 2 and dice.chance(0.25))
            play = self.by_length(rank, longest)
            return ("second " * rank + ("longest" if longest else "shortest"), play) if play else None
        index = dice.choice([0, 0, 0, -1, -1, 1 if len(self.plays) > 1 else 0])
        return dice.choice(["last", "last", "final"]) if index < 0 else ORDINALS[index], self.plays[index]


def select(
    dice: Dice, game: Game, fewest: int, player: float = 0, team: float = 0, period: float = 0.2
) -> Selection | None:
    """At least `fewest` plays; the other arguments are the chances of narrowing by each."""
    for _ in range(4):
        kinds, noun, verbs = dice.choices(_TYPES, [40, 22, 16, 10, 12])[0]
        verb, past, participle = dice.choice(verbs.split()).split("/")
        plays = [play for play in game.plays if play.kind in kinds]
        owner = when = ""
        if not plays:
            continue
        if dice.chance(player):
            players = [play.passer if verb == "throw" else play.scorer for play in plays]
            owner = dice.choice(players)
            # Whether a passer "scores" his touchdown passes is a matter of opinion.
            if not all(players) or (kinds == _TOUCHDOWNS and any(play.passer == owner for play in plays)):
                continue
            plays = [play for play, name in zip(plays, players, strict=True) if name == owner]
            owner = owner.split()[-1] if dice.chance(0.3) else owner
        elif dice.chance(team) and all(play.team for play in plays):
            side = dice.choice(game.plays).team
            plays, owner = [play for play in plays if play.team == side], f"the {side}"
        if dice.chance(period) and all(play.quarter for play in game.plays):
            when, quarters = _period(dice, dice.choice(game.plays).quarter)
            plays = [play for play in plays if play.quarter in quarters]
        if len(plays) >= fewest:
            return Selection(tuple(plays), dice.say(noun), verb, past, participle, owner, when)
    return None


def _period(dice: Dice, quarter: int) -> tuple[str, tuple[int, ...]]:
    if dice.chance(0.5):
        return f"in the {ORDINALS[quarter - 1] if dice.chance(0.85) else ordinal(quarter)} quarter", (quarter,)
    if quarter <= 2:
        return dice.choice(["in the first half"] * 4 + ["before halftime"]), (1, 2)
    return dice.choice(["in the second half"] * 4 + ["after halftime"]), (3, 4)
