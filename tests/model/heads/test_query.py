"""The query head's likelihood and decoder, against listing every assignment; and what it learns from."""

import math
from itertools import islice, product

import pytest
import torch
from pairs import tiny_processor
from sheets import fitted, orders
from tiny import sharpened, tiny_model

from drop_multispan import Example, InputError, Sheet, read_examples
from drop_multispan.data.reading.sql import answer_of_sql, read_sql
from drop_multispan.generator import generate_from_sheets
from drop_multispan.generator.mixture import generate_beside
from drop_multispan.generator.sheets.generating import DECLINED_KINDS, SHEET_WEIGHTS
from drop_multispan.model.heads.query import _choices_of
from drop_multispan.model.query import decoding
from drop_multispan.model.query.agreement import PENALTIES, Agreement, Mismatch
from drop_multispan.model.query.choices import MANNER_SLOTS
from drop_multispan.model.query.decoding import likeliest_options
from drop_multispan.model.query.derivations import MAX_OPTIONS_CHOSEN
from drop_multispan.model.query.reading import sheet_reading
from drop_multispan.model.query.running import QueryResult
from drop_multispan.model.query.sql import SqlWriter

HEADS = ["passage_span", "count", "no_answer", "query"]
SHOPS = [["Shop", "Town", "Sales"], ["Ash", "Leeds", "10"], ["Elm", "York", "25"], ["Oak", "York", "40"]]


@pytest.fixture(scope="module")
def small():
    """A question with few enough assignments to list, and each one's log-probability."""
    model = sharpened(tiny_model(heads=["query"]))
    table = [["Town"], ["Leeds"], ["York"], ["York"]]
    example = Example("1", "How many are in York?", "", [["2"]], table=table)
    [pair] = model.processor.pairs([example.question], [example.passage])
    row = model.processor.labelled_row(pair, example.label)
    other = model.processor.labelled_row(
        model.processor.pairs(["Sales over 3?"], [Example("", "", "", table=SHOPS).passage])[0], None
    )
    with torch.no_grad():
        output = model(**model.processor.collate([row, other]))
    choices, scores = _choices_of(pair), output.head_outputs["query"]["options"][0].numpy()
    slots = [[at for at, option in enumerate(choices.options) if option.slot == slot] for slot in range(choices.slots)]
    listed = {chosen: sum(map(scores.tolist().__getitem__, chosen)) for chosen in product(*slots)}
    return model, pair, row, output, choices, scores, listed


def test_the_assignments_are_a_distribution_and_the_likelihood_sums_those_that_are_labelled(small):
    _, _, row, output, choices, _, listed = small
    assert sum(map(math.exp, listed.values())) == pytest.approx(1, rel=1e-4)
    flat = row["labels"]["query"]["chosen"]
    labelled = {frozenset(flat[at : at + MAX_OPTIONS_CHOSEN]) - {-1} for at in range(0, len(flat), MAX_OPTIONS_CHOSEN)}
    right = [chosen for chosen in listed if frozenset(at for at in chosen if at >= choices.slots) in labelled]
    assert len(right) == len(labelled) > 1
    assert all(QueryResult(choices.assemble(chosen), choices.sheet).answers == ["2"] for chosen in right)
    assert output.log_likelihood[0].exp().item() == pytest.approx(sum(math.exp(listed[c]) for c in right), rel=1e-3)


def test_the_decoder_gives_the_queries_that_can_run_in_the_order_of_listing_them_all(small, monkeypatch):
    model, pair, _, _, choices, scores, listed = small
    by_content = {}  # the options of manner are summed out
    for chosen, score in listed.items():
        content = frozenset(at for at in chosen if choices.options[at].slot not in MANNER_SLOTS)
        by_content[content] = by_content.get(content, 0) + math.exp(score)
    found = list(likeliest_options(choices, scores))
    assert len(found) == len(by_content)
    assert [math.exp(score) for _, score in found] == pytest.approx(sorted(by_content.values())[::-1], rel=1e-3)
    assert all(math.exp(score) == pytest.approx(by_content[frozenset(c[:-2])], rel=1e-3) for c, score in found)

    agreement, weighed = Agreement(pair.question.string, sheet_reading(pair).view, choices), []
    for chosen, score in found:
        if (query := choices.assemble(chosen)) and Mismatch.FORM not in (faults := agreement.mismatches(query, chosen)):
            weighed.append(math.exp(score - sum(PENALTIES[fault] for fault in faults.elements())))
    monkeypatch.setattr(decoding, "MAX_ASSIGNMENTS", len(found))
    monkeypatch.setattr(decoding, "REACH", math.inf)
    decoded = list(islice(model.heads["query"].decode({"options": scores}, pair), 5))
    assert [math.exp(candidate.log_prob) for candidate in decoded] == pytest.approx(sorted(weighed)[::-1][:5], rel=1e-3)
    assert decoded[0].signs["share_of_queries"] == pytest.approx(max(weighed) / sum(weighed), rel=1e-3)


