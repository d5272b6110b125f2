"""The manual's commands and snippets run, with a tiny model in place of a pretrained one."""

import ast
import doctest
import importlib
import re
import runpy
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest
from made_documents import write_how_to_files
from pretrained import downloaded
from tiny import save_tiny_encoder, tiny_model
from transformers import pipeline

from drop_multispan import load
from drop_multispan.cli import main
from drop_multispan.generator import DOMAINS, KINDS
from drop_multispan.hub.card import CardFacts, Provenance, render_card
from drop_multispan.model.calculation.operation_table import OPERATIONS
from drop_multispan.model.config.configuration_drop import OPTIONS, DropConfig
from drop_multispan.model.heads.head import Encoded, Head
from drop_multispan.model.request import ARGUMENTS
from drop_multispan.ready.base_encoder import BaseEncoder
from drop_multispan.ready.opening import READY_FOLDER
from drop_multispan.training.arguments import STORED_ONLY_OPTIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "MODEL_CARD.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")


def test_the_tutorial_goes_from_a_sheet_to_a_report(capsys, folder_as_ready):
    shutil.copytree(ROOT / "examples", "examples")
    tiny_model().save_pretrained("ready")
    for command in "".join(blocks("tutorial.md", "sh")).replace("\\\n", "").splitlines():
        assert main(shlex.split(command)[1:]) == 0
    assert blocks("tutorial.md", "text")[1] in capsys.readouterr().out
    rows = list(openpyxl.load_workbook("outputs/answers.xlsx").active.values)
    assert len(rows) == 31 and {"question", "answer", "predicted_answer"} <= set(rows[0])
    assert "Elm Row" in Path("outputs/report.html").read_text()
    assert Path("outputs/orchards/report.html").exists()


def test_the_training_snippets_run():
    code = "\n".join(blocks("how-to/train.md", "python"))
    names = {}
    exec(code.replace("sentence-transformers/all-MiniLM-L6-v2", save_tiny_encoder("encoder")), names)
    assert names["trainer"].state.best_metric is not None
    assert Path("outputs/model/model.safetensors").exists()


def test_the_recipe_quickstart_trains_a_model_that_the_example_asks(capsys, monkeypatch):
    flags = ["--model_name_or_path", save_tiny_encoder("encoder"), "--generated_questions", "24"]
    with pytest.raises(SystemExit, match="2"):
        main(["quickstart", *flags])
    assert "drop-multispan train quickstart" in capsys.readouterr().err
    assert main(["train", "quickstart", *flags, "--max_eval_samples", "8", "--output_dir", "outputs/quickstart"]) == 0
    assert "tells nothing about DROP" in capsys.readouterr().out

    monkeypatch.setattr("sys.argv", ["answer.py", "outputs/quickstart"])
    runpy.run_path(str(ROOT / "examples" / "answer.py"))
    assert "Who kicked field goals?" in capsys.readouterr().out


def test_the_reference_lists_every_option_and_marks_those_of_a_call():
    rows = re.findall(r"^\| `(\w+)`( †)? \|", (ROOT / "docs/reference/options.md").read_text(), re.M)
    assert {name for name, _ in rows} == set(OPTIONS) - set(STORED_ONLY_OPTIONS)
    assert {name for name, mark in rows if mark} == ARGUMENTS.keys() & OPTIONS.keys()


def test_the_reference_lists_every_operation_and_marks_the_default_ones():
    rows = re.findall(r"^\| `(\w+)`( •)? \|", (ROOT / "docs/reference/operations.md").read_text(), re.M)
    assert {name for name, _ in rows} == set(OPERATIONS)
    assert {name for name, mark in rows if mark} == set(DropConfig().operations)


def test_the_page_on_generated_data_names_every_kind_and_domain_and_its_own_domain_works():
    page, names = (ROOT / "docs/concepts/generated-data.md").read_text(), {}
    assert [name for name in (*KINDS, *DOMAINS) if f"`{name}`" not in page] == []
    exec(blocks("concepts/generated-data.md", "python")[1], names)
    assert sum(example.table[0][0] == "Admissions" for example in names["examples"] if example.table) == 25


def docstrings_with_examples(that_answer):
    """Those whose output is a trained model's answer, or the others."""
    for path in sorted((ROOT / "drop_multispan").rglob("*.py")):
        if ">>>" not in path.read_text():
            continue
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for case in doctest.DocTestFinder().find(module):
            code = "".join(example.source for example in case.examples)
            if code and bool(re.search(r"\b(predict|pipeline|Documents)\(", code)) == that_answer:
                yield case


def failing(cases, model):
    runner, failed = doctest.DocTestRunner(), []
    for case in cases:
        case.globs |= {"model": model, "processor": model.processor, "pipeline": pipeline}
        if runner.run(case).failed:
            failed.append(case.name)
    assert runner.tries
    return failed


def test_the_examples_in_docstrings_print_what_they_say():
    assert failing(docstrings_with_examples(that_answer=False), tiny_model()) == []


@pytest.mark.download
def test_the_ready_model_gives_the_answers_that_docstrings_show():
    downloaded(BaseEncoder.read(READY_FOLDER).name)
    write_how_to_files(Path())
    Path("reports/annual-report.pdf").rename("report.pdf")
    Path("reports").rename("notes")
    model = load()
    model.save_pretrained("OWNER/MODEL")
    assert failing(docstrings_with_examples(that_answer=True), model) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text()):
        linked = page.parent / target if target else page
        headings = re.findall(r"^#+ (.+)", linked.read_text(), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_import_names_that_exist_by_their_present_paths(page):
    for code in blocks(page, "python"):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("drop_multispan"):
                exec(ast.unparse(node), {})


def test_the_guide_for_contributors_names_the_whole_contract_of_a_head():
    guide = (ROOT / "docs/contributing.md").read_text()
    contract = [name for name in vars(Head) if not name.startswith("_")] + list(Encoded._fields)
    assert [name for name in contract if f"`{name}" not in guide] == []


def test_a_card_says_english_and_names_the_heads_that_the_paper_lacks():
    def card(heads):
        return render_card(CardFacts("m", "mit", None, "bert", 1, heads, Provenance(), {}, {}, {}, "", "", []))

    assert "for English" in card(["count"])
    assert "adds these heads" not in card(["count"])
    assert "not in that paper: `operation`, `date`." in card(["count", "operation", "date"])
