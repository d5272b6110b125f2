import json
import re

import pytest

from drop_multispan.generator import REAL_KINDS, generate_from, kind_of
from drop_multispan.generator.extractors import read_passage
from drop_multispan.generator.extractors.excerpts import sentences_of
from drop_multispan.generator.facts import Date, Detail, Details, Game, Listing, Period, Shares, Tally, Timeline
from drop_multispan.model.config.errors import InputError

GAME = (
    "In the first quarter, Bears kicker Orin Dask nailed a 23-yard field goal. "
    "In the second quarter, QB Tal Venn completed a 41-yard TD pass to WR Bo Harrel, followed by Dask's 50-yard "
    "field goal."
)


def read(text, kind):
    return [fact for fact in read_passage(sentences_of(text)).facts if isinstance(fact, kind)]


def test_initials_and_decimals_end_no_sentence():
    assert sentences_of("Gen. J. Orl won 3.5 miles. He left St. Ives.") == [
        "Gen. J. Orl won 3.5 miles.",
        "He left St. Ives.",
    ]


def test_scores_are_read_with_full_names_and_quarters():
    (game,) = read(GAME, Game)
    assert [(play.kind, play.yards, play.scorer, play.passer, play.quarter) for play in game.plays] == [
        ("field goal", 23, "Orin Dask", "", 1),
        ("pass", 41, "Bo Harrel", "Tal Venn", 2),
        ("field goal", 50, "Orin Dask", "", 2),
    ]


@pytest.mark.parametrize(
    "more",
    [
        "They added another touchdown.",
        "Dask kicked a 30-yard field goal, but it was nullified.",
        "Jo Dask got a 2-yard TD run.",
    ],
)
def test_a_game_with_a_doubtful_score_is_not_read(more):
    assert read(f"{GAME} {more}", Game) == []


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "The town was 61.5% Orlish, 20% Upper Danic, and 3% from other races.",
            {"Orlish": "61.5", "Upper Danic": "20", "other races": "3"},
        ),
        (
            "Exports went to Orland (40%), Danmark (12.5%) and Velia (3%).",
            {"Orland": "40", "Danmark": "12.5", "Velia": "3"},
        ),
        (
            "It had 30% under the age of 18, 60% from 18 to 64, and 10% who were 65 or older.",
            {"under the age of 18": "30", "18 to 64": "60", "65 or older": "10"},
        ),
        ("Output grew in Orland (4%) and Velia (3%).", {}),
        ("Support was strong in Orland (80%) and Velia (70%).", {}),
    ],
)
def test_only_parts_of_one_whole_are_read_as_shares(text, rows):
    assert {row.label: str(row.value) for table in read(text, Shares) for row in table.rows} == rows


def test_quantities_are_read_but_not_years_ranges_or_units():
    (tally,) = read("In 1702 troops with 4,000 infantry, 300 horses, and 20 to 30 guns marched 12 miles.", Tally)
    assert [(row.label, row.value) for row in tally.rows] == [("infantry", 4000), ("horses", 300)]


def test_events_lose_their_dates_and_inherit_a_year():
    text = (
        "On 3 May 1701, Ana Orl captured Velgrad, a port. The treaty was signed on June 9. Dask fled to Orland in "
        "1704 and died in 1710."
    )
    (timeline,) = read(text, Timeline)
    assert [(event.date, event.inverted) for event in timeline.events] == [
        (Date(1701, 5, 3), "did Ana Orl capture Velgrad"),
        (Date(1701, 6, 9), "was the treaty signed"),
        (Date(1704), "did Dask flee to Orland"),
        (Date(1710), "did Dask die"),
    ]


@pytest.mark.parametrize(
    "text",
    ["Orl broke the truce signed in 1701.", "Orl won the cup in 1701 and 1703.", "On 31 June 1701, Orl took Vel."],
)
def test_a_doubtful_date_makes_no_event(text):
    assert read(text, Timeline) == []


def test_periods_lists_and_names_are_read():
    assert read("The Orlish War (1701–09) was long.", Period) == [
        Period("the Orlish War", "the Orlish War last", 1701, 1709, True)
    ]
    assert read("Orl captured the towns of Vel, Dask and Harrel.", Listing) == [
        Listing(("Vel", "Dask", "Harrel"), "towns", "did Orl capture")
    ]
    assert read("Orl defeated Venn and Dask.", Details) == [Details("who", "did Orl defeat", ("Venn", "Dask"))]
    assert read("Orl defeated Venn and Dask.", Detail) == []
    assert Detail("where", "did Ana Orl die", "Velgrad") in read("Ana Orl died in Velgrad.", Detail)


def test_what_only_looks_like_a_list_or_a_clause_is_not_read():
    assert read("During the Orl Cup, Velgrad and Harrel were beaten.", Listing) == []
    assert read("The first recorded Orl Storm that hit was in 1986.", Detail) == []
    assert read(f"{GAME} It ended with a 2-yard TD run by Ren&#233;.", Game) == []


def test_little_text_gives_fewer_questions_and_none_gives_none():
    examples = generate_from([GAME], 500)
    assert 10 < len(examples) < 500
    assert examples == generate_from([GAME], 500)
    assert generate_from(["", "Nothing happens here."], 5) == generate_from([], 5) == []
    assert {kind_of(example) for example in generate_from([GAME], 3, kinds=["count"])} == {"real_count"}
    with pytest.raises(InputError):
        generate_from(GAME, 5)


def test_questions_on_drop_passages_have_their_spans_and_leak_no_year(public_data):
    passages = [entry["passage"] for entry in json.loads(public_data("drop_train.json").read_text()).values()][::4]
    examples = generate_from(passages, 800)
    assert len(examples) == 800
    assert {kind_of(example) for example in examples} >= {f"real_{kind}" for kind in REAL_KINDS[:8]}
    for example in examples:
        if example.type != "number":
            text = example.question if kind_of(example) == "real_question_span" else example.context
            assert all(span in text for span in example.answers[0]), example
        if re.search(r"years (after|before)|what year|happened", example.question):
            assert not re.search(r"\b\d{4}\b", example.question), example
