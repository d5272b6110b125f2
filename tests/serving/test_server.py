"""A real server on loopback, with real clients."""

import http.client
import json
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import huggingface_hub.constants
import pytest
from approximate import approximately
from huggingface_hub import InferenceClient
from huggingface_hub.errors import BadRequestError
from sheets import orders, steered
from tiny import tiny_model

from drop_multispan import Answer, Documents, generate
from drop_multispan.model.request import REQUEST_PARAMETERS
from drop_multispan.model.text.passage import paired
from drop_multispan.serving import app, batching
from drop_multispan.serving.answerer import Answerer
from drop_multispan.serving.batching import SMALL_WORK, Limits
from drop_multispan.serving.server import Server, listen
from drop_multispan.serving.work import work_of

ASKED = {"question": "Who kicked field goals?", "context": "The Bears won 24-20, with field goals by Ortiz and Berg."}
TABLE = [["", "2031", "2030"], ["Kites", 150, 200.5]]
LARGE = {"question": "Who slept?", "context": "Nothing happened on that day. " * (SMALL_WORK // 30)}
MAX_BYTES, MAX_QUEUE, MAX_WORK = 100_000, 40, 150_000
PATIENCE = 300  # seconds, after which a test fails rather than hangs


class Watched(Answerer):
    """It notes each batch's questions, works only while `free` is set, and has a bug that one question meets."""

    def __init__(self, model, defaults, ask_documents=None):
        self.batches, self.free = [], threading.Event()
        self.free.set()
        super().__init__(model, defaults, ask_documents)
        self.batches.clear()

    def answer(self, rows, parameters):
        self.batches.append(questions := [question for question, _ in rows])
        assert self.free.wait(PATIENCE)
        if "Crash?" in questions:
            raise RuntimeError("a secret of the server")
        return super().answer(rows, parameters)


class Running:
    def __init__(self, model, ask_documents=None, **defaults):
        self.answerer = Watched(model, defaults, ask_documents)
        self.server = Server(app.build_app(self.answerer, Limits(MAX_BYTES, MAX_QUEUE, MAX_WORK)))
        listener = listen("127.0.0.1", 0)
        self.port = listener.getsockname()[1]
        self.thread = threading.Thread(target=self.server.run, args=[[listener]], daemon=True)
        self.thread.start()
        self.clients = ThreadPoolExecutor(32)
        until(lambda: self.server.started)

    def stop(self):
        self.server.should_exit = True
        self.answerer.free.set()
        self.thread.join(PATIENCE)
        self.clients.shutdown()
        assert not self.thread.is_alive()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def call(self, method, path, body=None):
        connection = self.connect()
        connection.request(method, path, body)
        reply = connection.getresponse()
        self.headers, content = reply.headers, reply.read()
        connection.close()
        return reply.status, json.loads(content) if "json" in reply.headers["content-type"] else content

    def ask(self, inputs, **parameters):
        return self.call("POST", "/", json.dumps({"inputs": inputs, "parameters": parameters}))

    def occupy(self):
        """Make later requests wait, behind one that the model does not finish until `free` is set."""
        self.answerer.free.clear()
        reply = self.clients.submit(self.ask, ASKED)
        until(lambda: self.answerer.batches)
        return reply

    def until_waiting(self, count):
        until(lambda: self.call("GET", "/health") == (200, {"status": "ok", "waiting": count}))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def model():
    return tiny_model()


@pytest.fixture
def start(model):
    with ExitStack() as stack:

        def start(**defaults):
            stack.callback((running := Running(model, **defaults)).stop)
            return running

        yield start


@pytest.fixture
def own(start):
    """A server for one test, which may hold it up or stop it."""
    return start()


@pytest.fixture(scope="module")
def served(model):
    yield (running := Running(model))
    running.stop()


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


def test_the_limit_on_size_is_exact_whether_or_not_the_body_is_chunked(served):
    body = ("\ufeff" + json.dumps({"inputs": ASKED})).encode().ljust(MAX_BYTES)
    assert [served.call("POST", "/", sent)[0] for sent in (body, iter([body[:9], body[9:]]))] == [200, 200]
    for sent in (body + b" ", iter([body, b" "]), body * 40, iter([body] * 40)):
        status, reply = served.call("POST", "/", sent)
        assert status == 413 and "--max_request_bytes" in reply["error"]


def test_more_questions_than_the_queue_could_ever_hold_get_413(served):
    status, reply = served.ask(ASKED | {"question": ["Who?"] * (MAX_QUEUE + 1)})
    assert status == 413 and "--max_queue is 40" in reply["error"]


@pytest.mark.parametrize(
    ("inputs", "parameters"),
    [
        (LARGE | {"question": ["Who?"] * 4}, {}),
        (LARGE | {"question": ["Who?"] * 2}, {"doc_stride": 384}),
        ({"question": ["Who?"] * MAX_QUEUE, "table": orders(100)}, {}),
    ],
    ids=["questions", "overlap", "table"],
)
def test_too_much_work_gets_413_and_never_reaches_the_model(own, inputs, parameters):
    status, reply = own.ask(inputs, **parameters)
    assert status == 413 and "--max_work is 150,000" in reply["error"]
    assert not own.answerer.batches


def test_a_long_table_is_little_work_only_for_a_model_that_queries_it(model):
    def work(config):
        return work_of(list(zip(*paired(["Who?"] * 3, None, orders(2000), config), strict=True)), config)

    assert work(tiny_model(heads=["query"]).config) < SMALL_WORK < MAX_WORK < work(model.config)


@pytest.fixture
def long_read(model):
    """It counts the encoder's steps that have several full windows, and holds the first until `release` is set."""
    read = SimpleNamespace(steps=0, started=threading.Event(), release=threading.Event())

    def hold(module, inputs, output):
        if output.shape[0] > 1 and output.shape[1] > 400:
            read.steps += 1
            read.started.set()
            assert read.release.wait(PATIENCE)

    with model.encoder.get_input_embeddings().register_forward_hook(hold):
        yield read
        read.release.set()


def test_large_requests_hold_up_no_small_one_and_take_none_of_their_places(own, long_read, model):
    running = own.clients.submit(own.ask, LARGE)
    assert long_read.started.wait(PATIENCE)
    filling = own.connect()
    filling.request("POST", "/", json.dumps({"inputs": [LARGE, *[ASKED] * (MAX_QUEUE - 1)]}))
    own.until_waiting(MAX_QUEUE)
    assert own.ask(LARGE)[0] == 503
    assert own.ask(ASKED) == (200, approximately(model.predict(**ASKED)))
    filling.close()
    own.until_waiting(0)
    assert not running.done()
    long_read.release.set()
    assert running.result()[0] == 200 and long_read.steps > 1


def test_the_queue_is_bounded_by_its_work_too(own, long_read):
    heavy, connections = json.dumps({"inputs": LARGE | {"question": ["Who?"] * 3}}), [own.connect() for _ in range(5)]
    for waiting, connection in enumerate(connections):
        connection.request("POST", "/", heavy)
        assert long_read.started.wait(PATIENCE)
        own.until_waiting(3 * waiting)
    assert own.call("POST", "/", heavy)[0] == 503
    for connection in connections:
        connection.close()


def test_the_model_stops_in_the_middle_of_a_passage_once_its_client_has_left(own, long_read, monkeypatch):
    events, stopped_by = [], batching.stopped_by
    monkeypatch.setattr(batching, "stopped_by", lambda event: events.append(event) or stopped_by(event))
    connection = own.connect()
    connection.request("POST", "/", json.dumps({"inputs": LARGE}))
    assert long_read.started.wait(PATIENCE)
    connection.close()
    assert events[0].wait(PATIENCE)
    long_read.release.set()
    short_passages = ASKED | {"question": ["Who?"] * MAX_QUEUE, "context": "Nothing happened. " * 40}
    assert own.ask(short_passages)[0] == 200  # a large request too, so it comes after the first
    assert long_read.steps == 1


def test_health_and_small_requests_are_answered_while_a_large_body_is_checked(own, monkeypatch):
    started, release, parse = threading.Event(), threading.Event(), app.parse

    def slow_parse(body):
        if len(body) == MAX_BYTES:
            started.set()
            assert release.wait(PATIENCE)
        return parse(body)

    monkeypatch.setattr(app, "parse", slow_parse)
    large = own.clients.submit(own.call, "POST", "/", json.dumps({"inputs": ASKED}).ljust(MAX_BYTES))
    assert started.wait(PATIENCE)
    assert own.call("GET", "/health")[0] == own.ask(ASKED)[0] == 200
    release.set()
    assert large.result()[0] == 200


def test_a_body_that_stalls_gets_408(served, monkeypatch):
    monkeypatch.setattr(app, "BODY_SECONDS", 0.05)
    connection = served.connect()
    connection.request("POST", "/", b"{", {"Content-Length": "99"})
    assert connection.getresponse().status == 408


def test_waiting_requests_share_a_batch_in_which_a_bad_one_fails_alone(own, model):
    own.occupy()
    changes = [{}, {"context": "&#160;"}, {"question": "Who won?"}, {"question": "Crash?"}, {"question": "How many?"}]
    replies = [own.clients.submit(own.ask, ASKED | change) for change in changes]
    other = own.clients.submit(own.ask, ASKED, heads=["count"])
    own.until_waiting(6)
    own.answerer.free.set()
    statuses, bodies = zip(*(reply.result() for reply in replies), strict=True)
    assert statuses == (200, 400, 200, 500, 200) and "secret" not in bodies[3]["error"]
    assert list(bodies[::2]) == approximately([model.predict(**ASKED | change) for change in changes[::2]])
    assert other.result()[1]["type"] == "count"
    assert max(map(len, own.answerer.batches)) == len(changes)


def test_a_full_queue_refuses_at_once_and_recovers(own):
    own.occupy()
    filling = own.clients.submit(own.ask, [ASKED] * MAX_QUEUE)
    own.until_waiting(MAX_QUEUE)
    status, reply = own.ask(ASKED)
    assert (status, own.headers["Retry-After"]) == (503, "1") and "busy" in reply["error"]
    own.answerer.free.set()
    assert len(filling.result()[1]) == MAX_QUEUE
    assert own.ask(ASKED)[0] == 200


def test_a_client_that_leaves_gives_up_its_place(own):
    first = own.occupy()
    connection = own.connect()
    connection.request("POST", "/", json.dumps({"inputs": ASKED | {"question": "Still there?"}}))
    own.until_waiting(1)
    connection.close()
    own.until_waiting(0)
    own.answerer.free.set()
    assert first.result()[0] == own.ask(ASKED)[0] == 200
    assert own.answerer.batches == [[ASKED["question"]]] * 2


def test_stopping_answers_every_accepted_request(own, caplog):
    caplog.set_level("INFO", "drop_multispan")
    replies = [own.occupy(), own.clients.submit(own.ask, ASKED)]
    own.until_waiting(1)
    own.server.should_exit = True
    until(lambda: "Stopping" in caplog.text)
    own.stop()
    assert [reply.result()[0] for reply in replies] == [200, 200]


NEVER_STOPS = """
import asyncio, contextlib, fastapi
from drop_multispan.serving.server import Server, listen

@contextlib.asynccontextmanager
async def lifespan(app):
    yield
    print("Still at work", flush=True)
    await asyncio.Event().wait()

Server(fastapi.FastAPI(lifespan=lifespan)).run([listen("127.0.0.1", 0)])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It sends signals")
def test_ctrl_c_after_sigterm_ends_the_server_at_once():
    with subprocess.Popen([sys.executable, "-c", NEVER_STOPS], stdout=subprocess.PIPE, text=True) as server:
        try:
            for line, sent in (("Serving at", signal.SIGTERM), ("Still at work", signal.SIGINT)):
                assert line in server.stdout.readline()
                server.send_signal(sent)
            assert server.wait(PATIENCE) == 130
        finally:
            server.kill()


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
