"""Limits, queues, clients that leave, and stopping."""

import json
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from approximate import approximately
from running_server import ASKED, MAX_BYTES, MAX_QUEUE, MAX_WORK, PATIENCE, until
from sheets import orders
from tiny import tiny_model

from drop_multispan.model.text.passage import paired
from drop_multispan.serving import app, batching
from drop_multispan.serving.batching import SMALL_WORK
from drop_multispan.serving.work import work_of

LARGE = {"question": "Who slept?", "context": "Nothing happened on that day. " * (SMALL_WORK // 30)}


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
