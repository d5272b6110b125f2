"""The dated events of a history: who did what, and when."""

import datetime
from collections.abc import Callable

from ..dice import Dice
from ..facts import Date, Detail, Event, Timeline
from ..printing import grouped
from .dates import date_phrase
from .draft import Draft

# Base form, past, participle, the noun for the deed if there is one, and what it is done to.
_DEEDS = [
    line.split("/")
    for line in (
        "capture/captured/captured/capture/town",
        "besiege/besieged/besieged/siege/town",
        "take/took/taken/fall/town",
        "sack/sacked/sacked/sack/town",
        "occupy/occupied/occupied/occupation/town",
        "found/founded/founded/founding/town",
        "attack/attacked/attacked//town",
        "burn/burned/burned/burning/town",
        "rebuild/rebuilt/rebuilt//town",
        "destroy/destroyed/destroyed/destruction/town",
        "abandon/abandoned/abandoned//town",
        "raid/raided/raided//town",
        "liberate/liberated/liberated/liberation/town",
        "reach/reached/reached//town",
        "fortify/fortified/fortified//town",
        "invade/invaded/invaded/invasion/country",
        "annex/annexed/annexed/annexation/country",
        "conquer/conquered/conquered/conquest/country",
        "visit/visited/visited//country",
        "recognize/recognized/recognized//country",
        "blockade/blockaded/blockaded/blockade/country",
        "defeat/defeated/defeated/defeat/person",
        "execute/executed/executed/execution/person",
        "arrest/arrested/arrested/arrest/person",
        "depose/deposed/deposed//person",
        "assassinate/assassinated/assassinated/assassination/person",
        "release/released/released/release/person",
        "succeed/succeeded/succeeded//person",
        "exile/exiled/exiled/exile/person",
        "crown/crowned/crowned/coronation/person",
        "kill/killed/killed/death/person",
        "overthrow/overthrew/overthrown/overthrow/person",
        "appoint/appointed/appointed/appointment/person",
        "sign/signed/signed/signing/treaty",
        "ratify/ratified/ratified/ratification/treaty",
        "break/broke/broken//treaty",
        "win/won/won//battle",
        "lose/lost/lost//battle",
        "suppress/suppressed/suppressed/suppression/revolt",
        "lead/led/led//revolt",
        "build/built/built/construction/building",
        "open/opened/opened/opening/building",
        "establish/established/established/establishment/building",
    )
]
_MOVES = (
    "die/died/in",
    "arrive/arrived/in",
    "flee/fled/to",
    "return/returned/to",
    "surrender/surrendered/at",
    "land/landed/at",
    "retreat/retreated/to",
    "march/marched/to",
    "abdicate/abdicated/at",
    "withdraw/withdrew/from",
    "sail/sailed/to",
    "settle/settled/in",
)


