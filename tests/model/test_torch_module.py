"""The model does what any torch module does: it pickles, moves, compiles, quantises and takes adapters."""

import io
import multiprocessing
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from approximate import approximately
from peft import LoraConfig, PeftModel, get_peft_model
from tiny import EVERYTHING, tiny_model
from transformers import AutoModel, pipeline

from drop_multispan import DropModel, DropTrainer, DropTrainingArguments, InputError
from drop_multispan.model.network import precision

ASKED = {"question": "By how much did the Owls win?", "context": "On 3 June 1990 the Owls won 24-20. [SEP] Ann scored."}
TARGETS = ["query", "value"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny_model(**EVERYTHING).save_pretrained(folder)
    return folder


@pytest.fixture
def fast_bfloat16(monkeypatch):
    """A processor on which "auto" means bfloat16, even for a tiny encoder."""
    monkeypatch.setattr(precision, "MIN_WIDTH", 1)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True}, raising=False)


def encoder_types(model):
    """The type of a matrix product in the encoder, for each call."""
    types = []
    model.encoder.encoder.layer[0].output.dense.register_forward_hook(lambda *call: types.append(call[2].dtype))
    return types


def test_a_model_with_every_head_pickles(folder):
    model, file = DropModel.from_pretrained(folder), io.BytesIO()
    torch.save(model, file)
    for copy in (pickle.loads(pickle.dumps(model)), torch.load(io.BytesIO(file.getvalue()), weights_only=False)):
        assert copy.predict(**ASKED, top_k=5) == approximately(model.predict(**ASKED, top_k=5))


def test_a_spawned_worker_answers(folder):
    model = DropModel.from_pretrained(folder)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.starmap(model.predict, [tuple(ASKED.values())]) == approximately([model.predict(**ASKED)])


def test_a_model_trained_in_half_precision_pickles_and_answers_in_the_precision_asked_for(questions, tmp_path):
    model = tiny_model()
    args = DropTrainingArguments(tmp_path, use_cpu=True, bf16=True, max_steps=1, save_strategy="no", disable_tqdm=True)
    DropTrainer(model, args, questions[:4]).train()
    assert pickle.loads(pickle.dumps(model)).predict(**ASKED) == approximately(model.predict(**ASKED))
    types = encoder_types(model)
    model.predict(**ASKED, precision="float32")
    assert types == [torch.float32]


def test_a_batch_moves_to_a_device():
    model = tiny_model(**EVERYTHING)
    batch = model.processor(**ASKED, answers="4")
    moved = batch.to("meta")
    assert moved["input_ids"].is_meta and moved["labels"]["count"].keys() == batch["labels"]["count"].keys()
    assert all(tensor.is_meta for tensor in moved["features"]["arithmetic"].values())
    assert model(**batch.to("cpu")).loss == model(**batch).loss


@pytest.mark.parametrize("device_map", ["auto", "balanced", "sequential", "cpu", {"": "cpu"}])
def test_a_device_map_gives_the_same_answers(folder, device_map):
    model = AutoModel.from_pretrained(folder, device_map=device_map)
    assert len({weight.device for weight in model.parameters()}) == 1
    expected = DropModel.from_pretrained(folder).predict(**ASKED)["head_scores"]
    assert model.predict(**ASKED)["head_scores"] == pytest.approx(expected, abs=1e-4)


def test_auto_does_not_spread_the_model_over_several_gpus(folder, monkeypatch):
    def stock_loader(cls, path, **arguments):
        raise LookupError(arguments["device_map"])

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 1)
    monkeypatch.setattr("transformers.PreTrainedModel.from_pretrained", classmethod(stock_loader))
    with pytest.raises(LookupError, match=r"^\{'': 'cuda:1'\}$"):
        DropModel.from_pretrained(folder, device_map="auto")


def test_the_pipeline_takes_a_device_map_and_a_type(folder):
    qa = pipeline("drop-qa", model=str(folder), device_map="auto", dtype=torch.bfloat16)
    assert qa.model.dtype == torch.bfloat16 and qa(**ASKED) == qa.model.predict(**ASKED)


@pytest.mark.parametrize(
    "placing",
    [
        {"device_map": {"encoder": 0, "heads": 1}},
        {"device_map": {"": "disk"}},
        {"device_map": "auto", "max_memory": {"cpu": "1KB"}},
    ],
)
def test_splitting_and_offloading_are_refused(folder, placing):
    with pytest.raises(InputError, match="runs on one device"):
        DropModel.from_pretrained(folder, **placing)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.usefixtures("fast_bfloat16")
def test_weights_in_half_precision_run_as_they_are_under_heads_in_float32(folder, dtype, tmp_path):
    expected = DropModel.from_pretrained(folder).predict(**ASKED, precision="float32")["head_scores"]
    DropModel.from_pretrained(folder, dtype=dtype).save_pretrained(tmp_path)
    model = DropModel.from_pretrained(tmp_path)
    types = encoder_types(model)
    for asked_for in ("auto", "bfloat16", "float16"):
        assert model.predict(**ASKED, precision=asked_for)["head_scores"] == pytest.approx(expected, abs=0.01)
    assert types == [dtype] * 3
    assert {weight.dtype for weight in model.heads.parameters()} == {torch.float32}


