"""Recaps of American football games."""

from dataclasses import dataclass
from decimal import Decimal

from ..dice import Dice
from ..facts import Detail, Game, Measures, Passage, Play, PlayKind, Result, Row
from ..grammar import possessive
from ..printing import NUMBER_WORDS, ORDINALS, article, ordinal
from .draft import Draft

_VERBS = {
    "kick": "kicked/kicking nailed/nailing made/making got/getting hit/hitting booted/booting converted/converting",
    "throw": "threw/throwing completed/completing tossed/tossing fired/firing made/making",
    "find": "found/finding hit/hitting connected_with/connecting_with hooked_up_with/hooking_up_with",
    "catch": "caught/catching hauled_in/hauling_in grabbed/grabbing",
    "get": "got/getting made/making scored_on/scoring_on had/having",
    "run": "ran/running rushed/rushing scrambled/scrambling went/going",
    "return": "returned/returning took/taking ran_back/running_back",
}
_CLAUSES = {
    "field goal": (
        "{scorer} {kick} {a} {n}-yard field goal",
        "{scorer} {kick} {a} {n}-yard [field goal|field goal|field goal|FG]",
        "{scorer} {kick} [{a} {n}-yard field goal|{a} {n} yard field goal|a field goal from {n} yards [out|away|]]",
    ),
    "pass": (
        "{passer} {throw} {a} {n}-yard {td} [pass|pass|pass|strike] to {scorer}",
        "{passer} {throw} {a} {n}-yard {td} pass to {scorer}",
        "{passer} {find} {scorer} [on|for|with] {a} {n}[-|-|-| ]yard {td} [pass|pass|]",
        "{scorer} {catch} {a} {n}-yard {td} [pass|pass|] from {passer}",
        "{passer} {find} {scorer} [for a {td} from {n} yards out|in the end zone for {a} {n}-yard {td}]",
    ),
    "run": (
        "{scorer} {get} {a} {n}-yard {td} run",
        "{scorer} {get} {a} {n}[-|-| ]yard [{td} run|rushing {td}|run for a {td}]",
        "{scorer} {run} [{n} yards [for a {td}|to the end zone for a {td}]|for {a} {n}-yard {td}]",
    ),
    "return": ("{scorer} {return} [an interception|a fumble|a punt|a kickoff|a blocked punt] {n} yards for a {td}",),
}
_PHRASES = {
    "field goal": (
        "{a} {n}-yard field goal [by|from] {scorer}",
        "{scorers} {n}-yard field goal",
        "{a} {n}-yard {bare} field goal",
    ),
    "pass": (
        "{a} {n}-yard {td} pass from {passer} to {scorer}",
        "{passers} {n}-yard {td} pass to {scorer}",
        "{a} {n}-yard {td} [catch|reception] by {scorer} from {passer}",
    ),
    "run": ("{a} {n}-yard {td} run [by|from] {scorer}", "{scorers} {n}-yard {td} run", "{a} {n}-yard {bare} {td} run"),
    "return": ("{a} {n}-yard [interception|fumble|punt|kickoff] return [for a {td} |{td} ]by {scorer}",),
}
_POSITIONS = {
    "field goal": "[kicker|kicker|K|placekicker|rookie kicker|]",
    "pass": "[wide receiver|WR|WR|tight end|TE|rookie WR||]",
    "run": "[running back|RB|RB|fullback|FB|halfback||]",
    "return": "[cornerback|CB|linebacker|LB|safety||]",
    "passer": "[quarterback|QB|QB|rookie quarterback|]",
}


@dataclass
class _Team:
    town: str
    nickname: str
    passers: list[str]
    scorers: dict[str, list[str]]
    points: int = 0