class Chronicle(Draft):
    def __init__(self, dice: Dice) -> None:
        super().__init__(dice)
        names = self.names
        self.actors = [
            names.figure(),
            names.figure(),
            dice.say("the {n} [army|forces|fleet|rebels|government]", n=names.nationality()),
        ]
        self.year = dice.randint(1050, 1960)
        self.deeds = dice.sample(_DEEDS, 8)
        self.moves = dice.sample(_MOVES, 8)
        self.titled: set[str] = set()

    def _actor(self) -> tuple[str, str]:
        """A name, and its mention in the text."""
        actor = self.dice.choice(self.actors) if self.dice.chance(0.7) else self.names.figure()
        if actor.startswith("the ") or actor in self.titled:
            return actor, actor
        self.titled.add(actor)
        return actor, self.dice.say("[|||King|General|Duke|Prince|Emperor|Admiral|Count|Governor|Sultan] {a}", a=actor)

    def _target(self, kind: str) -> str:
        templates = {
            "treaty": "the [Treaty|Treaty|Peace|Truce|Convention] of {town}",
            "battle": "the [Battle|Battle|Second Battle] of {town}",
            "revolt": "the {town} [Rebellion|Uprising|Revolt|Mutiny]",
            "building": "the {town} [Academy|Canal|Railway|Cathedral|Observatory|Library|Bridge]",
        }
        if kind in templates:
            return self.dice.say(templates[kind], town=self.names.town())
        return self.names.figure() if kind == "person" else self.names.of(kind)

    def _deed(self, date: Date) -> tuple[str, Event]:
        dice = self.dice
        base, past, participle, noun, kind = self.deeds.pop()
        (actor, mention), target = self._actor(), self._target(kind)
        name = (
            target
            if kind in ("treaty", "battle") and base in ("sign", "win", "lose")
            else f"the {noun} of {target}"
            if noun
            else ""
        )
        self.state(Detail("who", f"{past} {target}", actor.removeprefix("the ")))
        asking = "who" if kind == "person" else dice.say("[which|what] {kind}", kind=kind)
        self.state(
            Detail(
                asking,
                dice.choice([f"did {actor} {base}", f"was {participle} by {actor}"]),
                target.removeprefix("the "),
            )
        )
        text = dice.choice([f"{mention} {past} {target}"] * 2 + [f"{target} was {participle} by {mention}"])
        if dice.chance(0.35):
            return text, Event(date, f"{target} was {participle}", f"was {target} {participle}", name)
        return text, Event(date, f"{actor} {past} {target}", f"did {actor} {base} {target}", name)

    def _move(self, date: Date) -> tuple[str, Event]:
        base, past, preposition = self.moves.pop().split("/")
        actor, mention = (self.names.figure(),) * 2 if base in ("die", "abdicate") else self._actor()
        place = self.names.town()
        self.state(
            Detail("where", f"did {actor} {base}{'' if preposition in ('in', 'at') else ' ' + preposition}", place)
        )
        self.state(Detail("who", f"{past} {preposition} {place}", actor.removeprefix("the ")))
        rest = "" if base in ("die", "abdicate", "surrender") else f" {preposition} {place}"
        name = f"the death of {actor}" if base == "die" else ""
        return f"{mention} {past} {preposition} {place}", Event(
            date, f"{actor} {past}{rest}", f"did {actor} {base}{rest}", name
        )

    def _outbreak(self, date: Date) -> tuple[str, Event]:
        name = self._target(self.dice.choice(["battle", "revolt"]))
        return self.dice.say("{name} [began|broke out|started|took place]", name=name), Event(
            date, f"{name} began", self.dice.say("did {name} [begin|start|take place|occur]", name=name), name
        )

    def _dates(self, count: int) -> list[Date]:
        dice = self.dice
        gap = dice.choice([25, 150, 900, 2500, 2500, 6000, 12000])
        day = datetime.date(self.year, 1, 1) + datetime.timedelta(dice.randrange(365))
        dates = []
        for _ in range(count):
            day += datetime.timedelta(dice.randint(1 + gap // 12, gap))
            precision = 3 if gap < 100 else dice.choice([2, 3, 3] if gap < 500 else [1, 1, 1, 2, 3, 3])
            dates.append(Date(*(day.year, day.month, day.day)[:precision]))
        return dates

    def events(self, count: int, interludes: list[Callable[[], None]]) -> None:
        dice = self.dice
        dates = self._dates(count)
        # Told in order alone, "which came first" could be answered without reading a date.
        in_order = dice.chance(0.6)
        if not in_order:
            dice.shuffle(dates)
        events, year = [], 0
        for date in dates:
            text, event = dice.choices([self._deed, self._move, self._outbreak], [7, 2, 1])[0](date)
            when = date_phrase(dice, date, not (in_order and date.month and date.year == year and dice.chance(0.7)))
            year = date.year
            events.append(event)
            self.write(
                "[||||however,|meanwhile,] {when}[,|,|] {text}{tail}.",
                "{text} {when}{tail}.",
                "{cause}, {text} {when}.",
                when=when,
                text=text,
                tail=dice.say(
                    "[|||||, ending the dispute|, with heavy losses|, but the fighting continued|, which alarmed the "
                    "court|, at the cost of {n} men]",
                    n=grouped(dice.randint(2, 90) * 50),
                ),
                cause=dice.say(
                    "[after|despite|following] [a long delay|a harsh winter|weeks of talks|fierce resistance|a "
                    "failed truce|much debate]"
                ),
            )
            if interludes and dice.chance(0.4):
                interludes.pop()()
                year = 0
        self.state(Timeline(tuple(events)))
        for interlude in interludes:
            interlude()
