import pytest
import torch
from peft import LoraConfig, get_peft_model
from runs import weights
from tiny import FAMILIES, tiny_model
from transformers import TrainerCallback

from drop_multispan import DropModel, DropTrainer, DropTrainingArguments, InputError, Run, parse_arguments

QUERY = "encoder.encoder.layer.0.attention.self.query.weight"
WORDS = "encoder.embeddings.word_embeddings.weight"
EACH_STEP = {"save_strategy": "steps", "save_steps": 1}


def arguments(folder, **changes):
    usual = {"use_cpu": True, "disable_tqdm": True, "per_device_train_batch_size": 4, "learning_rate": 1e-2}
    return DropTrainingArguments(folder, **usual | {"save_strategy": "no", "max_steps": 3, "warmup_steps": 0} | changes)


class Interrupt(TrainerCallback):
    def on_step_end(self, args, state, control, **kwargs):
        if state.global_step == 2:
            raise KeyboardInterrupt


def test_both_stages_train_one_low_rank_update_which_resumes_exactly(flags, tmp_path):
    same = {
        "lora_rank": 2,
        "pretrain_questions": 16,
        "hints": True,
        "max_steps": 3,
        "validation_file": None,
    } | EACH_STEP
    whole = Run(parse_arguments(flags(output_dir=tmp_path / "whole", **same)))
    before = {name: weight.clone() for name, weight in whole.model.state_dict().items()}
    whole.all_steps()
    after = weights(tmp_path / "whole")
    assert after.keys() == before.keys() == weights(tmp_path / "whole" / "checkpoint-2").keys()
    assert torch.linalg.matrix_rank(after[QUERY] - before[QUERY], rtol=1e-3) == 2
    changed = {name for name in after if not torch.equal(after[name], before[name])}
    assert {"chooser.0.weight", "hints_in.weight"} <= changed
    assert not any("embeddings" in name or "LayerNorm" in name for name in changed if name.startswith("encoder"))
    assert all(weight.requires_grad for weight in whole.model.parameters())

    broken = Run(parse_arguments(flags(**same)))
    broken.trainer.add_callback(Interrupt())
    with pytest.raises(KeyboardInterrupt):
        broken.train()
    with pytest.raises(InputError, match="lora_rank"):
        Run(parse_arguments(flags(**same | {"lora_rank": 4}))).train()
    Run(parse_arguments(flags(**same))).all_steps()
    torch.testing.assert_close(weights(tmp_path / "out"), after, rtol=0, atol=0)


def test_the_best_checkpoint_of_an_adapter_is_loaded_at_the_end(questions, tmp_path):
    best = {"eval_strategy": "steps", "eval_steps": 1, "load_best_model_at_end": True, "metric_for_best_model": "loss"}
    args = arguments(tmp_path, lora_rank=2, greater_is_better=True, **best, **EACH_STEP)
    trainer = DropTrainer(tiny_model(), args, questions[:4], questions[:4])
    trainer.train()
    assert trainer.state.best_global_step == 1
    torch.testing.assert_close(trainer.model.state_dict(), weights(tmp_path / "checkpoint-1"), rtol=0, atol=0)


def test_an_encoder_that_the_user_adapted_is_saved_merged(questions, tmp_path):
    model = tiny_model()
    model.encoder = get_peft_model(model.encoder, LoraConfig(r=2, target_modules=["query"]))
    trainer = DropTrainer(model, arguments(tmp_path), questions)
    trainer.train()
    trainer.save_model()
    assert weights(tmp_path).keys() == tiny_model().state_dict().keys()
    asked = questions[0].question, questions[0].context
    saved = DropModel.from_pretrained(tmp_path).predict(*asked)
    assert saved["score"] == pytest.approx(model.predict(*asked)["score"], rel=1e-3)


def test_an_adapter_on_the_whole_model_is_refused(questions, tmp_path):
    wrapped = get_peft_model(tiny_model(), LoraConfig(r=2, target_modules=["query"]))
    for model in (wrapped, wrapped.get_base_model()):
        with pytest.raises(InputError, match="lora_rank"):
            DropTrainer(model, arguments(tmp_path), questions)


def test_frozen_embeddings_stay_while_the_rest_learns(questions, tmp_path):
    model, before = tiny_model(), tiny_model().state_dict()
    DropTrainer(model, arguments(tmp_path, freeze_embeddings=True), questions).train()
    assert torch.equal(model.state_dict()[WORDS], before[WORDS])
    assert not torch.equal(model.state_dict()[QUERY], before[QUERY])
    assert model.encoder.get_input_embeddings().weight.requires_grad


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_learns_through_an_adapter_in_half_precision(family, questions, tmp_path):
    model = tiny_model(family, hints=True)
    before = {name: weight.clone() for name, weight in model.encoder.state_dict().items()}
    DropTrainer(model, arguments(tmp_path, lora_rank=2, bf16=True, max_steps=1), questions[:4]).train()
    changed = {name for name, weight in model.encoder.state_dict().items() if not torch.equal(weight, before[name])}
    linear = {f"{name}.weight" for name, layer in model.encoder.named_modules() if type(layer) is torch.nn.Linear}
    assert changed == linear


@pytest.mark.parametrize(("first", "second"), [(2, None), (None, 2), (2, 4)])
def test_a_checkpoint_resumes_only_with_its_own_rank(questions, tmp_path, first, second):
    DropTrainer(tiny_model(), arguments(tmp_path, lora_rank=first, max_steps=1, **EACH_STEP), questions[:4]).train()
    trainer = DropTrainer(tiny_model(), arguments(tmp_path, lora_rank=second), questions[:4])
    with pytest.raises(InputError, match="checkpoint-1 was"):
        trainer.train(resume_from_checkpoint=True)
