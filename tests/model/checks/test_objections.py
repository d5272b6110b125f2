"""What cannot be right is no answer."""

import pytest
import torch
from reports import REPORTS, report_pair
from tiny import tiny_model

from drop_multispan.model.checks.checking import checked_count, checked_spans
from drop_multispan.model.heads.head import Candidate
from drop_multispan.model.tables.finding import find_tables
from drop_multispan.model.text.passage import Passage
from drop_multispan.model.text.words import Words

SHOP = [["Item", "2030", "2031"], ["Kettles", "620", "840"], ["Toasters", "510", "430"], ["Revenue", "90", "150"]]


def shops(count):
    names = [f"{chr(65 + at % 26)}{'aeiou'[at // 26]}ford" for at in range(count)]
    return [["Shop", "Takings"], *([name, str(200 + at * 53 % 700)] for at, name in enumerate(names))]


def quoting(pair, *answers):
    """A candidate that cites the first mention of each of these in the passage."""
    text = pair.passage
    mentions = [text.words.find(Words(answer))[0] for answer in answers]
    evidence = [pair.evidence(text, text.words.spans[a][0], text.words.spans[b][1]) for a, b in mentions]
    return Candidate(list(answers), 0, evidence)


def reason(candidate):
    return candidate.objection and candidate.objection.reason


@pytest.mark.parametrize(
    "question, lacking",
    [
        ("How did kettles change from 2027 to 2028?", "2027 or 2028"),
        ("How did kettles change from 2029 to 2030?", "2029"),
        ("How did blenders change from 2030 to 2031?", "blenders"),
        ("How did Blenders change?", "Blenders"),
        ("How did kettles change in 2031?", None),
        ("How did Norby Ltd's kettles change from FY30 to FY31?", None),
        ("How have kettles changed since 2020?", None),
    ],
)
def test_a_year_or_a_row_that_the_table_lacks_rules_a_calculation_out(computed, question, lacking):
    found = computed(question, SHOP, "change", "620", "840")
    assert (found.reason == "not_found" and lacking in found.why) if lacking else found.reason is None


def test_a_synonym_or_the_owners_name_is_no_missing_row(computed):
    assert computed("How did turnover change?", SHOP, "change", "90", "150").reason is None
    assert computed("What were Norby Ltd's total takings?", shops(4), "line_sum", "200", "253").reason is None


def test_one_missing_row_is_enough_to_rule_a_difference_out(computed):
    assert "blenders" in computed("How many more kettles than blenders?", SHOP, "difference", "840", "430").why


def test_a_figure_is_not_looked_up_for_a_year_that_the_table_lacks():
    absent, present = (report_pair(f"What was revenue in {year}?", table=SHOP) for year in (2033, 2031))
    assert reason(checked_spans(absent, quoting(absent, "150"))) == "not_found"
    assert reason(checked_spans(present, quoting(present, "150"))) is None


def test_an_objection_empties_the_answer_unless_the_caller_wants_a_guess():
    model = tiny_model(**REPORTS | {"heads": ["operation"], "operations": ["line_sum"]})
    table, question = [SHOP[0], SHOP[1]], "What is the total for 2012 and 2013?"
    [declined] = model.predict(question, table=table, top_k=3)
    assert (declined["answers"], declined["text"], declined["reason"]) == ([], "", "not_found")
    guess = model.predict(question, table=table, handle_impossible_answer=False)
    assert (guess["text"], guess["reason"], guess["notes"]) == ("1460", None, declined["notes"])


@pytest.mark.parametrize("name", ["total", "mean"])
def test_a_total_of_some_cells_becomes_that_of_their_line_unless_the_question_picks_them(computed, name):
    table, some = shops(130), ["200", "253", "306"]
    takings = [int(row[1]) for row in table[1:]]
    divisor = {"total": (1, 1), "mean": (130, 3)}[name]
    whole = computed(f"What is the {name} of the takings?", table, name, *some, max_operands=200)
    assert float(whole.answer) == round(sum(takings) / divisor[0], 2)
    assert computed(f"What is the {name} of Aaford, Baford and Caford?", table, name, *some).amount == 759 / divisor[1]


def test_one_cell_of_a_long_table_is_no_total(computed):
    table = shops(130)
    assert computed("What are the total takings?", table, "number", "200", max_operands=200).reason == "too_large"
    assert computed("What are the total takings of Aaford?", table, "number", "200").reason is None


def test_a_long_table_is_ranked_only_as_its_figures_show():
    table = shops(130)
    pair = report_pair("Which shop has the highest takings?", table=table)
    best = max(table[1:], key=lambda row: int(row[1]))[0]
    assert reason(checked_spans(pair, quoting(pair, best))) is None
    assert reason(checked_spans(pair, quoting(pair, "Baford"))) == "too_large"


