"""An operand is an amount with its unit."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drop_multispan.model.answers import with_scale

RESULTS = [
    ["(In thousands)", "2031", "2030"],
    ["Revenue", "7,260", "6,900"],
    ["Rent", "410", "380"],
    ["Dividend per share", "0.35", "0.30"],
    ["Employees", "60", "55"],
]


@pytest.mark.parametrize(
    "question, limit, answer, expression",
    [
        ("Was revenue above $20 million?", "20", "no", "7260000 > 20000000"),
        ("Was revenue above $2,000,000?", "2,000,000", "yes", "7260000 > 2000000"),
        ("Was revenue above $9,000?", "9,000", "yes", "7260000 > 9000"),
        ("Was revenue above 9,000?", "9,000", "no", "7260 > 9000"),
        ("Was revenue above 7,000 thousand?", "7,000", "yes", "7260 > 7000"),
    ],
)
def test_a_cell_is_compared_with_the_questions_number_in_one_scale(computed, question, limit, answer, expression):
    found = computed(question, RESULTS, "greater", "7,260", limit)
    assert (found.answer, found.expression) == (answer, expression)
    assert bool(found.notes) == (question == "Was revenue above 9,000?")


def test_a_cell_is_added_to_an_amount_of_the_text_and_cites_its_scale(computed):
    found = computed("What do they make?", ("A gift of $3 million came too.", RESULTS), "sum", "7,260", "3")
    assert (found.answer, found.scale, set(found.declared_by)) == ("10.26", "million", {"In thousands"})


@pytest.mark.parametrize(
    "context, name, operands, amount",
    [
        ("Ely has 1.5 million and Rye 700,000.", "difference", ["1.5", "700,000"], 800_000),
        ("Ely has 20k and Rye 4,500.", "difference", ["20", "4,500"], 15_500),
        ("Ely has half a million and Rye 120,000.", "difference", ["half a", "120,000"], 380_000),
        ("Ely has $2.1bn and Rye $800m.", "sum", ["2.1", "800"], 2_900_000_000),
        ("Ely has 3 trillion and Rye 2 trillion.", "difference", ["3", "2"], 10**12),
        ("It rose from 3.2 to 3.5 million.", "difference", ["3.2", "3.5"], 300_000),
        ("It spent $6 million on 400 flats.", "ratio", ["6", "400"], 15_000),
        ("It sold 2 million units at $7 each.", "product", ["2", "7"], 14_000_000),
        ("It sold 2 million units at $3 thousand each.", "product", ["2", "3"], 6 * 10**9),
        ("Of 2 million, 500,000 left.", "percent_of", ["500,000", "2"], 0.25),
    ],
)
def test_a_scale_word_counts_for_its_operand(computed, context, name, operands, amount):
    assert computed("What is it?", context, name, *operands).amount == amount


@pytest.mark.parametrize(
    "passage, operands, cause",
    [
        ("It cost $50 here and €40 there.", ["50", "40"], "currencies"),
        ("It took 2 hours and then 30 minutes.", ["2", "30"], "units"),
        (RESULTS, ["7,260", "0.35"], "per share"),
    ],
)
def test_amounts_in_different_units_are_not_added(computed, passage, operands, cause):
    found = computed("What is the sum of revenue and dividend?", passage, "sum", *operands)
    assert found.reason == "not_found" and cause in found.why


def test_one_currency_in_two_spellings_is_added(computed):
    assert computed("What is the sum?", "It cost USD 50 here and $40 there.", "sum", "50", "40").reason is None


TWO_TABLES = "Sales (in millions)\n\n|Town|Sold|\n|-|-|\n|Ely|12|\n|Rye|9|\n\n"
TWO_TABLES += "Pay\n\n|Name|Pay|\n|-|-|\n|Ann|52,000|\n|Bo|48,000|"


@pytest.mark.parametrize(
    "passage, cell, scale",
    [
        (TWO_TABLES, "12", "million"),
        (TWO_TABLES, "52,000", ""),
        (TWO_TABLES.replace("Sales (", "All amounts are ("), "52,000", "million"),
        (TWO_TABLES + "\n\n(in thousands)", "12", "million"),
        (RESULTS, "0.35", ""),
        (RESULTS, "60", ""),
        ([["Site", "Revenue ($m)", "Rooms"], ["Ely", "12", "40"], ["Rye", "9", "35"]], "40", ""),
        ([["RMB in thousands", "2031"], ["Rent", "640"], ["Tax", "70"]], "640", "thousand"),
        ([["Site", "Rent (RMB)"], ["Ely", "640"], ["Rye", "70"]], "640", ""),
        ([["Site", "Rent (RMBm)"], ["Ely", "640"], ["Rye", "70"]], "640", "million"),
        ([["Site", "Rent (RMm)"], ["Ely", "640"], ["Rye", "70"]], "640", "million"),
        ([["In millions", "2031"], ["Rent", "1950"], ["Tax", "70"]], "1950", "million"),
        ([["In millions", "Due", "Sum"], ["Loan", "2035", "5"], ["Bond", "2040", "7"]], "2035", ""),
    ],
)
def test_a_scale_belongs_to_its_own_table_row_or_column(computed, passage, cell, scale):
    found = computed("What is the figure?", passage, "number", cell)
    assert (found.scale, bool(found.declared_by)) == (scale, bool(scale))


@pytest.mark.parametrize(
    "context, scale",
    [
        ("Rent by town (in millions).", "million"),
        ("Rent by town, in millions.", "million"),
        ("Our chips are in billions of phones.", ""),
        ("The flood did billions of dollars in damage.", ""),
        ("Orders (in billions) were $1.4 and $1.2.", ""),
        ("Orders (in billions) were $1.4 and $1.2. Rent is shown in millions.", "million"),
        ("Orders by year (in billions).\nRent was as follows (in millions):", "million"),
        ("The table shows rent (in millions, but shares in thousands).", "million"),
        ("Orders were as follows (in billions):\nRent was as follows (in millions):", ""),
    ],
)
def test_a_table_takes_from_its_context_only_a_scale_that_is_declared_for_it(computed, context, scale):
    table = [["Town", "Rent"], ["Ely", "640"], ["Rye", "410"]]
    assert computed("What is the rent in Ely?", (context, table), "number", "640").scale == scale


@pytest.mark.parametrize(
    "corner, scale",
    [
        ("Millions of pesos", "million"),
        ("Thousands of Swiss francs", "thousand"),
        ("Millions of Hong Kong dollars", "million"),
        ("Millions of CHF", "million"),
        ("Billions of US$", "billion"),
        ("Millions", "million"),
        ("Millions, except per share", "million"),
        ("Millions served", ""),
        ("Thousands of people won", ""),
    ],
)
def test_a_corner_declares_its_scale_in_any_currency_or_in_none(computed, corner, scale):
    table = [[corner, "Rent"], ["Ely", "640"], ["Rye", "410"]]
    assert computed("What is the rent in Ely?", ("", table), "number", "640").scale == scale


def test_a_short_scale_word_is_not_said_twice():
    assert with_scale(["€7 mio"], "million") == "€7 mio"


AMOUNTS = st.lists(st.integers(1, 9999).map(lambda hundreds: hundreds * 1100), min_size=2, max_size=2, unique=True)
OPERATIONS = st.sampled_from(["sum", "change", "mean", "ratio", "percent_of", "signed_percent_change", "greater"])
SPELLINGS = st.sampled_from([(1, ""), (10**3, " thousand"), (10**3, "k"), (10**6, " million"), (10**6, "m")])


def outcome(found):
    return found.answer if found.amount is None else found.amount.expected


@given(AMOUNTS, OPERATIONS, SPELLINGS, SPELLINGS)
def test_rewriting_an_amount_in_another_scale_changes_no_value(computed, amounts, name, first, second):
    def result(*spellings):
        digits = [f"{Decimal(amount) / factor:,}" for amount, (factor, _) in zip(amounts, spellings, strict=True)]
        context = f"Ely had ${digits[0]}{spellings[0][1]}. Rye had ${digits[1]}{spellings[1][1]}."
        return computed("Is it more?", context, name, *digits)

    plain, rewritten = result((1, ""), (1, "")), result(first, second)
    rounding = 0.005 * max(first[0], second[0]) if name == "mean" else 1e-6
    assert outcome(rewritten) == (plain.answer if name == "greater" else pytest.approx(outcome(plain), abs=rounding))


@given(
    st.lists(st.integers(10_001, 9_999_999).filter(lambda cents: cents % 10), min_size=3, max_size=6, unique=True),
    st.sampled_from([None, "\t", ";", " | ", ","]),
    st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ",")]),
    st.sampled_from([[], [["Site report", ""]], [["Site report", ""], ["", ""]]]),
    st.sampled_from(["line_sum", "line_mean", "change"]),
)
def test_a_tables_separator_marks_and_title_change_no_value(computed, cents, delimiter, marks, titles, name):
    def result(delimiter, marks, titles):
        cells = [f"{Decimal(cent) / 100:,}".translate({ord(","): marks[0], ord("."): marks[1]}) for cent in cents]
        rows = [*titles, ["Site", "Revenue"], *([f"Site {'ABCDEF'[at]}x", cell] for at, cell in enumerate(cells))]
        if delimiter:
            quote = '"{}"'.format if delimiter == "," else str
            rows = "\n".join(delimiter.join(cell and quote(cell) for cell in row) for row in rows)
        return outcome(computed("What of the site revenue?", rows, name, *cells[:2]))

    assert result(delimiter, marks, titles) == result(None, ("", "."), [])
