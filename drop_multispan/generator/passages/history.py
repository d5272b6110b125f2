"""Histories of wars, reigns and towns: a chronicle, with periods, forces and lists between its events."""

from decimal import Decimal

from ..dice import Dice
from ..facts import Listing, Measures, Passage, Period, Rate, Tally
from ..grammar import plural
from ..printing import NUMBER_WORDS, grouped
from .chronicle import Chronicle
from .figures import amounts, write_measures, write_tally

_LISTS = (
    "town/capture/captured",
    "city/occupy/occupied",
    "village/burn/burned",
    "province/cede/ceded",
    "country/visit/visited",
    "fortress/build/built",
    "island/claim/claimed",
    "territory/annex/annexed",
    "country/ally with/allied with",
    "region/control/controlled",
    "person/appoint/appointed",
    "person/arrest/arrested",
    "port/blockade/blockaded",
    "river/cross/crossed",
    "castle/inherit/inherited",
    "country/declare war on/declared war on",
    "district/govern/governed",
    "language/speak/spoke",
    "person/send as envoys/sent as envoys",
)
_FILLERS = (
    "the [terms|campaign|decision|news] [caused|provoked|led to] [unrest|anger|alarm|division] among the [nobles|"
    "peasants|clergy|merchants].",
    "[supplies|money|food|ammunition] ran short, and [disease|desertion|famine|bad weather] [weakened|slowed|"
    "thinned] the [army|garrison|rebels].",
    "[negotiations|talks|skirmishes|raids] [continued|dragged on|went on] for [several|some|two|three] [weeks|"
    "months] [without result|along the border|].",
    "[historians|sources|chroniclers] [disagree|differ|say little] about the [causes|losses|details|outcome].",
    "[about|some|more than|nearly] {n} [civilians|refugees|families|settlers] [left|fled|were driven from] the [area|"
    "region|valley].",
)


class _History(Chronicle):
    def __init__(self, dice: Dice) -> None:
        super().__init__(dice)
        self.lists = dice.sample(_LISTS, 3)

    def period(self) -> None:
        dice = self.dice
        start = self.year + dice.randint(-30, 5)
        end = start + dice.randint(2, dice.choice([9, 40]))
        short = start // 100 == end // 100 and dice.chance(0.25)
        span = f"{start}{dice.choice('–-')}{str(end)[2:] if short else end}"
        dated = (
            [f"from {span}", f"in {span}"]
            if short
            else [f"from {start} to {end}", f"from {start} until {end}", f"between {start} and {end}"]
        )
        if dice.chance(0.55):
            name = dice.say(
                "the {n} [War|Civil War|Revolt|Crusade|campaign|occupation|dynasty|conflict]",
                n=self.names.nationality(),
            )
            self.write(
                "{name} [lasted|went on|continued] {dated}.",
                "{name} ({span}) [divided|weakened|transformed] {land}.",
                "{land} suffered greatly during {name} of {span}.",
                name=name,
                dated=dice.choice(dated),
                span=span,
                land=self.names.country(),
            )
            self.state(Period(name, f"{name} last", start, end, short))
        else:
            ruler, land = self.names.ruler(), self.names.country()
            self.write(
                "{ruler} [ruled|governed|reigned over] {land} {dated}.",
                "{land} [prospered|declined|expanded] under {ruler} ([r.|reigned] {span}).",
                ruler=ruler,
                land=land,
                dated=dice.choice(dated),
                span=span,
            )
            self.state(
                Period(
                    f"the reign of {ruler}",
                    dice.say("{ruler} [rule|reign|rule {land}]", ruler=ruler, land=land),
                    start,
                    end,
                    short,
                )
            )

    def forces(self) -> None:
        dice = self.dice
        noun, labels, owner = dice.choice(
            [
                (
                    "men",
                    (
                        "infantry",
                        "cavalry",
                        "archers",
                        "militia",
                        "mercenaries",
                        "gunners",
                        "knights",
                        "volunteers",
                        "marines",
                    ),
                    "the {n} army [had|numbered|consisted of|fielded]",
                ),
                (
                    "ships",
                    ("galleys", "frigates", "transports", "gunboats", "cruisers", "destroyers", "sloops"),
                    "the {n} fleet [had|comprised|consisted of]",
                ),
                (
                    "casualties",
                    ("killed", "wounded", "missing", "captured"),
                    "[the {n} side suffered|{n} losses were|the {n} army reported]",
                ),
                (
                    "",
                    ("horses", "cannons", "rifles", "wagons", "prisoners", "elephants", "tanks", "aircraft"),
                    "the {n} [troops seized|column lost|expedition brought]",
                ),
            ]
        )
        rows = amounts(dice, dice.some(labels, 2, 4), 2 if noun == "ships" else dice.randint(3, 5))
        write_tally(self, Tally(rows, "group", noun), dice.say(owner, n=self.names.nationality()))

    def sides(self) -> None:
        dice = self.dice
        category = dice.choice(["country", "commander"])
        labels = [
            self.names.country() if category == "country" else self.names.figure() for _ in range(dice.randint(2, 4))
        ]
        past, verb = dice.choice([("lost", "lose"), ("sent", "send"), ("had", "have"), ("raised", "raise")])
        write_measures(
            self,
            Measures(
                amounts(dice, labels, dice.randint(3, 5)),
                category,
                dice.choice(["men", "troops", "soldiers"]),
                past,
                verb,
            ),
        )

    def listing(self) -> None:
        dice = self.dice
        category, base, past = self.lists.pop().split("/")
        actor = self.names.figure()
        items = tuple(self.names.of(category) for _ in range(dice.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7])))
        noun = plural(category)
        self.write(
            "{actor} [also|then|later|] {past} [the {noun} of|several {noun}, namely|||] {items}[|, meeting little "
            "opposition| in the same period].",
            "the {noun} that {actor} {past} were {items}.",
            actor=actor,
            past=past,
            noun=noun,
            items=dice.join(items),
        )
        self.state(Listing(items, noun, f"did {actor} {base}"))

    def regiments(self) -> None:
        dice = self.dice
        groups, each = dice.randint(2, 11), dice.randint(3, 90) * 10
        group, noun = dice.choice(
            [("regiments", "men"), ("companies", "soldiers"), ("ships", "sailors"), ("squadrons", "riders")]
        )
        self.write(
            "{actor} [raised|hired|sent] {groups} {group} [of {each} {noun} each|, each with {each} {noun}].",
            actor=self._actor()[1],
            groups=dice.choice([groups, NUMBER_WORDS[groups]]),
            group=group,
            each=each,
            noun=noun,
        )
        self.state(Rate(groups, group, Decimal(each), noun))

    def filler(self) -> None:
        self.write(*_FILLERS, n=grouped(self.dice.randint(3, 200) * 100))


def write_history(dice: Dice) -> Passage:
    history = _History(dice)
    chances = {
        history.period: 0.35,
        history.forces: 0.3,
        history.sides: 0.15,
        history.listing: 0.45,
        history.regiments: 0.05,
        history.filler: 0.4,
    }
    interludes = [part for part, chance in chances.items() if dice.chance(chance)]
    dice.shuffle(interludes)
    history.events(dice.randint(2, 4) + (not interludes), interludes[:3])
    return history.finish()
