"""Reads the scores of a football game, provided that every mention of a score is understood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from ..facts import Game, Play, PlayKind
from ..printing import ORDINALS
from .patterns import CAPITALISED, NOT_A_NAME

_TEAMS = (
    "49ers|Bears|Bengals|Bills|Broncos|Browns|Buccaneers|Bucs|Cardinals|Cards|Chargers|Chiefs|Colts|Cowboys|Dolphins|"
    "Eagles|Falcons|Giants|Jaguars|Jags|Jets|"
    "Lions|Niners|Oilers|Packers|Panthers|Patriots|Pats|Raiders|Rams|Ravens|Redskins|Saints|Seahawks|Steelers|Texans|"
    "Titans|Vikings"
)
_TOWNS = (
    "Arizona|Atlanta|Baltimore|Buffalo|Carolina|Chicago|Cincinnati|Cleveland|Dallas|Denver|Detroit|Green Bay|Houston|"
    "Indianapolis|Indy|Jacksonville|Kansas City|"
    r"Los Angeles|Miami|Minnesota|New England|New Orleans|New York|Oakland|Philadelphia|Pittsburgh|San Diego|San "
    r"Francisco|Seattle|St\. Louis|Tampa Bay|Tampa|Tennessee|Washington"
)
_POSITIONS = "QB|RB|WR|TE|FB|HB|K|PK|CB|LB|DE|DT|FS|SS|[Qq]uarterback|[Kk]icker|[Rr]ookie|[Rr]eceiver|[Ff]ullback"
_PREFIX = re.compile(rf".*\b(?:{_TEAMS}|{_POSITIONS}) ")
_NO_PLAYER = re.compile(rf"{_TEAMS}|{_TOWNS}|{_POSITIONS}")
_PERSON = rf"{CAPITALISED}(?: {CAPITALISED}){{0,4}}"
_PARTS = {
    "scorer": rf"(?P<scorer>{_PERSON})",
    "passer": rf"(?P<passer>{_PERSON})",
    "role": rf"(?:(?:the |his |a )?(?:{_TEAMS})'? )?(?:(?:rookie|backup|veteran|wide|receiver|tight|end|running|back|"
    r"fullback|halfback|quarterback|kicker|placekicker) )*",
    "length": r"(?P<shown>(?P<yards>\d\d?)[- ]yard)",
    "distance": r"(?P<shown>(?P<yards>\d\d?) yards?)",
    "td": "(?:touchdown|TD)",
    "fg": "(?:field goal|FG)",
    "a": "(?:an?|another|the game-winning|a game-winning)",
    "helped": r"(?: would| managed to| managing to| then| was able to)?",
    "got": r"(?:got|gets?|getting|made|makes?|making|had|scor\w+(?: on| with)?|add\w+)",
}
_RULES: tuple[tuple[PlayKind, str], ...] = (
    (
        "field goal",
        r"{scorer}(?:{helped} (?:{got}|kick\w*|nail\w*|boot\w*|hit\w*|convert\w*|connect\w* on|drill\w*) {a}|'s?) "
        r"{length} {fg}",
    ),
    ("field goal", r"{length} {fg} (?:by|from) {role}{scorer}"),
    ("field goal", r"{length} {scorer} {fg}"),
    ("field goal", r"{scorer} (?:kicked|made|hit) a {fg} from {distance}"),
    (
        "pass",
        r"{passer}(?:{helped} (?:{got}|complet\w+|thr[eo]w\w*|toss\w*|fir\w+) {a}|'s?) {length} {td} (?:pass|strike) "
        r"to {role}{scorer}",
    ),
    (
        "pass",
        r"{passer}{helped} (?:found|find\w*|hit\w*|(?:hook\w* up|connect\w*) with|pass\w* to) {role}{scorer}(?: "
        r"again)? (?:on|for|with) {a} {length} {td}(?: pass| strike| reception)?",
    ),
    ("pass", r"{length} {td} (?:pass|strike) from {role}{passer} to {role}{scorer}"),
    (
        "pass",
        r"{scorer}{helped} (?:caught|catch\w*|haul\w+ in|{got}) {a} {length} {td}(?: pass| reception| catch)? from "
        r"{role}{passer}",
    ),
    ("run", r"{scorer}(?:{helped} {got} {a}|'s?) {length} (?:{td} run|rushing {td})"),
    ("run", r"{scorer} (?:ran|running|rush\w+|scrambl\w+) for {a} {length} {td}"),
    ("run", r"{scorer} (?:ran|running|rush\w+|scrambl\w+) {distance} (?:to the end ?zone )?for a {td}"),
    ("run", r"{length} {td} run (?:by|from) {role}{scorer}"),
    ("run", r"{length} {scorer} {td} run"),
    (
        "return",
        r"{scorer} return\w+ (?:an?|the) (?:\w+ )?(?:interception|fumble|punt|kickoff|kick) {distance} for a {td}",
    ),
)
_PLAYS = [(kind, re.compile(rule.format(**_PARTS) + r"(?![\w'])")) for kind, rule in _RULES]
_SCORING = re.compile(
    r"field.goal|touchdown|\bTD|\bFG|end ?zone|\ba safety|yard(?!s? line)|yarder|\bscor(?:ed|ing) (?:on|from)",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\bmiss|block|nullif|negat|called back|overturn|attempt|\bwide (?:left|right)|no good|fail|earlier|previous|"
    r"last (?:week|year|season)|record"
)
_QUARTER = re.compile(r"\b[Ii]n(?:to)? the (first|second|third|fourth) (?:quarter|period)")
_TIME = re.compile(
    r"(?:first|second|third|fourth|final|last|next|1st|2nd|3rd|4th)[ -](?:quarter|period|half)|(?:in|of) the "
    r"(?:second|third|fourth)\b|overtime|\bOT\b|(?:fter|ollowing) (?:the )?(?:half|break)",
    re.IGNORECASE,
)


def _player(mention: str) -> str | None:
    name = _PREFIX.sub("", mention)
    return (
        None
        if _NO_PLAYER.fullmatch(name)
        or NOT_A_NAME.match(name.replace(".", "_"))
        or len(name.split()) > 2 + name.count(".")
        else name
    )


@lru_cache(maxsize=256)
def _read_sentence(sentence: str) -> tuple[tuple[int, Play], ...] | None:
    """The scores with their offsets, or None if something about scoring is left unread."""
    if not _SCORING.search(sentence):
        return ()
    found, rest = [], sentence
    for kind, pattern in _PLAYS:
        for match in pattern.finditer(rest):
            scorer, passer = _player(match["scorer"]), _player(match["passer"]) if kind == "pass" else ""
            if scorer is None or passer is None:
                return None
            found.append((match.start(), Play(kind, int(match["yards"]), match["shown"], scorer, passer)))
            rest = rest[: match.start()] + "#" * len(match[0]) + rest[match.end() :]
    if _SCORING.search(rest) or _DOUBT.search(rest):
        return None
    return tuple(sorted(found, key=lambda pair: pair[0]))


def _full_names(plays: list[Play]) -> dict[str, str] | None:
    """Each mention's fullest name, or None if a surname alone could be either of two players."""
    names = {name for play in plays for name in (play.scorer, play.passer)}
    fullest = {}
    for name in names:
        longer = [other for other in names if other.endswith(" " + name)]
        if len(longer) > 1:
            return None
        fullest[name] = longer[0] if longer else name
    surnames = [name.split()[-1] for name in set(fullest.values()) if name]
    return fullest if len(set(surnames)) == len(surnames) else None


def read_game(sentences: Sequence[str]) -> Iterator[Game]:
    plays, quarter = [], 0
    for sentence in sentences:
        if (found := _read_sentence(sentence)) is None:
            return
        if times := _TIME.findall(sentence):
            stated = _QUARTER.search(sentence)
            governs = stated and len(times) == 1 and (len(found) < 2 or stated.start() < found[0][0])
            quarter = ORDINALS.index(stated[1]) + 1 if stated and governs else 0
        plays += [replace(play, quarter=quarter) for _, play in found]
    if len(plays) >= 2 and (names := _full_names(plays)):
        yield Game(tuple(replace(play, scorer=names[play.scorer], passer=names[play.passer]) for play in plays))
