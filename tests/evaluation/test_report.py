import shutil

import pytest

from drop_multispan.data.example import Example
from drop_multispan.evaluation.calibration import calibrate
from drop_multispan.evaluation.report import write_report
from drop_multispan.evaluation.scores import score_each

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


def test_calibration_compares_scores_with_exact_match():
    result = calibration(("yes", 1.0), ("yes", 0.9), ("no", 0.95), ("no", 0.25))
    assert [(row.low, row.questions) for row in result.bins] == [(20, 1), (90, 3)]
    assert result.error == pytest.approx((25 + 3 * (95 - 200 / 3)) / 4)
    assert result.confident_half == 50


def test_tied_scores_share_the_confident_half_and_logits_are_not_calibrated():
    assert calibration(("yes", 0.5), ("no", 0.5)).confident_half == 50
    assert calibration(("yes", 7.0)) is None


def test_sections_without_data_are_left_out(tmp_path):
    write_report(tmp_path / "report.html", EXAMPLES[:1], {"who": "Bex"}, [{"step": 1, "loss": 2.0}], MARKUP)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Answer type</th>" in page and "no interval" in page
    assert not [text for text in ("Head that answered", "Calibration", "<svg", "<img") if text in page]


def test_the_page_works_in_a_browser(tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    history = [{"step": step, "loss": loss} for step, loss in [(1, 4.0), (2, float("nan")), (4, 1.0)]]
    write_report(tmp_path / "report.html", EXAMPLES, PREDICTIONS, history, MARKUP)
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "report.html").as_uri())

        def texts(selector):
            return page.locator(selector).all_text_contents()

        assert (page.title(), texts("img"), texts("#f1")) == (MARKUP, [], ["25.0"])
        assert page.get_attribute("polyline", "points") == "25.00,0.00 100.00,75.00"
        assert {"0 to 499", "500 to 999", "arithmetic", "spans", "2"} <= set(texts("td:first-child"))
        assert texts(".passage") == [PASSAGE] * 3
        assert texts("article:first-child .passage .gold") == ["Bex"]
        assert texts("article:first-child .passage .predicted") == [MARKUP, "Orla"]
        page.select_option("#type", "number")
        assert (texts(".passage .gold"), texts(".passage .predicted")) == (["5"], ["9"])
        page.select_option("#type", "")
        page.fill("#search", "WHO ALL")
        assert texts("article p") == ["Gold: Orla + Bex", "Predicted: (no prediction)"]
        assert (len(requests), errors) == (1, [])