@pytest.mark.usefixtures("fast_bfloat16")
def test_a_torch_that_cannot_describe_the_processor_answers_in_float32(monkeypatch):
    model = tiny_model()
    types = encoder_types(model)
    model.predict(**ASKED)
    monkeypatch.delattr(torch.cpu, "get_capabilities")
    model.predict(**ASKED)
    assert types == [torch.bfloat16, torch.float32]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:.*quantize_per_tensor")
@pytest.mark.usefixtures("fast_bfloat16")
def test_dynamic_quantisation_converts_every_layer_of_the_encoder(folder):
    model = DropModel.from_pretrained(folder)
    linear = {name for name, layer in model.encoder.named_modules() if isinstance(layer, torch.nn.Linear)}
    small = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})
    kind = torch.ao.nn.quantized.dynamic.Linear
    assert {name for name, layer in small.encoder.named_modules() if isinstance(layer, kind)} == linear
    assert len(linear) == 12
    assert small.predict(**ASKED)["head_scores"] == pytest.approx(model.predict(**ASKED)["head_scores"], abs=0.02)


@pytest.mark.skipif(torch.__version__ < "2.7", reason="torch 2.6 cannot compile even the stock BERT of transformers 5")
def test_answering_fires_the_models_hooks_and_uses_its_compiled_form():
    model, outputs, graphs = tiny_model(heads=["passage_span"]), [], []
    hook = model.register_forward_hook(lambda *call: outputs.append(call[2]))
    expected = model.predict(**ASKED)
    hook.remove()
    assert len(outputs) == 1
    model.compile(backend=lambda graph, inputs: graphs.append(graph) or graph.forward)
    assert model.predict(**ASKED) == approximately(expected)
    assert any("scaled_dot_product_attention" in graph.code for graph in graphs)


def test_a_thread_that_finishes_first_does_not_turn_dropout_on_for_another():
    model = tiny_model()
    expected = model.predict(**ASKED)
    model.train().chooser.eval()
    first_is_in, second_is_in, first_is_out = threading.Event(), threading.Event(), threading.Event()

    def take_turns(*_):
        arrived, awaited = (second_is_in, first_is_out) if first_is_in.is_set() else (first_is_in, second_is_in)
        arrived.set()
        assert awaited.wait(60)

    model.encoder.register_forward_pre_hook(take_turns)
    with ThreadPoolExecutor(2) as threads:
        first = threads.submit(model.predict, **ASKED)
        first.add_done_callback(lambda _: first_is_out.set())
        assert first_is_in.wait(60)
        second = threads.submit(model.predict, **ASKED)
        assert [first.result(), second.result()] == approximately([expected] * 2)
    assert model.training and model.encoder.training and not model.chooser.training


def test_threads_can_share_the_tokenizer():
    processor = tiny_model().processor
    with ThreadPoolExecutor(4) as threads:
        batches = list(threads.map(lambda _: processor("Who?", "Ann won. " * 500)["input_ids"], range(16)))
    assert all(torch.equal(batch, batches[0]) for batch in batches)


@pytest.mark.parametrize("task", ["QUESTION_ANS", "FEATURE_EXTRACTION"])
def test_peft_trains_an_adapter_with_the_heads_which_reloads_and_merges(folder, task, tmp_path):
    model = DropModel.from_pretrained(folder)
    before, batch = model.predict(**ASKED), model.processor(**ASKED, answers="4")
    config = LoraConfig(task_type=task, target_modules=TARGETS, modules_to_save=model.head_modules)
    adapted = get_peft_model(model, config).train()
    optimizer = torch.optim.Adam([weight for weight in adapted.parameters() if weight.requires_grad], lr=0.01)
    for _ in range(15):
        optimizer.zero_grad()
        adapted(**batch).loss.backward()
        optimizer.step()
    after = adapted.predict(**ASKED)
    assert after["answer"] == "4" and after["score"] > 0.5 > before["score"]

    adapted.save_pretrained(tmp_path / "adapter")
    reloaded = PeftModel.from_pretrained(DropModel.from_pretrained(folder), tmp_path / "adapter")
    assert reloaded.predict(**ASKED) == approximately(after)
    reloaded.merge_and_unload().save_pretrained(tmp_path / "merged")
    assert DropModel.from_pretrained(tmp_path / "merged").predict(**ASKED) == approximately(after, rel=1e-3)


def test_heads_that_peft_has_frozen_are_reported():
    adapted = get_peft_model(tiny_model(), LoraConfig(task_type="QUESTION_ANS", target_modules=TARGETS)).train()
    with pytest.warns(UserWarning, match="modules_to_save=model.head_modules"):
        adapted(**adapted.processor(**ASKED, answers="4"))


@pytest.mark.parametrize("way", ["whole", "encoder", "add_adapter"])
def test_an_unmerged_adapter_is_never_saved_as_a_whole_model(way, tmp_path):
    model, config = tiny_model(), LoraConfig(target_modules=TARGETS)
    if way == "whole":
        get_peft_model(model, config)
    elif way == "encoder":
        model.encoder = get_peft_model(model.encoder, config)
    else:
        model.add_adapter(config)
    with pytest.raises(InputError, match="merge_and_unload"):
        model.save_pretrained(tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_stock_models_arguments_are_honoured_or_refused():
    model = tiny_model()
    batch = model.processor(**ASKED, answers="4")
    assert model(**batch, return_dict=False, output_hidden_states=False)[0] == model(**batch).loss
    with pytest.raises(InputError, match="does not take output_hidden_states"):
        model(**batch, output_hidden_states=True)
    with pytest.raises(TypeError, match="lables"):
        model(**batch, lables=None)