def derived(question, answer, table=SHOPS, sql="", **options):
    """The heads that derive the answer, and the SQL of the query head's derivations."""
    processor = tiny_processor(heads=HEADS, **options)
    example = Example("1", question, "", [answer], table=table, sql=sql)
    [pair] = processor.pairs([question], [example.passage])
    found = processor.derivations(pair, processor.gold(pair, example.label))
    flat, choices = found.get("query", {}).get("chosen", []), _choices_of(pair)
    queries = {choices.assemble(flat[at : at + MAX_OPTIONS_CHOSEN]) for at in range(0, len(flat), MAX_OPTIONS_CHOSEN)}
    return set(found), {SqlWriter(query, choices.sheet).statement() for query in queries}


def test_a_stated_query_is_the_only_derivation_and_counts_only_if_it_gives_the_answer():
    sql = """SELECT COUNT(*) FROM t WHERE "Town" = 'York'"""
    assert derived("How many shops are in york?", ["2"], sql=sql) == ({"query"}, {sql})
    assert derived("How many shops are in york?", ["3"], sql=sql) == ({"count"}, set())
    assert derived("How many shops are in the north?", ["2"], sql=sql) == ({"count"}, set())


@pytest.mark.parametrize(
    "question, answer, sql",
    [
        ("What are the total sales in York?", "65", """SELECT SUM("Sales") FROM t WHERE "Town" = 'York'"""),
        ("Which shop has the lowest sales?", "Ash", 'SELECT "Shop" FROM t ORDER BY "Sales" LIMIT 1'),
        ("Which shop has sales over 30?", "Oak", 'SELECT "Shop" FROM t WHERE "Sales" > 30'),
    ],
)
def test_without_sql_a_search_finds_the_query(question, answer, sql):
    assert sql in derived(question, [answer])[1]


def test_text_is_ranked_only_if_the_question_asks_for_the_alphabet():
    sql = 'SELECT "Shop" FROM t ORDER BY "Shop" DESC LIMIT 1'
    assert sql in derived("Which shop is last alphabetically?", ["Oak"], sql=sql)[1]
    assert derived("Which shop is the greatest?", ["Oak"], sql=sql)[1] == set()


def test_the_search_passes_over_a_query_that_leaves_a_named_value_out():
    assert derived("How many shops are in Leeds?", ["3"])[1] == set()


def test_no_other_head_learns_from_what_a_summary_happens_to_hold():
    table = orders(200)
    assert derived("How many things?", ["3"], table) == (set(), set())
    assert derived("Why?", [], table) == ({"no_answer"}, set())


@pytest.mark.parametrize(
    "words, test",
    [
        ("in South Asia", "Region = 'south_asia'"),
        ("in NORTH or east", "Region IN ('North', 'East')"),
        ("of lamps", "Product = 'Lamp'"),
        ("of a desk", "Product LIKE '%desk%'"),
        ('with "ai" in the product', "Product LIKE '%ai%'"),
        ("after March 5th, 2024", "Date > '2024-03-05'"),
        ("after 5 Mar 2024", "Date > '2024-03-05'"),
        ("after 3/5/2024", "Date > '2024-03-05'"),
        ("in 2023", "Date BETWEEN '2023-01-01' AND '2023-12-31'"),
        ("in march", "MONTH(Date) = 3"),
        ("in March 2024", "YEAR(Date) = 2024 AND MONTH(Date) = 3"),
        ("of at least five units", "Units >= 5"),
        ("under $0.5 thousand", "Amount < 500"),
    ],
)
def test_a_value_is_found_however_the_question_spells_it(words, test):
    table, sql = orders(200), f"SELECT COUNT(*) FROM t WHERE {test}"
    answer = answer_of_sql(sql, Sheet(table))
    assert answer != ["0"] and derived(f"How many orders were {words}?", answer, table, sql)[0] == {"query"}