def test_a_count_of_more_rows_than_the_model_can_count_is_too_large():
    table = shops(60)
    many, few = (report_pair(f"How many shops took over {limit}?", table=table) for limit in (300, 870))
    above = [row[0] for row in table[1:] if int(row[1]) > 870]
    assert reason(checked_count(many, quoting(many, *above), len(above))) == "too_large"
    assert reason(checked_count(few, quoting(few, *above), len(above))) is None


def test_a_count_at_its_cap_is_too_large():
    model = tiny_model(**REPORTS | {"heads": ["count"], "max_count": 4})
    torch.nn.init.constant_([*model.heads["count"].mentions.parameters()][-1], 5)
    answer = model.predict("How many?", "Ann, Bo, Cy, Di, Ed and Flo came.", handle_impossible_answer=False)
    assert (answer["answers"], answer["reason"]) == ([], "too_large") and "max_count" in answer["notes"][0]


@pytest.mark.parametrize("cut", ["truncated", "handed over in part"])
def test_part_of_a_table_gives_no_total(cut):
    model = tiny_model(**REPORTS | {"heads": ["operation"], "operations": ["line_sum"]})
    question, text = "What are the total takings?", "\n".join(map("\t".join, shops(30)))
    assert model.predict(question, text)["reason"] is None
    if cut == "truncated":
        answer = model.predict(question, text, long_passages="truncate", max_seq_length=100)
        assert "too long" in answer["notes"][-1]
    else:
        [table] = find_tables(text)
        table = table._replace(rows=tuple(map(tuple, table.rows)), whole=False)
        [answer] = model.predict(question, [Passage(text, placed=(table,))])
    assert (answer["answers"], answer["reason"]) == ([], "too_large")


def test_a_cap_on_the_operands_is_noted():
    model = tiny_model(**REPORTS | {"heads": ["operation"], "operations": ["sum"]})
    assert model.predict("What?", "It was 11, 12 and 13.")["notes"] == []
    assert "max_operands" in model.predict("What?", "It was 11, 12 and 13.", max_operands=2)["notes"][0]


@pytest.mark.parametrize("name", ["greater", "less", "equal"])
@pytest.mark.parametrize(
    "words, limit, answer",
    [("at least", "30", "yes"), ("at least", "31", "no"), ("at most", "29", "no"), ("no more than", "30", "yes")],
)
def test_at_least_and_at_most_are_comparisons_of_their_own(computed, name, words, limit, answer):
    for operands in (["30", limit], [limit, "30"]):
        found = computed(f"Are there {words} {limit} beds?", "The inn has 30 beds.", name, *operands)
        assert (found.answer, found.expression) == (answer, f"30 {'>=' if 'least' in words else '<='} {limit}")


@pytest.mark.parametrize(
    "question, passage, operands, is_ruled_out",
    [
        ("Is it suitable for puppies?", "Give 3 drops. It is not for dogs under 6.", ["3", "6"], True),
        ("Is it suitable for dogs under 6?", "Give 3 drops. It is not for dogs under 6.", ["3", "6"], True),
        ("Did the margin on kettles rise?", SHOP, ["840", "620"], True),
        ("Did kettles rise?", SHOP, ["840", "620"], False),
        ("Did the margin rise?", "The margin was 12, after 9.", ["12", "9"], False),
    ],
)
def test_yes_or_no_needs_a_question_that_compares_those_amounts(computed, question, passage, operands, is_ruled_out):
    assert (computed(question, passage, "greater", *operands).reason == "not_found") == is_ruled_out


@pytest.mark.parametrize(
    "question, context, table, answer, cited, expression",
    [
        ("Which sold more in 2031, kettles or toasters?", None, SHOP, "Kettles", {"840", "430"}, "840 > 430"),
        ("Which sold more in 2031, kettles or toasters?", None, SHOP, "Toasters", {"840", "430"}, None),
        ("Were toasters lower in 2030 or 2031?", None, SHOP, "2031", {"510", "430"}, "430 < 510"),
        (
            "Which is bigger, Ely or Rye?",
            "Ely has 1.5 million. Rye has 700,000.",
            None,
            "Ely",
            {"700,000"},
            "1500000 > 700000",
        ),
        (
            "Which came first, the fire or the flood?",
            "The flood was in 1811. The fire was in 1790.",
            None,
            "fire",
            {"1811", "1790"},
            None,
        ),
    ],
)
def test_a_choice_of_two_cites_what_it_compared(question, context, table, answer, cited, expression):
    pair = report_pair(question, context, table)
    found = checked_spans(pair, quoting(pair, answer))
    assert cited <= {item.text for item in found.evidence if item.role == "compared"}
    assert found.expression == expression
