import contextlib
import io
import re
import shutil
import sys
import threading
from types import SimpleNamespace

import pytest
from made_documents import write_reports
from tiny import tiny_model

from drop_multispan.cli import main
from drop_multispan.commands import demo as command

gradio = pytest.importorskip("gradio")


QUIET_BROWSER = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
PATIENCE = 120  # seconds, after which a test fails rather than hangs
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 700}
MARKUP = "It was 24 <b>bold</b> <img src=x onerror=\"document.title='run'\"> ${1+1} {{value}} `x` and 20 &amp; more"
pytestmark = pytest.mark.usefixtures("no_analytics")


@pytest.fixture(scope="module")
def model():
    """It calculates with the numbers of any passage, so that a test decides where the evidence is."""
    model = tiny_model(
        heads=["arithmetic", "count"], standard_numbers=[], answer_selection="total", table_features=True
    )
    model.choices["arithmetic"].bias.data += 10
    for layer in model.heads["arithmetic"].modules():
        if hasattr(layer, "prior"):
            layer.bias.data *= -1  # every number then takes a sign
    return model


@pytest.fixture(scope="module")
def url(model):
    """Where `drop-multispan demo` serves, with the tiny model as the ready one."""
    served = []
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as printed:
        patch.setattr(command, "load", lambda name, device: {"ready": model}[name])
        patch.setattr(gradio.Blocks, "block_thread", lambda blocks: served.append(blocks))
        assert main(["demo"]) == 0
    yield re.search(r"The demo is at (http://127\.0\.0\.1:\S+)", printed.getvalue())[1]
    served[0].close()


@pytest.fixture(scope="module")
def expect():
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=1000 * PATIENCE)
    return expect


