"""Generated answers are checked against the text, by code that shares nothing with the generator."""

import datetime
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations, groupby, permutations

import pytest

import drop_multispan
from drop_multispan.data.example import Example
from drop_multispan.generator import KINDS, PAPER_KINDS, generate, kind_of, with_wrong_passages
from drop_multispan.generator.dice import Dice
from drop_multispan.model.config.errors import InputError

MONTHS = [datetime.date(2000, month, 1).strftime("%B") for month in range(1, 13)]
MONTH = f"({'|'.join(MONTHS)})"
WORDS = dict(
    zip(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"], range(2, 12), strict=True)
)


@pytest.fixture(scope="module")
def paper():
    return generate(3000)


@pytest.fixture(scope="module")
def by_kind(paper):
    groups = defaultdict(list)
    further = [kind for kind in KINDS if kind not in PAPER_KINDS]
    for example in paper + generate(420, kinds=further) + generate(300, split="evaluation", kinds=KINDS):
        groups[kind_of(example)].append(example)
    assert set(groups) == set(KINDS)
    return groups


def numbers(text):
    found = [Decimal(digits.replace(",", "")) for digits in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)]
    return found + [Decimal(WORDS[word]) for word in text.split() if word in WORDS]


def value(example):
    return Decimal(example.answers[0][0])


def occurs(words, text):
    return re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) is not None


def dates(text):
    """Every date with a month; one without a year takes the year last mentioned."""
    found, year = [], None
    for match in re.finditer(rf"(?:(\d\d?)(?:\w\w of)? )?{MONTH}(?: (\d\d?)\b)?(?:,? (\d{{4}}))?|\b(\d{{4}})\b", text):
        year = int(match[4] or match[5] or year)
        if match[2]:
            found.append(datetime.date(year, MONTHS.index(match[2]) + 1, int(match[1] or match[3] or 1)))
    return found


