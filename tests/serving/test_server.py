"""What the server answers, to real clients."""

import json
import re

import huggingface_hub.constants
import pytest
from approximate import approximately
from huggingface_hub import InferenceClient
from huggingface_hub.errors import BadRequestError
from running_server import ASKED, PATIENCE, Running
from sheets import steered
from tiny import tiny_model

from drop_multispan import Answer, Documents, generate
from drop_multispan.model.request import REQUEST_PARAMETERS

TABLE = [["", "2031", "2030"], ["Kites", 150, 200.5]]


@pytest.fixture
def client(served, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    return InferenceClient(f"http://127.0.0.1:{served.port}", token="hf_unused", timeout=PATIENCE)


def test_the_hubs_client_gets_the_models_answers_under_its_parameters(client, model):
    shared = {"top_k": 20, "doc_stride": 4, "align_to_words": False, "handle_impossible_answer": False}
    replies = client.question_answering(**ASKED, **shared, max_answer_len=2, max_seq_len=32, max_question_len=16)
    expected = model.predict(**ASKED, **shared, max_answer_length=2, max_seq_length=32, max_question_length=16)
    assert [dict(reply) for reply in replies] == approximately(expected)


def test_a_program_for_a_stock_endpoint_gets_one_answer_unless_it_asks_for_more(client, served, model):
    expected = model.predict(**ASKED)
    for reply in (client.question_answering(**ASKED), client.question_answering(**ASKED, top_k=1)):
        assert (reply.answer, reply.start, reply.end) == (expected["answer"], expected["start"], expected["end"])
    for of_older_client in (ASKED, {"inputs": None, "parameters": {}, **ASKED}):
        assert served.call("POST", "/", json.dumps(of_older_client)) == (200, approximately(expected))


@pytest.mark.filterwarnings("ignore:A question was shortened")
def test_a_shortened_question_is_told_in_the_reply(client):
    reply = client.question_answering("Who won? " * 100, ASKED["context"])
    assert "The question is too long" in reply["notes"][0]


def test_the_hubs_client_sees_why_a_request_was_refused(client):
    with pytest.raises(BadRequestError, match="The context is empty"):
        client.question_answering("Who?", " ")


def test_32_clients_lose_nothing_and_get_the_answers_of_predict(client, served, model):
    examples = [example for example in generate(90, seed=1) if not example.table][:64]
    replies = served.clients.map(lambda e: client.question_answering(e.question, e.context), examples)
    answers = [dict(reply) for reply in replies]
    assert len(answers) == 64
    assert answers == approximately(model.predict([e.question for e in examples], [e.context for e in examples]))


def test_tables_lists_and_min_score_are_taken_as_an_endpoint_takes_them(served, model):
    on_table = {"question": "How many kites?", "table": TABLE}
    expected = approximately([model.predict(**ASKED), model.predict(**on_table)])
    assert served.ask(on_table) == (200, expected[1])
    assert served.ask([ASKED | {"id": 7}, on_table]) == (200, expected)
    assert served.ask(ASKED | {"question": [ASKED["question"]] * 2}) == (200, [expected[0]] * 2)
    assert served.ask([]) == (200, [])
    assert served.ask(ASKED, min_score=1)[1]["answers"] == []
    assert [len(answers) for answers in served.ask([ASKED, on_table], top_k=2)[1]] == [2, 2]


def test_the_servers_flags_are_defaults_that_a_request_can_override(start):
    running = start(heads=["count"], top_k=2, max_passage_chars=100)
    assert [answer["type"] for answer in running.ask(ASKED)[1]] == ["count", "count"]
    assert running.ask(ASKED, heads=["passage_span"], top_k=1)[1]["type"] == "passage_span"
    assert "max_passage_chars is 100" in running.ask(ASKED | {"context": "x" * 101})[1]["error"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"", "Invalid JSON"),
        (b'{"inputs": \xff}', "Invalid JSON"),
        (b"[" * 9000, "Invalid JSON"),
        (rb'{"inputs": {"question": "Who?", "context": "cut \ud83d"}}', "Invalid JSON"),
        ([], "The body: Input should be an object"),
        ({"input": ASKED}, "There is no inputs"),
        ({"inputs": ASKED | {"tabel": TABLE}}, "tabel is not expected in an input"),
        ({"inputs": [ASKED | {"top_k": 2}]}, "Settings go in parameters"),
        ({"inputs": {"query": "Who?", "table": TABLE, "contxt": "C"}}, "contxt is not expected"),
        ({"inputs": "Who?"}, "inputs: Input should be an object"),
        ({"inputs": {"question": "Who?"}}, "no context"),
        ({"inputs": [ASKED, {"context": "C"}]}, "There is no inputs[1].question"),
        ({"inputs": [ASKED, ASKED | {"context": " "}]}, "The context at index 1 is empty"),
        ({"inputs": ASKED | {"question": 3}}, "inputs.question: Input should be a valid string"),
        ({"inputs": ASKED | {"context": "&#160;"}}, "no text that can be read"),
        ({"inputs": ASKED | {"table": {"a": [1], "b": []}}}, "equally many cells"),
        ({"inputs": ASKED, "top_k": 2}, "top_k is not expected. A request looks like"),
        ({"inputs": ASKED, "parameters": {"max_passage_chars": 10**9}}, "max_passage_chars is not expected. The param"),
        ({"inputs": ASKED, "parameters": {"top_k": "2"}}, "parameters.top_k: Input should be a valid integer"),
        ({"inputs": ASKED, "parameters": {"top_k": 10**9}}, "less than or equal to 100"),
        ({"inputs": ASKED, "parameters": {"min_score": float("nan")}}, "min_score"),
        ({"inputs": ASKED, "parameters": {"doc_stride": 500}}, "at most 384"),
        ({"inputs": ASKED, "parameters": {"max_seq_len": 9999}}, "positions for 512 tokens"),
        ({"inputs": ASKED, "parameters": {"heads": ["oracle"]}}, "oracle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_400_and_is_named(served, body, message):
    status, reply = served.call("POST", "/", body if isinstance(body, bytes) else json.dumps(body))
    assert status == 400 and message in reply["error"]


def test_a_wrong_path_or_method_is_told_the_right_ones(served):
    replies = [served.call("GET", "/"), served.call("POST", "/predict", "{}")]
    assert [(status, "POST / answers" in reply["error"]) for status, reply in replies] == [(405, True), (404, True)]


def test_the_openapi_page_needs_no_other_host_and_describes_the_real_fields(served):
    links = re.findall(r'(?:src|href)="([^"]+)"', served.call("GET", "/docs")[1].decode())
    assert len(links) >= 2 and all(link.startswith("/") and served.call("GET", link)[0] == 200 for link in links)
    openapi = served.call("GET", "/openapi.json")[1]
    schemas = openapi["components"]["schemas"]
    assert set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(openapi))) <= set(schemas)
    assert set(schemas["Parameters"]["properties"]) == set(REQUEST_PARAMETERS)
    assert set(schemas["Answer"]["properties"]) == set(Answer.__annotations__)
    [example] = openapi["paths"]["/"]["post"]["requestBody"]["content"]["application/json"]["schema"]["examples"]
    assert served.call("POST", "/", json.dumps(example))[0] == 200


