"""Cells keep their text, their place and their header, on their way to the encoder and back."""

import csv
import io
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pairs import AWKWARD_TEXT, TOKENIZER_FAMILIES, tiny_processor
from reports import REPORTS, STATEMENT, derived, pair_of, report_pair

from drop_multispan.model.tables.finding import find_tables
from drop_multispan.model.text.gold import Label

each_tokenizer = pytest.mark.parametrize("family", TOKENIZER_FAMILIES)


def markdown(rows, newline="\n", pad=" "):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return newline.join("|" + "|".join(pad + cell + pad for cell in line) + "|" for line in lines)


def tabbed(rows, newline="\n", pad=""):
    return newline.join("\t".join(cell + pad for cell in row) for row in rows)


def comma_separated(rows, newline="\n", pad=""):
    written = io.StringIO()
    csv.writer(written, lineterminator=newline).writerows(rows)
    return written.getvalue().removesuffix(newline)


each_dialect = pytest.mark.parametrize("write", [markdown, tabbed, comma_separated])
NEWLINES, PADS = st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", " ", "   ", "\u00a0"])
CELLS = st.sampled_from(
    ["Müller", "東京", "R&amp;D", "😀 up", "(1,234)", "$5.5m", "-7", "12%", "e\u0301te", "4 May 1811"]
)
BODIES = st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4)


def all_evidence(pair):
    """That of every token and of every number."""
    text, offset = pair.passage, len(pair.question)
    spans = [pair.span(token, token + extra) for token in range(offset, len(pair) - 1) for extra in (0, 1)]
    return [span[1] for span in spans if span] + [pair.evidence(text, n.start, n.end) for n in text.numerals]


@each_tokenizer
@given(st.lists(st.lists(AWKWARD_TEXT | CELLS | st.just(""), max_size=3), min_size=1, max_size=3), AWKWARD_TEXT)
def test_every_offset_into_a_given_table_selects_its_text(family, rows, context):
    rows = [["Name", "Size"], *rows]
    for item in all_evidence(report_pair("What?", context, rows, family)):
        source = rows[item.row][item.column] if item.source == "table" else context
        assert 0 <= item.start < item.end <= len(source)
        assert source[item.start : item.end] == item.text


@each_tokenizer
@each_dialect
@pytest.mark.parametrize("table_features", [True, False])
@settings(max_examples=12)
@given(BODIES, NEWLINES, PADS)
def test_every_offset_into_a_table_in_a_passage_selects_its_text(family, write, table_features, body, newline, pad):
    rows = [["Name", "Size", "Note"], *body]
    context = f"Before 3 rows.{newline}{write(rows, newline, pad)}{newline * 2}After it, 9."
    evidence = all_evidence(report_pair("What?", context, family=family, table_features=table_features))
    assert all(item.source == "context" and context[item.start : item.end] == item.text for item in evidence)
    in_cells = [item for item in evidence if item.row is not None]
    assert {(item.row, item.column) for item in in_cells} == {(r, c) for r in range(len(rows)) for c in range(3)}
    if table_features:
        assert all(item.text in rows[item.row][item.column] for item in in_cells)


def grouped(number, separator):
    return f"{number:,}".replace(",", separator)


@each_dialect
@settings(max_examples=25)
@given(
    st.lists(st.integers(1, 10**9), min_size=4, max_size=4),
    st.sampled_from(["", ",", " ", "\u00a0", "\u202f", "'"]),
    NEWLINES,
    PADS,
)
def test_white_space_and_digit_grouping_change_no_value(write, numbers, separator, newline, pad):
    assume(not 1800 <= numbers[1] < 2100)  # in brackets, that is a year
    a, b, c, d = (grouped(number, separator) for number in numbers)
    rows = [["Item", "Old", "New"], ["Rent", a, f"({b})"], ["Fees", f"${c}.5", d]]
    expected = [numbers[0], -numbers[1], numbers[2] + Decimal("0.5"), numbers[3]]
    padded = [[pad + cell + pad for cell in row] for row in rows]
    for pair in (report_pair("What?", write(rows, newline, pad)), report_pair("What?", table=padded)):
        assert [numeral.value for numeral in pair.passage.numerals] == expected