def months(a, b):
    return sum(
        (a.year + (a.month + step - 1) // 12, (a.month + step - 1) % 12 + 1, a.day) <= (b.year, b.month, b.day)
        for step in range(1, 1500)
    )


def test_a_seed_reproduces_under_any_hash_seed():
    # The generator needs neither `datasets` nor the model, whose imports would take most of this file's time.
    program = (
        "import sys, types, unittest.mock; sys.modules['datasets'] = unittest.mock.Mock(); "
        f"sys.modules['drop_multispan'] = types.SimpleNamespace(__path__={drop_multispan.__path__!r}, __spec__=None); "
    )
    program += "from drop_multispan.generator import *; print(ascii(generate(60, 3, kinds=KINDS)))"
    run = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout.strip() == ascii(generate(60, 3, kinds=KINDS))
    assert generate(5, 3)[0].context != generate(5, 4)[0].context


def test_the_default_mix_is_the_papers_kinds_near_drops_shares(paper):
    assert len({example.id for example in paper}) == len({(e.question, e.context) for e in paper}) == 3000
    assert {kind_of(example) for example in paper} == set(PAPER_KINDS)
    shares = {name: count / 3000 for name, count in Counter(example.type for example in paper).items()}
    assert shares == pytest.approx({"number": 0.57, "span": 0.28, "spans": 0.15}, abs=0.03)


def test_passages_are_short_and_their_questions_adjacent(paper):
    contexts = [context for context, _ in groupby(example.context for example in paper)]
    assert len(contexts) == len(set(contexts)) < len(paper) / 2
    lengths = sorted(len(context.split()) for context in contexts)
    assert 40 < lengths[len(lengths) // 2] < 90
    assert lengths[-1] < 240


def test_no_template_syntax_or_float_noise_is_left(by_kind):
    for example in (example for group in by_kind.values() for example in group):
        assert not re.search(r"[\[\]{}|]|  | [,?]|\d\.\d{3}|\dE", example.question), example
        assert not re.search(r"[\[\]{}]|\d\.\d{5}|\dE", example.context), example
        if "\n" not in example.context:  # a table has bars and padding
            assert not re.search(r"\||  | [,?]", example.context), example
        if example.type == "number":
            assert re.fullmatch(r"(?!-0$)-?(0|[1-9]\d*)(\.\d?[1-9])?", example.answers[0][0]), example


def test_spans_occur_as_whole_words(by_kind):
    for example in by_kind["passage_span"] + by_kind["multi_span"]:
        assert all(
            occurs(text, example.context) or occurs(text.capitalize(), example.context) for text in example.answers[0]
        ), example
    assert all(occurs(example.answers[0][0], example.question) for example in by_kind["question_span"])
    assert all(len(set(example.answers[0])) == len(example.answers[0]) > 1 for example in by_kind["multi_span"])


def test_either_option_is_as_likely_to_be_right(by_kind):
    asked = [example for example in by_kind["question_span"] if example.question.count(" or ") == 1]
    second = sum(occurs(example.answers[0][0], example.question.split(" or ")[1]) for example in asked)
    assert 0.42 < second / len(asked) < 0.6


def signed_sums(example):
    terms = numbers(example.context)
    return {sum(chosen) for size in (3, 4) for chosen in combinations(terms, size)} | {
        100 - a - b for a, b in combinations(terms, 2)
    }


DERIVATIONS = {
    "number": lambda e: numbers(e.context),
    "difference": lambda e: {abs(a - b) for a, b in combinations(numbers(e.context), 2)},
    "sum": lambda e: {a + b for a, b in combinations(numbers(e.context), 2)},
    "complement": lambda e: {a - b for a, b in permutations([100, *numbers(e.context)], 2)},
    "count": lambda e: range(10),
    "long_sum": signed_sums,
    "product": lambda e: {a * b for a, b in combinations(numbers(e.context), 2)},
    "question_number": lambda e: {
        abs(a + sign * b) for a in numbers(e.question) for b in numbers(e.context) for sign in (1, -1)
    },
    "year_range": lambda e: {
        int(end) - int(start) for start, end in re.findall(r"\b\d\d(\d\d)[–-](\d\d)\b", e.context)
    },
    "large_count": lambda e: (
        {len(re.split(r",? and |, ", sentence)) for sentence in e.context.split(". ")} & set(range(10, 21))
    ),
    "days_between": lambda e: {(b - a).days for a, b in permutations(dates(e.context), 2)},
    "months_between": lambda e: {months(a, b) for a, b in permutations(dates(e.context), 2)},
    "years_between": lambda e: {months(a, b) // 12 for a, b in permutations(dates(e.context), 2)},
}


@pytest.mark.parametrize("kind", DERIVATIONS)
def test_a_number_can_be_derived_from_the_text(by_kind, kind):
    for example in by_kind[kind]:
        assert value(example) in DERIVATIONS[kind](example), example


QUOTIENTS = {
    "mean": lambda terms: (sum(chosen) / size for size in (2, 3, 4) for chosen in combinations(terms, size)),
    "ratio": lambda terms: (a / b for a, b in permutations(terms, 2) if b),
    "percent_of": lambda terms: (100 * a / b for a, b in permutations(terms, 2) if b),
    "percent_change": lambda terms: (100 * abs(a - b) / b for a, b in permutations(terms, 2) if b),
}


@pytest.mark.parametrize("kind", QUOTIENTS)
def test_a_quotient_is_rounded_as_the_question_asks(by_kind, kind):
    steps = set()
    for example in by_kind[kind]:
        step = Decimal("1" if "nearest" in example.question else "0.1" if "one decimal" in example.question else "0.01")
        steps.add(step)
        assert any(
            exact.quantize(step, ROUND_HALF_UP) == value(example) for exact in QUOTIENTS[kind](numbers(example.context))
        ), example
    assert len(steps) > 1


def test_a_whole_date_is_one_of_the_passages_often_spelled_otherwise(by_kind):
    for example in by_kind["date"]:
        assert datetime.datetime.strptime(example.answers[0][0], "%d %B %Y").date() in dates(example.context), example
    assert sum(example.answers[0][0] not in example.context for example in by_kind["date"]) > len(by_kind["date"]) / 5


def field_goals(context):
    """The length of each field goal, or None if two share a phrase."""
    found = list(re.finditer(r"(\d+)[- ]yard (?:\w+ \w+ )?(?:field goal|FG)|field goal from (\d+) yard", context))
    paired = re.search(r"field goals|\d(?:-yard)? and an? \d+-yard field", context)
    return None if paired else [int(match[1] or match[2]) for match in found]


def test_field_goal_answers_agree_with_the_text():
    checks = {
        r"How many yards (?:long )?was the longest field goal(?: of the game)?\?": lambda yards: (
            yards.count(max(yards)) == 1 and max(yards)
        ),
        r"How many yards (?:long )?was the first field goal(?: of the game)?\?": lambda yards: yards[0],
        r"How many (?:total )?field goals were \w+(?: \w+ the game)?\?": len,
    }
    checked = Counter()
    for example in generate(3000, kinds=["number", "count"]):
        for pattern, answer in checks.items():
            if re.fullmatch(pattern, example.question) and (yards := field_goals(example.context)) is not None:
                assert value(example) == answer(yards), example
                checked[pattern] += 1
    assert len(checked) == len(checks)


def test_an_unanswerable_question_names_something_absent(by_kind):
    for example in by_kind["no_answer"]:
        assert (example.answers, example.type) == ([[]], "no_answer")
        assert any(name not in example.context for name in re.findall(r"(?<= )[A-Z]\w+", example.question)), example


def test_evaluation_wordings_never_appear_in_training(monkeypatch):
    usual, held_out, ask = set(), set(), Dice.ask

    def recording(self, *templates, unseen, **fields):
        usual.update(templates)
        held_out.add(unseen)
        return ask(self, *templates, unseen=unseen, **fields)

    def wordings(templates):
        parts = (re.split(r"\{\w+\}", template) for template in templates)
        return re.compile("|".join(".*".join(re.escape(part.strip(" ?.")) for part in each) for each in parts))

    monkeypatch.setattr(Dice, "ask", recording)
    evaluation = generate(500, split="evaluation", kinds=KINDS)
    monkeypatch.undo()
    unseen = wordings(held_out)
    assert all(unseen.match(example.question) for example in evaluation)
    assert not usual & held_out
    # A report has lines such as "the number of shares", so any question on one can begin as these do.
    distinctive = wordings(template for template in held_out if not re.match("What (is the )?number of", template))
    training = generate(1500, kinds=KINDS)
    assert [example.question for example in training if distinctive.match(example.question)] == []
    assert not {example.passage for example in evaluation} & {example.passage for example in training}


@pytest.mark.parametrize(
    "call",
    [
        lambda: generate(-1),
        lambda: generate(1, split="test"),
        lambda: generate(1, kinds=["riddle"]),
        lambda: generate(1, kinds=[]),
        lambda: generate(1, kinds="count"),
        lambda: kind_of(Example("nfl-1", "Who?", "Ana.")),
        lambda: with_wrong_passages([], -0.5),
    ],
)
def test_bad_arguments_are_named(call):
    with pytest.raises(InputError):
        call()


def test_wrong_passages_hold_neither_the_answer_nor_the_questions_own_text(paper):
    examples = paper[:300]
    extra = with_wrong_passages(examples, 0.25, seed=1)
    assert len(extra) == 75
    assert extra == with_wrong_passages(examples, 0.25, seed=1)
    for example in extra:
        assert (example.answers, example.type) == ([[]], "no_answer")
        sources = [source for source in examples if source.question == example.question]
        assert all(source.context != example.context for source in sources)
        assert any(not any(occurs(text, example.context) for text in source.answers[0]) for source in sources)


def test_a_question_that_names_nobody_is_not_moved_to_a_passage_that_answers_it():
    question = "Who kicked the longest field goal?"
    games = [Example(name, question, f"{name} kicked a 30-yard field goal.", [[name]]) for name in ("Orley", "Dunn")]
    assert with_wrong_passages(games, 1) == []
    census = Example("census", "How many people?", "The town had 300 people.")
    assert [example.context for example in with_wrong_passages([*games, census], 1)] == [census.context]


def test_articles_ask_for_one_thing_and_for_several_in_the_same_words():
    examples = [e for e in generate(600, domains={"articles": 1}) if kind_of(e) in ("passage_span", "multi_span")]
    sizes = defaultdict(set)
    for example in examples:
        assert all(span in example.context for span in example.answers[0])
        sizes[example.question.lower().split()[0]].add(len(example.answers[0]) > 1)
    assert sizes["who"] == sizes["what"] == {False, True}
