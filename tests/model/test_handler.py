import json
import runpy
import sys

import huggingface_hub.constants
import pytest
import transformers.dynamic_module_utils
from approximate import approximately
from huggingface_hub import InferenceClient
from huggingface_hub.errors import BadRequestError
from stand_in_hub import serving
from tiny import tiny_model

ASKED = {"question": "Who kicked field goals?", "context": "The Bears won 24-20, with field goals by Ortiz and Berg."}


@pytest.fixture(scope="module")
def model():
    return tiny_model(heads=["passage_span", "multi_span", "count", "operation"], operations=["days_between"])


@pytest.fixture(scope="module")
def handler(model, tmp_path_factory):
    folder, modules = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("modules")
    model.save_pretrained(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(modules))
        patch.delitem(sys.modules, "transformers_modules", raising=False)  # an earlier test's is in another folder
        patch.syspath_prepend(modules)
        return runpy.run_path(str(folder / "handler.py"))["EndpointHandler"](str(folder))


@pytest.fixture
def client(handler, monkeypatch):
    def endpoint(method, path, headers, body):
        try:
            return 200, handler(json.loads(body)), {}
        except ValueError as error:
            return 400, {"error": str(error)}, {}

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    with serving(endpoint) as url:
        yield InferenceClient(url, token="hf_stand_in")


def test_the_real_client_gets_the_tasks_reply_with_our_fields(client, model):
    reply, expected = client.question_answering(**ASKED), approximately(model.predict(**ASKED))
    assert (reply.answer, reply.score, reply.start, reply.end) == tuple(
        map(expected.get, ("answer", "score", "start", "end"))
    )
    assert dict(reply) == expected


def test_the_clients_parameters_reach_the_model(client, model):
    shared = {"top_k": 20, "doc_stride": 4, "align_to_words": False, "handle_impossible_answer": False}
    replies = client.question_answering(**ASKED, **shared, max_answer_len=2, max_seq_len=32, max_question_len=16)
    expected = model.predict(**ASKED, **shared, max_answer_length=2, max_seq_length=32, max_question_length=16)
    assert [dict(reply) for reply in replies] == approximately(expected)


def test_day_first_and_min_score_reach_the_model(handler):
    def ask(**parameters):
        dates = {"question": "How many days between them?", "context": "From 03/05/2020 to 04/05/2020."}
        return handler({"inputs": dates, "parameters": {"heads": ["operation"], "top_k": 4, **parameters}})

    assert ["31" in [answer["text"] for answer in ask(day_first=first)] for first in (True, False)] == [False, True]
    assert ask(min_score=1)[0]["reason"] == "unsure"


def test_the_client_sees_why_a_request_was_refused(client):
    with pytest.raises(BadRequestError, match="The context is empty"):
        client.question_answering("Who?", " ")


def test_the_requests_of_older_clients_are_answered(handler):
    assert handler({"inputs": None, "parameters": {}, **ASKED}) == handler(ASKED) == handler({"inputs": ASKED})


def test_several_questions_get_a_reply_each(handler):
    assert handler({"inputs": [ASKED, ASKED | {"id": 7}]}) == approximately([handler({"inputs": ASKED})] * 2)
    assert [len(reply) for reply in handler({"inputs": [ASKED, ASKED], "parameters": {"top_k": 3}})] == [3, 3]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "A request looks like"),
        ({"input": ASKED}, "A request looks like"),
        ({"inputs": ASKED | {"tabel": [["a"], ["1"]]}}, "tabel is not expected"),
        ({"inputs": "Who?"}, "A request looks like"),
        ({"inputs": {"question": "Who?"}}, "no context"),
        ({"inputs": ASKED | {"question": 3}}, "question must be a string"),
        ({"inputs": ASKED, "parameters": [1]}, "parameters must be an object"),
        ({"inputs": ASKED, "parameters": {"top_k": "2"}}, "top_k must be a whole number"),
        ({"inputs": ASKED, "parameters": {"heads": [[]]}}, "heads must be a list"),
        ({"inputs": ASKED, "parameters": {"max_passage_chars": 10**9}}, "Unknown parameter max_passage_chars"),
    ],
)
def test_a_malformed_request_gets_a_clear_error(handler, data, message):
    with pytest.raises(ValueError, match=message):
        handler(data)


def test_the_real_client_can_ask_as_it_would_ask_tapas(client, handler, model):
    table = {"Team": ["Bears", "Owls"], "Goals": ["24", "20"]}
    reply = client.table_question_answering(table, "Who won?", truncation="drop_rows_to_fit")
    assert (reply.answer, reply.aggregator) == (model.predict("Who won?", table=table)["answer"], "NONE")
    assert len(handler({"inputs": {"query": ["Who won?", "Who lost?"], "table": table}})) == 2
    with pytest.raises(BadRequestError, match="sequential is not supported"):
        client.table_question_answering(table, "Who won?", sequential=True)