@pytest.fixture(scope="module")
def tab(expect, url):
    """The tests share one, as Gradio's page takes seconds to load."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=QUIET_BROWSER).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        # Not a function, for which the page's own requests would be held up while a test waits outside Playwright.
        page.route(re.compile(f"^(?!{re.escape(url)})"), lambda route: route.abort())
        page.goto(url, wait_until="domcontentloaded")
        page.get_by_text("A calculation").click()
        expect(page.locator("#context")).to_contain_text("census")
        yield page


@pytest.fixture
def page(tab, expect):
    tab.set_viewport_size(DESKTOP)
    yield tab
    if (clear := tab.locator("#upload").get_by_label("Clear")).count():
        clear.click()
    expect(passage_box(tab)).to_be_visible()


def passage_box(page):
    return page.get_by_role("textbox", name="Passage")


def question_box(page):
    return page.get_by_role("textbox", name="Question")


def ask(page, question, passage=None):
    if passage is not None:
        passage_box(page).fill(passage)
    question_box(page).fill(question)
    page.get_by_role("button", name="Answer", exact=True).click()


def upload(page, expect, path):
    page.locator("#upload input[type=file]").set_input_files(path)
    expect(passage_box(page)).to_be_hidden()


def test_a_visitors_text_stays_text(page, expect, model):
    expected = model.predict(MARKUP, MARKUP)
    passage_box(page).fill(MARKUP)
    question_box(page).fill(MARKUP)
    question_box(page).press("Enter")
    for place in ("#question", "#evidence .quoted", "#context"):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.locator("#result img, #result b").count() == 0
    assert page.inner_text("#calculation") == f"{expected['expression']} = {expected['answer']}"
    assert set(page.locator("mark").all_text_contents()) == {item["text"] for item in expected["evidence"]}


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("Markdown", "| Item | Sold |\n|---|---|\n| <b>Kites</b> | 31 |\n| Oars | 12 |"),
        ("TSV", "Item\tSold\n<b>Kites</b>\t31\nOars\t12\n"),
        ("CSV", 'Item,Sold\n"<b>Kites</b>",31\nOars,12'),
    ],
)
def test_a_pasted_table_is_shown_as_one_with_its_cells_named(page, expect, name, table):
    ask(page, f"How many kites and oars are in the {name}?", table)
    expect(page.locator("#question")).to_contain_text(name)
    expect(page.locator("#evidence [dir]")).to_have_text(["Item", "Sold", "<b>Kites</b>", "31", "Oars", "12"])
    expect(page.locator("#evidence mark")).to_have_text(["31", "12"])
    expect(page.locator("figcaption")).to_have_text("In the table, cells B2, B3")


def test_an_uploaded_document_is_answered_with_its_page_and_cells_until_an_example_is_chosen(page, expect, tmp_path):
    upload(page, expect, write_reports(tmp_path) / "annual-report.pdf")
    ask(page, "What was the operating profit?")
    expect(page.locator("figcaption").last).to_have_text(re.compile(r"^annual-report\.pdf, page 2, cells? [BC]\d"))
    expect(page.locator("#evidence table")).to_contain_text("Operating profit")
    page.get_by_role("button", name="A table").click()
    expect(page.locator("#evidence table")).to_contain_text("Moorings")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.doc", b"\xd0\xcf\x11\xe0", r"^old\.doc: \.doc files cannot be read\. Save it as \.docx\.$"),
        ("menu.txt", "Café, 3 €".encode("cp1252"), r"^menu\.txt: this is not .* Save the file as UTF-8\.$"),
        ("new.pdf", b"%PDF-1.4", r"needs an extra .* pip install"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_message_at_once(page, expect, monkeypatch, name, content, message):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    upload(page, expect, {"name": name, "mimeType": "application/octet-stream", "buffer": content})
    expect(page.locator("#result .note")).to_have_text(re.compile(message))


def test_several_files_are_asked_together_and_no_result_outlasts_its_files(page, expect, tmp_path):
    ask(page, "How many before?", "Ann had 31 and Bo had 12.")
    expect(page.locator("#question")).to_have_text("How many before?")
    texts = {"ann.md": b"# Kites\n\nAnn had 31 kites.", "old.doc": b"\xd0\xcf\x11\xe0", "bo.txt": b"Bo had 12 kites."}
    upload(page, expect, [{"name": name, "mimeType": "text/plain", "buffer": text} for name, text in texts.items()])
    expect(page.locator("#summary")).to_contain_text("old.doc: .doc files cannot be read")
    page.get_by_label("Remove this file").nth(1).click()
    expect(page.locator("#summary")).to_have_text("Read 2 files. Type a question.")
    ask(page, "How many kites had Ann and Bo?")
    expect(page.locator("figcaption").first).to_have_text(re.compile(r"^(ann\.md, under “Kites”|bo\.txt)$"))
    page.locator("#upload").get_by_label("Clear").click()
    expect(page.locator("#summary")).to_have_count(0)


def test_on_a_phone_no_marked_cell_of_a_wide_table_is_off_the_edge(page, expect):
    page.set_viewport_size(PHONE)
    header = ["Site", *(f"Quarterly {name}" for name in ("rent", "pay", "power", "freight", "repairs", "insurance"))]
    row = ["Northamptonshire distribution centre", *(f"{n}2,345,678" for n in range(1, 7))]
    ask(page, "How much in all?", "\n".join(map("\t".join, [header, row, ["Elm Row", *"------"]])))
    expect(page.locator("#question")).to_have_text("How much in all?")
    assert page.locator("#evidence mark").count() > 1
    overflows = page.locator("html, figure").evaluate_all("nodes => nodes.map(n => n.scrollWidth - n.clientWidth)")
    assert set(overflows) == {0}


def test_evidence_far_down_a_long_text_is_in_view(page, expect):
    filler = "Nothing happened on that day.\n" * 40
    ask(page, "How many in all?", f"{filler}Ann had 31.\n{filler}Bo had 12.\n{filler}")
    expect(page.locator("#evidence mark")).to_have_text(["31", "12"])
    for mark in page.locator("#evidence mark").all():
        expect(mark).to_be_in_viewport()


@pytest.fixture
def held(model, monkeypatch):
    """The model does not answer until `release` is set."""
    held, predict = SimpleNamespace(started=threading.Event(), release=threading.Event()), model.predict

    def slow_predict(*arguments, **keywords):
        held.started.set()
        held.release.wait(PATIENCE)
        return predict(*arguments, **keywords)

    monkeypatch.setattr(model, "predict", slow_predict)
    yield held
    held.release.set()


def test_on_a_phone_the_wait_and_then_the_answer_come_into_view_and_a_long_address_wraps(page, expect, held):
    page.set_viewport_size(PHONE)
    page.locator("#result details").evaluate_all("parts => parts.forEach(part => part.open = true)")  # a tall result
    page.evaluate("scrollTo(0, 0)")
    ask(page, "How many on a phone?", f"Ann had 31, says example.org/{'path' * 30} and Bo had 12.")
    expect(page.locator("#result .progress-text")).to_be_in_viewport()
    held.release.set()
    expect(page.locator("#question")).to_have_text("How many on a phone?")
    for part in [page.locator("#answer"), *page.locator("#evidence mark").all()]:
        expect(part).to_be_in_viewport()
    overflows = page.locator("html, figure").evaluate_all("nodes => nodes.map(n => n.scrollWidth - n.clientWidth)")
    assert set(overflows) == {0}


def test_a_question_sent_while_another_is_running_is_answered(page, expect, held):
    ask(page, "The first?", "Ann had 31 and Bo had 12.")
    expect(page.locator("#result .progress-text")).to_be_visible()
    assert held.started.wait(PATIENCE)
    ask(page, "The second?")
    held.release.set()
    expect(page.locator("#question")).to_have_text("The second?")


@pytest.mark.filterwarnings("ignore:A question was shortened")
def test_problems_and_cuts_are_told_in_a_visitors_words_and_announced(page, expect):
    for question, passage, message in [
        ("", "Ann had 31.", "Type a question."),
        ("Who?", " ", "Paste a passage or a table, or upload a document."),
        ("Who? " * 2001, "Ann had 31.", "The question is too long: it has 10,005 characters, and the limit is 10,000."),
        ("Who won? " * 100, "Ann had 31.", "The question is too long. The model read it only up to"),
    ]:
        ask(page, question, passage)
        expect(page.locator("#result .note")).to_contain_text(message)
        expect(page.locator("#announcement[role=status]")).to_contain_text(message)
    assert page.text_content("#announcement").startswith(page.inner_text("#answer"))
    assert page.inner_text("#result").count("%") == 1  # the other probabilities are folded away


def luminance(colour):
    channels = [int(number) / 255 for number in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_the_button_has_the_contrast_that_wcag_asks_for(page):
    page.mouse.move(0, 0)
    colours = page.locator("#ask").evaluate(
        """button => {
            button.getAnimations().forEach(animation => animation.finish());
            const style = getComputedStyle(button);
            return [style.color, style.backgroundColor];
        }"""
    )
    darker, lighter = sorted(map(luminance, colours))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_the_text_is_kept_when_the_connection_is_lost_and_comes_back(page, expect):
    page.context.set_offline(True)
    ask(page, "Still here?", "A passage that took long to type.")
    expect(page.get_by_text("Attempting reconnection").first).to_be_visible()
    with page.expect_event("domcontentloaded"):  # Gradio reloads the page
        page.context.set_offline(False)
    expect(passage_box(page)).to_have_value("A passage that took long to type.")
    expect(question_box(page)).to_have_value("Still here?")
