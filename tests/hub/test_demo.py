import runpy
import shutil
import sys
from types import SimpleNamespace

import pytest
from huggingface_hub import SpaceCard
from tiny import tiny_model

from drop_multispan.cli import main
from drop_multispan.commands import demo as command

gradio = pytest.importorskip("gradio")

from drop_multispan.hub.demo import show_answer  # noqa: E402

QUIET_BROWSER = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
MARKUP = "It was 24 <b>bold</b> <img src=x onerror=\"document.title='run'\"> ${1+1} {{value}} `x` and 20 &amp; more"


@pytest.fixture(autouse=True)
def no_analytics(monkeypatch):
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")


def test_evidence_is_marked_once_in_the_text_that_it_comes_from():
    places = [("context", 8, 10), ("context", 0, 3), ("context", 0, 3), ("question", 4, 7)]
    evidence = [{"source": source, "start": start, "end": end} for source, start, end in places]
    prediction = {"answer": "<Ann>", "type": "new_head", "score": 0.5, "expression": None, "head_scores": {}}
    page = show_answer(prediction | {"evidence": evidence}, "Did Ann win?", "Ann and Bo won.")
    assert [part.split(">")[1] for part in page.split("<mark")[1:]] == ["Ann</mark", "Ann</mark", "Bo</mark"]
    assert "&lt;Ann&gt;" in page
    assert "New head, with probability 50%" in page


def test_the_page_in_a_browser(tmp_path, monkeypatch, capsys):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    model = tiny_model(heads=["arithmetic", "count"], standard_numbers=[], answer_selection="total")
    model.choices["arithmetic"].bias.data += 10
    for layer in model.heads["arithmetic"].modules():
        if hasattr(layer, "prior"):
            layer.bias.data *= -1  # every number then takes a sign, so that there is something to calculate
    model.save_pretrained(tmp_path)
    expected = model.predict("How many more?", MARKUP)
    assert expected["evidence"] and expected["expression"] != expected["answer"]
    visited = []

    def visit(blocks):
        url = blocks.local_url
        try:
            with playwright.sync_playwright() as driver:
                page = driver.chromium.launch(executable_path=chromium, args=QUIET_BROWSER).new_page()
                page.route(lambda address: not address.startswith(url), lambda route: route.abort())
                page.goto(url, wait_until="domcontentloaded")
                playwright.expect.set_options(timeout=60_000)
                page.get_by_role("button", name="Answer", exact=True).click()
                playwright.expect(page.locator("#result")).to_contain_text("The question is empty.")
                page.get_by_text("A calculation").click()
                playwright.expect(page.locator("#context")).to_contain_text("census")

                page.get_by_label("Passage").fill(MARKUP)
                page.get_by_label("Question").fill("How many more?")
                page.get_by_label("Question").press("Enter")
                playwright.expect(page.locator("#context")).to_have_text(MARKUP)
                assert page.locator("#result img, #result b").count() == 0
                assert page.locator("#calculation").inner_text() == f"{expected['expression']} = {expected['answer']}"
                assert set(page.locator("mark").all_inner_texts()) == {item["text"] for item in expected["evidence"]}
                assert page.locator(".head").count() == 2
                visited.append(url)
        finally:
            blocks.close()

    monkeypatch.setattr(gradio.Blocks, "block_thread", visit)
    assert main(["demo", str(tmp_path)]) == 0
    assert visited[0].startswith("http://127.0.0.1:")
    assert visited[0] in capsys.readouterr().out


def test_a_number_that_is_only_picked_shows_no_calculation():
    picked = {"answer": "47", "type": "operation", "score": 0.5, "expression": "47", "evidence": [], "head_scores": {}}
    assert "47 = 47" not in show_answer(picked, "How long?", "47 yards")
    assert "40 + 7 = 47" in show_answer(picked | {"expression": "40 + 7"}, "How long?", "40 and 7")


def test_without_gradio_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="2"):
        main(["demo", "any"])
    assert "[demo]" in capsys.readouterr().err


def test_the_space_runs_by_itself_on_the_pushed_revision(hub, tmp_path, monkeypatch):
    model = tiny_model()
    model.save_pretrained(tmp_path / "model")
    main(["push", str(tmp_path / "model"), "m", "--space", "--private", "--revision", "v1"])
    space = hub.repos["spaces/owner/m"]
    assert space.private
    for name, content in space.files().items():
        (tmp_path / name).write_bytes(content)
    card = SpaceCard.load(tmp_path / "README.md").data
    assert (card.sdk, card.models) == ("gradio", ["owner/m"])

    app = SimpleNamespace()
    monkeypatch.setattr(gradio.Blocks, "launch", lambda page, **options: setattr(app, "page", page))
    monkeypatch.setitem(sys.modules, "drop_multispan", None)
    runpy.run_path(str(tmp_path / card.app_file), run_name="__main__")
    answer = next(event.fn for event in app.page.fns.values() if event.api_name == "answer")
    assert answer("Who?", "Ann won.") == show_answer(model.predict("Who?", "Ann won."), "Who?", "Ann won.")
