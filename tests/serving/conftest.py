from contextlib import ExitStack

import pytest
from running_server import Running
from tiny import tiny_model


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
