"""Rankings, polls and long lists on assorted subjects."""

from ..dice import Dice
from ..facts import Listing, Measures, Passage, Shares
from ..grammar import plural
from .draft import Draft
from .figures import amounts, percentages, write_measures, write_shares, write_trend

_RANKINGS = (
    "candidate/votes/received/receive",
    "city/inhabitants/had/have",
    "airport/passengers/handled/handle",
    "school/students/enrolled/enroll",
    "country/medals/won/win",
    "player/points/scored/score",
    "museum/visitors/drew/draw",
    "province/cases/reported/report",
    "singer/albums/sold/sell",
    "country/tons of grain/produced/produce",
    "district/hectares of forest/had/have",
    "airline/flights/operated/operate",
    "county/farms/had/have",
    "country/refugees/accepted/accept",
    "stadium/seats/had/have",
    "region/deaths/recorded/record",
)
_POLLS = (
    "candidate/voters/supported/did not support",
    "brand/buyers/chose/did not choose",
    "country/immigrants/came from/did not come from",
    "language/students/studied/did not study",
    "nationality/visitors/were/were not",
    "district/residents/lived in/did not live in",
)


def write_statistics(dice: Dice) -> Passage:
    draft = Draft(dice)
    names = draft.names
    draft.write(
        "[a [report|survey|study] [published|released] in {year} [gave|set out] figures for {land}|official figures "
        "for {land} were [published|revised] in {year}].",
        year=dice.randint(1950, 2020),
        land=names.country(),
    )
    for part in dice.sample(range(4), 2):
        if part == 0:
            category, noun, past, verb = dice.choice(_RANKINGS).split("/")
            labels = [names.of(category) for _ in range(dice.randint(3, 6))]
            write_measures(
                draft, Measures(amounts(dice, labels, 2 if noun == "medals" else 0), category, noun, past, verb)
            )
        elif part == 1:
            category, noun, verb, negated = dice.choice(_POLLS).split("/")
            labels = [names.of(category) for _ in range(dice.randint(2, 6))]
            write_shares(draft, Shares(percentages(dice, labels), category, noun, verb, negated))
        elif part == 2:
            noun = dice.choice(["tourists", "births", "marriages", "arrests", "graduates", "cars", "doctors", "fires"])
            write_trend(draft, f"the number of {noun}", noun)
        else:
            category = dice.choice(["town", "village", "country", "language", "company", "island", "district"])
            items = tuple(names.of(category) for _ in range(dice.choice([dice.randint(2, 9), dice.randint(2, 20)])))
            body = dice.say("the {name} [Council|Commission|Institute|Survey]", name=names.surname())
            base, past = dice.choice(
                [("study", "studied"), ("list", "listed"), ("cover", "covered"), ("rank", "ranked")]
            )
            draft.write(
                "{body} {past} [these {noun}:|the following {noun}:|] {items}.",
                body=body,
                past=past,
                noun=plural(category),
                items=dice.join(items),
            )
            draft.state(Listing(items, plural(category), f"did {body} {base}"))
    return draft.finish()
