import json

import pytest
import torch
from runs import exit_codes, logged, start, start_two, weights

from drop_multispan import DropConfig, InputError, Run, generate, parse_arguments
from drop_multispan.generator import PAPER_KINDS, kind_of
from drop_multispan.generator.mixture import generate_beside


def test_generated_questions_suit_the_heads_and_use_the_training_passages():
    def kinds(**options):
        examples = generate_beside(generate(60), 300, 1, DropConfig(**options))
        assert len(examples) == 300
        return set(map(kind_of, examples))

    paper, wider = kinds(), kinds(heads=["passage_span", "operation"])
    assert any(kind.startswith("real_") for kind in paper)
    assert {kind for kind in paper if not kind.startswith("real_")} == set(PAPER_KINDS)
    assert "mean" in wider and "no_answer" not in wider


def test_each_stage_is_trained_on_counted_and_named_in_the_card(flags, tmp_path):
    def run(name, **changes):
        Run(parse_arguments(flags(output_dir=tmp_path / name, validation_file=None, **changes))).all_steps()
        return json.loads((tmp_path / name / "train_results.json").read_text())

    plain, first, mixed = run("plain"), run("first", pretrain_questions=16), run("mixed", mix_questions=10)
    assert first["train_tokens"] > plain["train_tokens"] + 16 * 40
    assert first["train_samples"] == plain["train_samples"] < mixed["train_samples"]
    name = "passage_attention.weight"
    assert not torch.equal(weights(tmp_path / "plain")[name], weights(tmp_path / "first")[name])
    assert "16 generated questions" in (tmp_path / "first" / "README.md").read_text()
    assert not (tmp_path / "first" / "_pretraining").exists()


@pytest.mark.parametrize("kill_at", [("write", "_pretraining/checkpoint-3/config.json"), ("step", "1")])
def test_a_run_killed_in_or_after_pretraining_ends_with_the_same_weights(flags, tmp_path, kill_at):
    same = {"pretrain_questions": 32, "save_strategy": "steps", "save_steps": 1, "validation_file": None}
    whole = start(flags(output_dir=tmp_path / "whole", **same), tmp_path / "whole.log")
    assert exit_codes(whole, start(flags(**same), tmp_path / "killed.log", kill_at)) == [0, -9]
    assert exit_codes(start(flags(**same), tmp_path / "again.log")) == [0]
    assert not any("_pretraining/checkpoint-1/" in path for path in logged(tmp_path / "again.log", "write"))
    torch.testing.assert_close(weights(tmp_path / "out"), weights(tmp_path / "whole"), rtol=0, atol=0)


@pytest.mark.parametrize("adapter", [{}, {"lora_rank": 2, "save_strategy": "steps", "save_steps": 1}])
def test_two_processes_pretrain_together(flags, tmp_path, adapter):
    assert exit_codes(*start_two(flags(pretrain_questions=32, **adapter), tmp_path / "log")) == [0, 0]
    assert [path for path in logged(tmp_path / "log1", "write") if "_pretraining" in path] == []
    assert (tmp_path / "out" / "eval_results.json").exists()


def test_wrong_passages_teach_the_no_answer_head(flags):
    run = Run(parse_arguments(flags(heads=["passage_span", "no_answer"], wrong_passage_share=0.25)))
    assert sum(row["labels"]["derivable"][1] for row in run.trainer.train_dataset) == 6


def test_domains_choose_the_generated_questions_and_belong_to_the_run(flags, tmp_path):
    def run(domain):
        return Run(parse_arguments(flags(mix_questions=10, domains=[domain], validation_file=None)))

    first, second = run("history"), run("football=2")
    assert first.trainer.train_dataset[-1]["input_ids"] != second.trainer.train_dataset[-1]["input_ids"]
    first.train()
    assert "from the domains history" in (tmp_path / "out" / "README.md").read_text()
    with pytest.raises(InputError, match="generated questions"):
        second.train()
    with pytest.raises(InputError, match="astrology"):
        run("astrology")
    with pytest.raises(InputError, match="no effect"):
        parse_arguments(flags(domains=["history"]))