def test_a_client_of_tapas_gets_one_answer_from_the_whole_table(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    table = {"Town": ["York", "Leeds"] * 300, "Sales": ["2", "5"] * 299 + ["1", "5"]}
    running = Running(steered({"Which town sold least?": "SELECT Town FROM t ORDER BY Sales LIMIT 1"}))
    try:
        client = InferenceClient(f"http://127.0.0.1:{running.port}", token="hf_stand_in")
        reply = client.table_question_answering(table, "Which town sold least?", padding="longest")
        assert (reply.answer, reply.cells, reply.coordinates, reply.aggregator) == (
            "York",
            ["York"],
            [[598, 0]],
            "NONE",
        )
        status, refusal = running.call("POST", "/", json.dumps({"inputs": {"query": "Who?"}}))
        assert status == 400 and "There is no inputs.table." in refusal["error"]
    finally:
        running.stop()


def test_only_a_question_alone_is_answered_from_the_server_s_documents(tmp_path):
    (tmp_path / "game.txt").write_text("Orla scored 7 points and Bex scored 3.")
    model, documents = tiny_model(), Documents(tmp_path)
    server, alone = Running(model, documents.ask), {"question": "Who scored?"}

    def post(inputs, **parameters):
        return server.call("POST", "/", json.dumps({"inputs": inputs, "parameters": parameters}))

    try:
        expected = approximately(documents.ask("Who scored?", model, top_k=2))
        assert post(alone, top_k=2) == (200, expected)
        assert post({"question": ["Who scored?"] * 2}, top_k=2) == (200, [expected] * 2)
        mixed = post([ASKED, alone, alone | {"context": "(the documents)"}])[1]
        assert ["context" in answer for answer in mixed] == [False, True, False]
        for wrong in ({"contxt": "Text."}, {"documents": "other.txt"}, {"context": ""}, {"question": " "}):
            assert post(alone | wrong)[0] == 400
        assert post(alone, files="other.txt")[0] == 400
    finally:
        server.stop()
