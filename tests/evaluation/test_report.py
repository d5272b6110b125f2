import shutil

import pytest

from drop_multispan.data.example import Example
from drop_multispan.display.marks import Marker
from drop_multispan.evaluation.calibration import calibrate
from drop_multispan.evaluation.report import write_report
from drop_multispan.evaluation.scores import score_each, verdict_shares

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!--"
PASSAGE = f"😀 {MARKUP} Orla had 150, Bex 5 and Bex 9."
EXAMPLES = [
    Example("who", f"Who? {MARKUP}", PASSAGE, [["Bex"]], "span", [PASSAGE.rindex("Bex")]),
    Example("many", "How many?", PASSAGE, [["5"]], "number"),
    Example("right", "Who else?", "Orla. " * 100, [["Orla"]], "span"),
    Example("missing", "Who all?", PASSAGE, [["Orla", "Bex"]], "spans"),
]
NINE = {"text": "9", "source": "context", "start": len(PASSAGE) - 2, "end": len(PASSAGE) - 1}
PREDICTIONS = {
    "who": ["Orla", MARKUP],
    "many": {"answers": ["91"], "type": "arithmetic", "score": 0.4, "expression": "100 - 9", "evidence": [NINE]},
    "right": {"answers": ["Orla"], "type": "passage_span", "score": 0.9, "evidence": []},
}


def calibration(*pairs):
    examples = [Example(str(i), "Q?", "C", [["yes"]]) for i in range(len(pairs))]
    return calibrate(score_each(examples, {str(i): {"answers": [a], "score": s} for i, (a, s) in enumerate(pairs)}))


def test_calibration_compares_scores_with_being_right():
    result = calibration(("yes", 1.0), ("yes", 0.9), ("no", 0.95), ("no", 0.25))
    assert [(row.low, row.questions) for row in result.bins] == [(20, 1), (90, 3)]
    assert result.error == pytest.approx((25 + 3 * (95 - 200 / 3)) / 4)
    assert result.confident_half == 50


def test_tied_scores_share_the_confident_half_and_logits_are_not_calibrated():
    assert calibration(("yes", 0.5), ("no", 0.5)).confident_half == 50
    assert calibration(("yes", 7.0)) is None


def test_raising_min_score_turns_wrong_answers_into_declined_ones():
    results = score_each(EXAMPLES[1:], PREDICTIONS)
    assert verdict_shares(results) == pytest.approx({"right": 100 / 3, "wrong": 100 / 3, "declined": 100 / 3})
    assert verdict_shares(results, min_score=0.5) == pytest.approx({"right": 100 / 3, "wrong": 0, "declined": 200 / 3})