@each_dialect
def test_a_table_in_a_passage_reads_as_a_given_one(write):
    written, given = report_pair("What?", write(STATEMENT)), report_pair("What?", table=STATEMENT)
    assert written.passage.string == given.passage.string


def test_commas_between_cells_group_no_digits():
    pair = report_pair("What?", "item,2031,2030\nRevenue,700,650")
    assert [numeral.value for numeral in pair.passage.numerals] == [2031, 2030, 700, 650]


@pytest.mark.parametrize(
    "text",
    [
        "They came, they saw, they won\nand left, at last, for home",
        "\tAn indented paragraph.\n\tAnd another.",
        "1.\tThe first point.\n2.\tThe second point.",
        "It had 1,200 men\nand 3,400 horses",
        "1  Sit-stand desk, oak      12    485.00   5,820.00\n2  Task chair, graphite     14    312.50   4,375.00",
        "Desks,oak      5,820.00\nChairs,grey    4,375.00",
        "The rent was, in all, 5,820\nand the rates were, last year, 4,375",
    ],
)
def test_prose_is_no_table(text):
    assert find_tables(text) == []


LONG = [["Town", "Mills", "Farms"], *([f"Town {row}", str(row + 100), str(row + 500)] for row in range(60))]


@each_tokenizer
@pytest.mark.parametrize("in_passage", [False, True])
def test_every_window_of_a_long_table_has_its_header(family, in_passage):
    processor = tiny_processor(family, **REPORTS, max_seq_length=96)
    arguments = {"context": markdown(LONG)} if in_passage else {"table": LONG}
    pair, batch = pair_of(processor, "How many?", **arguments), processor("How many?", **arguments)
    header = pair.passage.ids[: pair.passage.table_tokens[0].header_stop].tolist()
    assert pair.passage.string[: pair.passage.ends[len(header) - 1]].strip() == "Town | Mills | Farms ;"

    windows, opening = batch["input_ids"][0], len(pair.question) + 2
    assert len(windows) > 3 and windows.shape[1] <= 96
    assert all(window[opening : opening + len(header)].tolist() == header for window in windows)
    assert windows.flatten()[batch["features"]["places"][0]].tolist() == pair.ids.tolist()


def test_a_header_wider_than_a_window_is_cut_and_every_token_is_still_read():
    processor = tiny_processor(**REPORTS, max_seq_length=64)
    table = [[f"Column {column}" for column in range(40)], *([["7"] * 40] * 2)]
    pair, batch = pair_of(processor, "What?", table=table), processor("What?", table=table)
    assert batch["input_ids"].shape[2] <= 64
    assert batch["input_ids"][0].flatten()[batch["features"]["places"][0]].tolist() == pair.ids.tolist()


def test_a_training_excerpt_keeps_the_header_and_the_operands():
    processor = tiny_processor(**REPORTS, max_seq_length=96, max_train_windows=1)
    pair = pair_of(processor, "How many more farms than mills has Town 50?", table=LONG)
    row = processor.training_row(pair, Label(["400"], formula="550 - 150"))
    assert any(row["labels"]["derivable"]) and "max_train_windows" in pair.caps
    assert processor.tokenizer.decode(row["input_ids"][len(pair.question) :]).startswith("town |")


def test_in_a_large_table_the_named_row_and_columns_stay_operands():
    years = range(2001, 2031)
    towns = [f"{first}{last}" for first in ("Or", "Vel", "Dun", "Har", "Mor") for last in ("ton", "by", "ham", "wick")]
    body = [[town, *(str(10_000 + 100 * row + year % 100) for year in years)] for row, town in enumerate(towns)]
    table = [["Town", *map(str, years)], *body]
    question = "What was the change for Harham from 2019 to 2029?"
    assert "operation" in derived(question, None, ["10"], table, formula="11429 - 11419", recipe=REPORTS)