class _Recap(Draft):
    def __init__(self, dice: Dice) -> None:
        super().__init__(dice)
        self.teams = [self._team(), self._team()]
        self.plays: list[Play] = []
        self.introduced: set[str] = set()
        self.td = dice.choice(["touchdown", "touchdown", "TD"])
        self.gives_scores = dice.chance(0.35)
        self.gives_positions = dice.chance(0.65)

    def _team(self) -> _Team:
        person = self.names.person
        scorers = {"field goal": [person()], "pass": [person(), person(), person()], "run": [person(), person()]}
        first = person()
        return _Team(
            self.names.town(), self.names.nickname(), [first] * 9 + [person()], scorers | {"return": [person()]}
        )

    def _mention(self, player: str, role: str) -> str:
        if player in self.introduced:
            return player.split()[-1] if self.dice.chance(0.75) else player
        return self.dice.say(f"{_POSITIONS[role] if self.gives_positions else ''} {player}")

    def _new_play(self, team: _Team, quarter: int, kind: PlayKind, scorer: str = "") -> Play:
        dice = self.dice
        low, high = {
            "field goal": (18, 56),
            "pass": (1, dice.choice([12, 30, 85])),
            "run": (1, dice.choice([5, 15, 75])),
            "return": (15, 99),
        }[kind]
        passer = dice.choice(team.passers) if kind == "pass" else ""
        scorer = scorer or dice.choice(team.scorers[kind])
        return Play(kind, dice.randint(low, high), "", scorer, passer, team.nickname, quarter)

    def _record(self, team: _Team, play: Play, text: str) -> None:
        forms = (f"{play.yards}-yard", f"{play.yards} yards", f"{play.yards} yard", str(play.yards))
        shown = next(form for form in forms if f" {form}" in text)
        self.plays.append(Play(play.kind, play.yards, shown, play.scorer, play.passer, play.team, play.quarter))
        self.introduced.update((play.scorer, play.passer))
        team.points += 3 if play.kind == "field goal" else 7

    def _fields(self, play: Play, gerund: bool) -> dict[str, object]:
        scorer = self._mention(play.scorer, play.kind)
        passer = self._mention(play.passer, "passer") if play.passer else ""
        verbs = {
            key: self.dice.choice(forms.split()).split("/")[gerund].replace("_", " ") for key, forms in _VERBS.items()
        }
        return {
            **verbs, "scorer": scorer, "scorers": possessive(scorer), "bare": play.scorer, "passer": passer,
            "passers": possessive(passer), "n": play.yards, "a": article(play.yards), "td": self.td,
        }  # fmt: skip

    def _describe(self, team: _Team, quarter: int, form: str) -> str:
        """Adds one score or two, and words them as a "clause", a "gerund" or a "phrase"."""
        dice = self.dice
        kinds: list[PlayKind] = ["field goal", "pass", "run", "return"]
        play = self._new_play(team, quarter, dice.choices(kinds, [38, 37, 21, 4])[0])
        fields = self._fields(play, form == "gerund")
        if play.kind != "return" and form != "phrase" and dice.chance(0.13):
            return self._describe_pair(team, play, fields)
        text = dice.say(*(_PHRASES if form == "phrase" else _CLAUSES)[play.kind], **fields)
        if play.yards == 1:
            text = text.replace("1 yards", "1 yard")
        self._record(team, play, text)
        return text

    def _describe_pair(self, team: _Team, play: Play, fields: dict[str, object]) -> str:
        yards = self._new_play(team, play.quarter, play.kind).yards
        templates = {
            "field goal": "{scorer} {kick} [{a} {n}-yard and {b} {m}-yard field goal|{a} {n} and {b} {m}-yard field "
            "goal|"
            "[two|a pair of|] field goals [from|of] {n} and {m} yards]",
            "pass": "{passer} {throw} {a} {n}-yard and {b} {m}-yard {td} pass to {scorer}",
            "run": "{scorer} {get} {a} {n}-yard and {b} {m}-yard {td} run",
        }
        text = self.dice.say(templates[play.kind], **fields, m=yards, b=article(yards))
        self._record(team, play, text)
        self._record(team, Play(play.kind, yards, "", play.scorer, play.passer, play.team, play.quarter), text)
        return text

    def _reaction(self, team: _Team, other: _Team, before: int) -> str:
        if not before and not other.points:
            return "[struck first|scored first|drew first blood|took the early lead|opened the scoring]"
        if before > other.points:
            return "[increased their lead|extended their lead|pulled away|kept it up|scored again]"
        if team.points > other.points:
            return "[took the lead|would take the lead|went ahead|responded|answered|rallied|moved in front]"
        if team.points == other.points:
            return "[tied the game|would tie the game|drew even|answered|replied]"
        return "[responded|answered|would answer|replied|tried to rally|cut the lead|fought back|tried to come back]"

    def score(self, quarter: int, opens_quarter: bool) -> None:
        dice = self.dice
        team, other = dice.sample(self.teams, 2)
        before = team.points
        form = dice.choice(["clause", "clause", "gerund", "phrase"])
        text = dice.say(
            "[as|as|when]" if form == "clause" else "with" if form == "gerund" else "[with|with|on|thanks to]"
        )
        text += " " + self._describe(team, quarter, form)
        if dice.chance(0.2):
            text += (
                dice.say("[, followed by|, followed by|, along with]")
                + " "
                + self._describe(team, quarter, dice.choice(["gerund", "phrase"]))
            )
        if self.gives_scores and dice.chance(0.6):
            high, low = sorted((team.points, other.points), reverse=True)
            text += dice.say(
                "[, making the score|, to make it|, making it|, bringing the score to] {a}-{b}", a=high, b=low
            )
        lead = dice.say(f"[the {team.nickname}|the {team.nickname}|{team.town}] {self._reaction(team, other, before)}")
        if not opens_quarter:
            self.write("[||||afterwards,|later,|on the next drive,] {lead} {text}.", lead=lead, text=text)
            return
        when = dice.say(
            "[in|in|in|in|early in|midway through] the {q} [quarter|quarter|quarter|period]",
            q=ORDINALS[quarter - 1] if dice.chance(0.9) else ordinal(quarter),
        )
        self.write("{when}, {lead} {text}.", "{lead} {when} {text}.", when=when, lead=lead, text=text)

    def open(self) -> None:
        home, away = self.teams
        stadium = self.dice.say("{name} [Field|Stadium|Park]", name=self.names.surname())
        self.write(
            "[coming off their [home|road|] [win over|loss to] the {last},|hoping to rebound from their loss to the "
            "{last},|"
            "trying to snap a [two|three|four]-game losing streak,|after their bye week,|] the {away} [flew|traveled|"
            "went] to "
            "[{stadium}|{stadium}|{town}] for a Week {week} [duel|game|matchup|showdown] [with|against] the {home}.",
            "[in week {week},|for week {week},|] the {home} [hosted|stayed at home to face|went home to play] the "
            "{away} [at {stadium}|].",
            "the {away} [visited|faced|met] the {home}.",
            last=self.names.nickname(),
            stadium=stadium,
            town=home.town,
            week=self.dice.randint(2, 17),
            home=f"{home.town} {home.nickname}",
            away=f"{away.town} {away.nickname}",
        )
        if stadium in self.sentences[-1]:
            self.state(Detail("where", self.dice.say("[was the game played|did the game take place]"), stadium))

    def digress(self) -> None:
        """Something that is no score, so that not every number and name counts."""
        dice, player = self.dice, self.names.person()
        deed = dice.choice(
            ["fumbled", "was injured", "intercepted a pass", "recovered a fumble", "was sacked", "missed a field goal"]
        )
        if any(deed == fact.predicate for fact in self.facts if isinstance(fact, Detail)):
            return
        self.write(
            "[on the next possession,|soon after,|] {player} {deed} [at the {line}-yard line|with "
            "{minutes}:{seconds} [left|remaining]|].",
            player=player,
            deed=deed,
            line=dice.randint(2, 49),
            minutes=dice.randint(1, 9),
            seconds=dice.randint(10, 59),
        )
        self.state(Detail(dice.choice(["who", "which player"]), deed, player))

    def halftime(self) -> None:
        behind, ahead = sorted(self.teams, key=lambda team: team.points)
        if ahead.points > behind.points:
            self.write(
                "the {ahead} [led|were ahead|were up] {a}-{b} at [halftime|the half|the break].",
                "the {ahead} [took|carried] a lead of {a}-{b} into halftime.",
                "the {behind} trailed [{a}-{b}|{b}-{a}] at [halftime|the half].",
                ahead=ahead.nickname,
                behind=behind.nickname,
                a=ahead.points,
                b=behind.points,
            )
            self.state(Result(ahead.nickname, behind.nickname, ahead.points, behind.points, halftime=True))

    def drive(self) -> None:
        """Yards that belong to no score."""
        dice = self.dice
        self.write(
            "the {team} [drove|marched|moved] {far} yards in {plays} plays[, but had to punt|, but turned the ball "
            "over on downs| before the drive stalled].",
            "{player} [had|broke off] a [run|catch|punt return] of {far} yards, but the {team} [could not score|went "
            "no further|were forced to punt].",
            "the teams [traded|exchanged] punts on their next [two|three|] possessions.",
            team=dice.choice(self.teams).nickname,
            player=self.names.person(),
            far=dice.randint(15, 70),
            plays=dice.randint(4, 14),
        )

    def close(self) -> None:
        dice = self.dice
        loser, winner = sorted(self.teams, key=lambda team: team.points)
        if winner.points > loser.points and dice.chance(0.45):
            self.write(
                "the {winner} [won|won the game|held on to win|went on to win] [by a score of|||] {won}-{lost}.",
                "the {loser} [lost|fell|lost the game] {won}-{lost}.",
                "the final score was {won}-{lost} [for|in favor of] the {winner}.",
                "with the {won}-{lost} [win, the {winner} improved|loss, the {loser} fell] to {wins}-{losses}.",
                winner=winner.nickname, loser=loser.nickname, won=winner.points, lost=loser.points,
                wins=dice.randint(1, 8), losses=dice.randint(1, 8),
            )  # fmt: skip
            self.state(Result(winner.nickname, loser.nickname, winner.points, loser.points))
        elif winner.points > loser.points and dice.chance(0.5):
            wins, losses = dice.sample(range(1, 9), 2)
            team, outcome = dice.choice([(winner, "win, the {} improved"), (loser, "loss, the {} fell")])
            self.write(f"with the {outcome.format(team.nickname)} to {wins}-{losses}.")
            self.state(
                Detail(
                    "how many",
                    dice.say(
                        f"[wins did the {team.nickname} have|games had the {team.nickname} won] [after this game|]"
                    ),
                    str(wins),
                ),
                Detail(
                    "how many",
                    dice.say(
                        f"[losses did the {team.nickname} have|games had the {team.nickname} lost] [after this game|]"
                    ),
                    str(losses),
                ),
            )
        if dice.chance(0.12):
            rows = tuple(Row(team.passers[0], Decimal(dice.randint(170, 420))) for team in self.teams)
            parts = [
                dice.say(
                    "{who} [completed {made} of {tried} passes|was {made}-of-{tried}|threw] for {yards} yards [and "
                    "{picks} interceptions||]",
                    who=row.label,
                    made=dice.randint(12, 27),
                    tried=dice.randint(28, 45),
                    yards=row.value,
                    picks=dice.choice(NUMBER_WORDS[2:5]),
                )
                for row in rows
            ]
            self.write("{a}, while {b}.", a=parts[0], b=parts[1])
            self.state(Measures(rows, "quarterback", "passing yards"))


def write_game(dice: Dice) -> Passage:
    recap = _Recap(dice)
    recap.open()
    quarters = sorted(dice.choices([1, 2, 3, 4], k=dice.choice([2, 3, 3, 3, 4, 4, 4, 5, 5, 6])))
    for index, quarter in enumerate(quarters):
        recap.score(quarter, quarter not in quarters[:index])
        if dice.chance(0.12):
            dice.choice([recap.digress, recap.drive])()
        if quarter <= 2 and quarters[index + 1 : index + 2] in ([3], [4]) and dice.chance(0.25):
            recap.halftime()
    recap.close()
    recap.state(Game(tuple(recap.plays)))
    return recap.finish()
