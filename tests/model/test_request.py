"""Python, the pipeline, the server and the commands take the same arguments, and give the same answer."""

import json
import pydoc

import pytest
from approximate import approximately
from tiny import tiny_model

from drop_multispan import DropModel, DropPipeline
from drop_multispan.cli import main
from drop_multispan.model.request import ARGUMENTS
from drop_multispan.serving.answerer import Answerer
from drop_multispan.serving.batching import Limits
from drop_multispan.serving.schema import parse

ASKED = {"question": "How many days between them?", "context": "It opened on 03/05/2020 and shut on 04/05/2020."}


@pytest.fixture(scope="module")
def ways(tmp_path_factory):
    model, folder = tiny_model(heads=["operation"], operations=["days_between"]), tmp_path_factory.mktemp("model")
    model.save_pretrained(folder)
    return model, folder


@pytest.mark.parametrize(
    ("arguments", "field", "expected"),
    [({"day_first": True}, "text", "1"), ({"day_first": False}, "text", "31"), ({"min_score": 1}, "reason", "unsure")],
)
def test_day_first_and_min_score_work_everywhere(ways, capsys, arguments, field, expected):
    model, folder = ways
    arguments = {"top_k": 4, **arguments}
    answers = model.predict(**ASKED, **arguments)
    assert expected in [answer[field] for answer in answers]

    request, server = {"inputs": ASKED, "parameters": arguments}, Answerer(model, {})
    prepared = server.prepare(parse(json.dumps(request).encode()), Limits(10_000, max_queue=1, max_work=10_000))
    [served] = server.answer(prepared.rows, prepared.arguments)
    main(["predict", str(folder), "--json", *(f"--{name}={value}" for name, value in (ASKED | arguments).items())])
    best = json.loads(capsys.readouterr().out)
    printed = [best, *best.pop("alternatives")]
    piped = DropPipeline(model, device="cpu")(**ASKED, **arguments)
    assert [piped, served, printed] == approximately([answers] * 3)


def test_help_lists_every_argument():
    shown = pydoc.render_doc(DropModel.predict)
    assert [name for name in ["table", "progress", *ARGUMENTS] if f"    {name}: " not in shown] == []