@pytest.mark.parametrize(
    "program",
    [
        {"sel": 2, "conds": [[1, 0, "york"]], "agg": 4},
        "select sum ( c3_number ) from w where c2 = 'york'",
        'SELECT sum(sales) FROM Shops WHERE town = "York";',
    ],
)
def test_the_programs_of_wikisql_squall_and_spider_are_read(program):
    [example] = read_examples([{"question": "York's sales?", "table": SHOPS, "answer": "65", "program": program}])
    assert answer_of_sql(example.sql, Sheet(SHOPS)) == ["65"]


def test_a_program_with_a_column_that_does_not_exist_is_an_error():
    with pytest.raises(InputError, match="names a column"):
        read_examples([{"question": "Q", "table": SHOPS, "answer": "1", "program": {"sel": 7, "conds": [], "agg": 0}}])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT a FROM t JOIN u ON t.x = u.x",
        "SELECT a - b FROM t",
        "SELECT MIN(a), MAX(a) FROM t",
        "SELECT a FROM t WHERE b = 1 AND (c = 2 OR d = 3)",
        "SELECT a FROM t WHERE b = 1 AND b = 2",
        "SELECT a FROM t WHERE b > (SELECT b FROM t WHERE c = 1)",
        "SELECT a FROM t ORDER BY b, c LIMIT 1",
        "SELECT a FROM t UNION SELECT b FROM t",
        "SELECT * FROM t",
        "SELECT (((",
        "DROP TABLE t",
    ],
)
def test_sql_that_says_more_than_the_head_can_is_not_read_as_something_less(sql):
    assert read_sql(sql) is None


@pytest.mark.parametrize("kind", SHEET_WEIGHTS)
def test_generated_questions_of_each_kind_are_repeatable_and_can_be_learned(kind):
    towns = [
        ["Town", "Rain", "Depth"],
        *([name, str(len(name)), "4"] for name in ["Ayr", "Bath", "Derby", "Exeter", "Glasgow"]),
    ]
    sources = [Example("", "", "", table=table) for table in (orders(40), towns)]
    examples = generate_from_sheets(sources, 6, kinds=[kind])
    assert len(examples) == 6 and examples == generate_from_sheets(sources, 6, kinds=[kind])
    heads = [derived(e.question, e.answers[0], e.table, e.sql)[0] for e in examples]
    assert heads == [{"no_answer" if kind in DECLINED_KINDS else "query"}] * 6


def test_only_a_model_with_the_head_has_questions_on_sheets_mixed_in():
    own = [Example("", "", "", table=orders(40))]
    for heads, count in ((HEADS, 4), (HEADS[:-1], 0)):
        mixed = generate_beside(own, 20, 0, tiny_processor(heads=heads).config)
        assert (len(mixed), sum("sheet_" in example.id for example in mixed)) == (20, count)


def test_what_is_learned_on_one_table_is_run_on_another():
    queries = {
        "What is the total amount by region?": "SELECT Region, SUM(Amount) FROM t GROUP BY Region",
        "How many orders have over 4 units?": "SELECT COUNT(*) FROM t WHERE Units > 4",
        "Which customer has the highest amount?": "SELECT Customer FROM t ORDER BY Amount DESC LIMIT 1",
        "Why did Atlantis sink?": "",
    }
    sheet = Sheet(orders(3000, seed=1))
    answers = fitted(orders(60), queries).predict(list(queries), table=sheet)
    assert [answer["answers"] for answer in answers] == [answer_of_sql(sql, sheet) or [] for sql in queries.values()]


def test_without_a_table_the_head_takes_no_share():
    model = sharpened(tiny_model(heads=HEADS))
    assert model.predict("Who won?", "Ann won.")["head_scores"]["query"] == 0
    assert model.predict("Who won?", "Ann won.", heads=["query"])["reason"] == "not_found"
