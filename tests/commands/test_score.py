import argparse
import json

import pytest

from drop_multispan.commands import score
from drop_multispan.model.config.errors import InputError


def run(*arguments):
    parser = argparse.ArgumentParser()
    score.add_arguments(parser)
    return score.run(parser.parse_args(map(str, arguments)))


@pytest.fixture
def files(tmp_path):
    (tmp_path / "gold.csv").write_text("id,question,body,answer\na,Q?,One.,4\nb,Q?,Two.,fig|pear\n")
    (tmp_path / "ours.json").write_text('{"a": 4, "b": ["pear"]}')
    return tmp_path / "gold.csv", tmp_path / "ours.json", "--context_column", "body", "--answer_separator", "|"


def test_the_table_and_the_report(files, tmp_path, capsys):
    assert run(*files, "--span_f1", "--report", tmp_path / "report.html") == 0
    printed = capsys.readouterr().out
    assert "|  50.00 |  75.00 |" in printed and "Exact span F1 80.00" in printed
    assert 'id="f1">75.0<' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_gain_over_a_baseline(files, tmp_path, capsys):
    (tmp_path / "old.json").write_text('{"b": "pear"}')
    run(*files, "--json", "--baseline", tmp_path / "old.json")
    result = json.loads(capsys.readouterr().out)
    assert [result[key] for key in ("f1", "gain_f1", "gain_f1_low", "gain_f1_high")] == [75, 50, 0, 100]


def test_missing_predictions_are_counted(files, capsys, caplog):
    files[1].write_text('{"a": "4", "z": "5"}')
    run(*files, "--json")
    assert json.loads(capsys.readouterr().out).items() >= {"f1": 50, "missing": 1}.items()
    assert "1 of 2 questions have no prediction" in caplog.text and "'z') have no gold question" in caplog.text


def test_the_report_never_replaces_an_input(files):
    with pytest.raises(InputError, match="is an input"):
        run(*files, "--report", files[1])


def test_published_quoref_predictions_get_their_published_score(public_data, capsys):
    run(public_data("quoref_dev.json"), public_data("quoref_dev_predictions.json"), "--json", "--metric", "drop")
    result = json.loads(capsys.readouterr().out)
    assert (round(result["exact_match"], 2), round(result["f1"], 2)) == (79.40, 84.93)


def test_full_marks_for_a_different_number_are_pointed_out(files, capsys, caplog):
    run(*files, "--metric", "drop")
    assert "different number" not in caplog.text
    files[1].write_text('{"a": -4, "b": ["pear", "fig"]}')
    run(*files, "--metric", "drop")
    assert "a different number in 1 of the answers, such as '-4' for '4' (id 'a')" in caplog.text
    capsys.readouterr()
    run(*files, "--json", "--baseline", files[1])
    assert json.loads(capsys.readouterr().out).items() >= {"exact_match": 50, "gain_f1": 0}.items()


def test_a_sheet_of_predictions_keeps_its_scale(tmp_path, capsys):
    (tmp_path / "gold.csv").write_text("id,question,context,answer,scale\na,Q?,C,4,million\nb,Q?,C,4,million\n")
    (tmp_path / "ours.csv").write_text("id,scale,predicted_answers,predicted_scale\na,,4000,thousand\nb,million,4,\n")
    run(tmp_path / "gold.csv", tmp_path / "ours.csv", "--metric", "strict", "--json")
    assert json.loads(capsys.readouterr().out)["exact_match"] == 50


def test_published_tatqa_predictions_get_their_official_score(public_data, capsys):
    run(public_data("tatqa_dev.json.gz"), public_data("tatqa_dev_predictions.json"), "--json")
    result = json.loads(capsys.readouterr().out)
    assert (round(result["exact_match"], 2), round(result["f1"], 2)) == (47.36, 59.05)
