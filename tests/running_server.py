"""A real server on loopback, with real clients."""

import http.client
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from drop_multispan.serving import app
from drop_multispan.serving.answerer import Answerer
from drop_multispan.serving.batching import Limits
from drop_multispan.serving.server import Server, listen

ASKED = {"question": "Who kicked field goals?", "context": "The Bears won 24-20, with field goals by Ortiz and Berg."}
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