def test_sections_without_data_are_left_out(tmp_path):
    write_report(tmp_path / "report.html", EXAMPLES[:1], {"who": "Bex"}, [{"step": 1, "loss": 2.0}], MARKUP)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Answer type</th>" in page and "no interval" in page
    assert not [text for text in ("Head that answered", "Calibration", "<svg", "<img") if text in page]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, tmp_path):
    """A function from `write_report`'s arguments to the open page, which must have no error and load nothing."""
    page = browser.new_page()
    requests, errors = set(), []
    page.on("request", lambda request: requests.add(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_report(*arguments, **keywords):
        write_report(tmp_path / "report.html", *arguments, **keywords)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert (len(requests), errors) == (1, [])


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_page_works_in_a_browser(open_report):
    history = [{"step": step, "loss": loss} for step, loss in [(1, 4.0), (2, float("nan")), (4, 1.0)]]
    page = open_report(EXAMPLES, PREDICTIONS, history, MARKUP)
    assert (page.title(), texts(page, "img"), texts(page, "#f1")) == (MARKUP, [], ["25.0"])
    assert page.get_attribute("polyline", "points") == "25.00,0.00 100.00,75.00"
    assert {"0 to 499", "500 to 999", "arithmetic", "spans", "2"} <= set(texts(page, "td:first-child"))
    assert texts(page, "strong") == ["1 question has no prediction, and scores 0."]
    assert texts(page, ".passage") == [PASSAGE] * 3
    assert texts(page, "article:first-child .passage .gold") == ["Bex"]
    assert texts(page, "article:first-child .passage .predicted") == [MARKUP.rstrip("!-"), "Orla"]
    page.select_option("#type", "number")
    assert (texts(page, ".passage .gold"), texts(page, ".passage .predicted")) == ([], ["9"])
    page.select_option("#type", "")
    page.fill("#search", " WHO ALL? ")
    assert texts(page, "article p") == ["Gold: Orla; Bex", "Predicted: (no prediction)"]


def test_marks_are_whole_words_and_numerals_in_the_question_too(open_report):
    passage = "Of 22,841 people, 11.2% were Danes."
    golds = {"How many groups?": "2", "How many people?": "22841", "More Finns or Danes?": "Finns"}
    page = open_report([Example(question, question, passage, [[gold]]) for question, gold in golds.items()], {})
    assert (texts(page, ".passage .gold"), texts(page, "h3 .gold")) == (["22,841"], ["Finns"])


@pytest.mark.parametrize(
    ("answer", "label", "expected"),
    [
        ("2", {"type": "number"}, []),
        ("150", {"type": "number", "formula": "200 - 50"}, []),
        ("150", {"type": "number"}, ["150"]),
        ("2", {"type": "span"}, ["2"]),
        ("2", {"type": "number", "formula": "2"}, ["2"]),
    ],
)
def test_a_gold_number_is_not_marked_where_it_stands_by_chance(answer, label, expected):
    passage = "In week 2, Berg kicked field goals before 150 fans."
    marks = Marker().gold(Example("a", "How many?", passage, [[answer]], **label))
    assert [passage[start:end] for start, end in marks.get("context", [])] == expected


def test_distant_marks_are_all_in_view_on_a_phone_and_the_rest_can_be_unfolded(open_report):
    passage = f"Orla won. {'Nothing happened on that day. ' * 60}Bex lost."
    table = [[f"Cell {row}x{column}" for column in range(12)] for row in range(30)]
    table[2][1], table[27][11] = "Orla", "Bex"
    examples = [Example("a", "Who?", passage, [["Orla"]], table=table)]
    page = open_report(examples, {"a": "Bex"})
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    hidden = "boxes => boxes.map(box => box.scrollHeight - box.clientHeight + box.scrollWidth - box.clientWidth)"
    assert page.locator(".sheet, .passage").evaluate_all(hidden) == [0, 0]
    assert texts(page, ".sheet mark") == texts(page, ".passage mark") == ["Orla", "Bex"]
    assert "Cell 27x0" in texts(page, ".sheet td")
    page.get_by_role("button", name="Show all").last.click()
    assert texts(page, ".passage") == [passage]


def test_a_choice_shows_its_comparison_and_an_empty_answer_its_reason(open_report):
    examples = [Example(id_, "Rent or pay?", "Rent 840, pay 430.", [["pay"]]) for id_ in "ab"]
    evidence = [{"text": "840", "source": "context", "start": 5, "end": 8, "role": "compared"}]
    chosen = {"answers": ["Rent"], "expression": "840 > 430", "evidence": evidence}
    page = open_report(examples, {"a": chosen, "b": {"answers": [], "reason": "unsure", "notes": ["It was cut."]}})
    assert texts(page, ".passage .predicted") == []
    assert [line for line in texts(page, "article p") if line != "Gold: pay"] == [
        "Predicted: Rent, as 840 > 430",
        "Predicted: (no answer)",
        "The model is not sure enough of its best guess.",
        "It was cut.",
    ]


def test_a_table_is_shown_with_its_cells_marked_and_answers_with_their_scale(open_report):
    table = [[MARKUP, "2031", "2030"], ["Kites", "$1,200", "900"]]
    example = Example("a", "How many?", "", [["1200"]], "number", table=table, scale="million", formula="1,200")
    evidence = [{"source": "table", "row": 1, "column": 2, "start": 0, "end": 3, "text": "900"}]
    prediction = {"answers": ["900"], "scale": "thousand", "expression": "900", "evidence": evidence}
    page = open_report([example], {"a": prediction})
    assert texts(page, ".sheet td") == table[0] + table[1]
    assert (texts(page, ".sheet .gold"), texts(page, ".sheet .predicted")) == (["1,200"], ["900"])
    assert texts(page, "article p") == ["Gold: 1200 million = 1,200", "Predicted: 900 thousand"]
    assert "1 question on 1 passage, scored by TAT-QA's official metric" in page.inner_text("body")


def test_a_phone_shows_every_score_without_swiping(open_report):
    page = open_report(EXAMPLES, PREDICTIONS)
    page.set_viewport_size({"width": 390, "height": 800})
    overflows = page.locator("html, .card").evaluate_all("nodes => nodes.map(n => n.scrollWidth - n.clientWidth)")
    assert set(overflows) == {0}


def test_the_filter_is_applied_again_after_back(open_report):
    page = open_report(EXAMPLES, PREDICTIONS)
    page.select_option("#credit", "none")
    page.fill("#search", "how many")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#shown:text('1 of 3')", timeout=5000)
    assert (page.input_value("#search"), texts(page, "h3")) == ("how many", ["How many?"])
