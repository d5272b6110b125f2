"""Converting a trained model to shared layers: batches by passage, and the teacher."""

from itertools import groupby, product

import pytest
import torch
from tiny import EVERYTHING, sharpened, tiny_model
from torch.distributions import Categorical, kl_divergence

from drop_multispan import DropModel, DropTrainer, DropTrainingArguments, Example, InputError, Run, parse_arguments
from drop_multispan.model.heads.head_table import HEADS
from drop_multispan.training.distilling import distance, distillation_loss, divergence
from drop_multispan.training.recipes import built_in, load_recipe
from drop_multispan.training.sampling import PassageSampler


def arguments(folder, **changes):
    usual = {"use_cpu": True, "save_strategy": "no", "disable_tqdm": True, "warmup_steps": 0}
    return DropTrainingArguments(str(folder), **usual | changes)


def test_runs_of_a_passages_questions_stay_together_and_each_question_comes_once():
    passages = [index % 30 for index in range(240)]
    sampler = PassageSampler(passages, [100 + index % 7 for index in range(240)], 4, 4, seed=0)
    order = list(sampler)
    assert sorted(order) == list(range(240)) and order == list(sampler)
    assert all(len(list(run)) % 4 == 0 for _, run in groupby(order, passages.__getitem__))
    sampler.set_epoch(1)
    assert list(sampler) != order


@pytest.mark.parametrize(("shared_layers", "together", "grouped"), [(1, None, True), (0, None, False), (0, 8, True)])
def test_a_shared_models_batches_hold_one_passage(tmp_path, shared_layers, together, grouped):
    examples = [
        Example(f"{game}-{n}", "Who won" + " then" * n + "?", f"The Owls won game {game}.", [["Owls"]])
        for game in range(4)
        for n in range(8)
    ]
    args = arguments(tmp_path, per_device_train_batch_size=8, questions_per_passage=together)
    batches = DropTrainer(tiny_model(shared_layers=shared_layers), args, examples).get_train_dataloader()
    assert all(len({name[0] for name in batch["ids"]}) == 1 for batch in batches) == grouped


def test_the_distance_is_by_its_definition_and_ignores_padding(questions):
    teacher, asked = sharpened(tiny_model()), [questions[0], questions[-1]]
    batch = teacher.processor([e.question for e in asked], [e.context for e in asked])
    alone = [teacher(**teacher.processor(e.question, e.context), output_vectors=True).vectors[0] for e in asked]
    given = torch.randn(2, max(map(len, alone)), 32)
    apart = sum((mine[: len(its)] - its).square().sum(1).mean() for mine, its in zip(given, alone, strict=True))
    spread = sum(its.var(0, correction=0).sum() for its in alone)
    found = distance(teacher(**batch, output_vectors=True).vectors, given, batch["features"])
    assert found.item() == pytest.approx((apart / spread).item(), rel=1e-4)


def test_the_divergence_is_that_of_all_the_outputs_listed_one_by_one():
    options = {"heads": ["passage_span", "count", "arithmetic"], "standard_numbers": [100]}
    teacher, student = (sharpened(tiny_model(seed=seed, **options)) for seed in (0, 1))
    batch = teacher.processor("Who won?", "The Owls won by 24 to 20.")
    wanted, output = teacher(**batch), student(**batch)

    def chances(side):
        span, count, arithmetic = side.head_outputs.values()
        in_passage = batch["features"]["passage_mask"][0]
        spans = (span["start"][0, in_passage, None] + span["end"][0, in_passage]).flatten()
        by_operand = [[0, *odds] for odds in arithmetic["odds"].view(-1, 2).tolist()]
        sums = arithmetic["unused"] + torch.tensor([sum(signs) for signs in product(*by_operand)])
        by_head = zip(side.logits[0], (spans, count["counts"][0], sums), strict=True)
        return Categorical(logits=torch.cat([head + outputs for head, outputs in by_head]))

    expected = kl_divergence(chances(wanted), chances(output)).item()
    assert divergence(teacher.heads, wanted, output).item() == pytest.approx(expected, rel=1e-4) and expected > 0.01


@pytest.mark.parametrize("head", [name for name in HEADS if name != "no_answer"])
def test_a_heads_divergence_is_nothing_from_itself_and_ignores_padding(head):
    teacher, student = (sharpened(tiny_model(seed=seed, **EVERYTHING)) for seed in (0, 1))
    passage = "Sales rose from 150 on 2 March 1990 to 200 on 9 May 1991."

    def first_divergence(model, *texts):
        batch = teacher.processor(*texts, table=[["Year", "Sales"], ["1990", "150"]] if head == "query" else None)
        return model.heads[head].divergence(teacher(**batch).head_outputs[head], model(**batch).head_outputs[head])[0]

    alone = first_divergence(student, "Did sales rise?", passage).item()
    padded = first_divergence(student, ["Did sales rise?", "And what were they then?"], [passage, f"{passage} " * 3])
    assert alone > 1e-4 and padded.item() == pytest.approx(alone, rel=1e-3)
    assert first_divergence(teacher, "Did sales rise?", passage) == 0


def test_distilling_draws_a_shared_model_towards_a_teacher_that_does_not_change(tmp_path, questions):
    teacher = sharpened(tiny_model(hints=True, hidden_dropout=0, max_seq_length=128))
    before = {name: weight.clone() for name, weight in teacher.state_dict().items()}
    texts = [e.question for e in questions], [e.context for e in questions]

    def distance_after(weight):
        student = teacher.with_options(shared_layers=1)
        args = arguments(tmp_path, max_steps=12, learning_rate=1e-3, distillation_weight=weight)
        DropTrainer(student, args, questions, teacher=teacher if weight else None).train()
        output = student.eval()(**student.processor(*texts), output_vectors=True)
        return distillation_loss(teacher, teacher.processor(*texts), output).item()

    assert distance_after(100) < 0.7 * distance_after(0)
    torch.testing.assert_close(teacher.state_dict(), before, atol=0, rtol=0)


def test_the_recipe_fast_converts_a_saved_model(flags, tmp_path):
    tiny_model(hints=True).save_pretrained(tmp_path / "start")
    run = Run(parse_arguments(["fast", *flags(model_name_or_path=tmp_path / "start", shared_layers=1)]))
    run.all_steps()
    converted = DropModel.from_pretrained(tmp_path / "out")
    assert (run.trainer.teacher.config.shared_layers, converted.config.shared_layers) == (0, 1)
    assert converted.hints_joint.weight.any()


def test_another_model_can_be_named_as_the_teacher(flags, tmp_path):
    start, teacher = tiny_model(seed=0), tiny_model(seed=1)
    start.save_pretrained(tmp_path / "start")
    teacher.save_pretrained(tmp_path / "teacher")
    models = {"model_name_or_path": tmp_path / "start", "teacher_name_or_path": tmp_path / "teacher"}
    run = Run(parse_arguments(flags(**models, distillation_weight=1)))
    torch.testing.assert_close(run.trainer.teacher.state_dict(), teacher.state_dict(), atol=0, rtol=0)
    with pytest.raises(InputError, match="go together"):
        Run(parse_arguments(flags(**models)))


def test_no_other_recipe_shares_layers():
    assert [name for name in built_in() if load_recipe(name).get("shared_layers")] == ["fast"]


def test_a_teacher_that_cannot_teach_is_refused(flags, tmp_path, questions):
    model, args = tiny_model(), arguments(tmp_path, distillation_weight=1)
    for teacher, message in ((None, "go together"), (model, "another object"), (tiny_model("roberta"), "tokenizer")):
        with pytest.raises(InputError, match=message):
            DropTrainer(model, args, questions, teacher=teacher)
    with pytest.raises(InputError, match="needs a trained model"):
        Run(parse_arguments(flags(distillation_weight=1)))
