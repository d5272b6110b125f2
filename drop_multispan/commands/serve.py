"""Answer the Hub's question-answering and table-question-answering requests over HTTP."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

from ..documents.collection import Documents
from ..files.options import ReadOptions
from ..model.config.errors import InputError
from ..training.cpu_kernels import cpu_kernels
from . import answering, collecting

_NEEDED = ("fastapi", "fastapi_offline", "uvicorn")
# Each call into torch gives up Python's lock. While a large request is tokenized or its table is loaded, a small
# one would wait 5 ms to get it back, thousands of times.
_SWITCH_SECONDS = 0.0001


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answering.add_optional_model(parser)
    parser.add_argument("--host", default="127.0.0.1", help="By default only this machine can connect.")
    parser.add_argument("--port", type=int, default=8000, help="Default: %(default)s. 0 takes any free port.")
    parser.add_argument(
        "--documents", metavar="PATH", nargs="+", help="Files and folders that answer a request with only a question."
    )
    collecting.add_index_arguments(parser)
    answering.add_model_arguments(parser)
    limits = parser.add_argument_group("limits")
    for name, default, meaning in [
        ("max_request_bytes", 8_000_000, "The largest request accepted, in bytes."),
        ("max_queue", 256, "The most questions that may wait, of small requests and of large ones."),
        ("max_work", 2_000_000, "The most characters that the model may read for a request, over all its questions."),
        ("max_passage_chars", ReadOptions.max_passage_chars, "The longest passage accepted, in characters."),
        ("max_table_cells", ReadOptions.max_table_cells, "The largest table accepted, in cells."),
        ("max_question_chars", ReadOptions.max_question_chars, "The longest question accepted, in characters."),
    ]:
        limits.add_argument(f"--{name}", type=_positive, default=default, help=f"{meaning} Default: %(default)s.")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def run(args: argparse.Namespace) -> int:
    if missing := [name for name in _NEEDED if find_spec(name) is None]:
        raise InputError(f"The server needs {', '.join(missing)}: install drop-multispan with its extra [serve].")
    from ..serving.answerer import Answerer
    from ..serving.app import build_app
    from ..serving.batching import Limits
    from ..serving.server import Server, listen

    if args.index and not args.documents:
        raise InputError("--index keeps what was read of --documents; name those too.")
    settings = answering.read_settings(args)
    # The port first, so that one that is taken is reported without a wait for the model.
    with listen(args.host, args.port) as listener, ThreadPoolExecutor(max_workers=1) as worker:
        # One thread does torch's work, but for large requests. Beside a second, OpenMP is a quarter slower.
        documents = worker.submit(_open_documents, args).result() if args.documents else None
        model = worker.submit(answering.load_model, args).result()
        with cpu_kernels(model):
            answerer = worker.submit(Answerer, model, settings, documents.ask if documents else None).result()
            limits = Limits(args.max_request_bytes, args.max_queue, args.max_work)
            sys.setswitchinterval(_SWITCH_SECONDS)
            Server(build_app(answerer, limits, worker)).run([listener])
    return 0


def _open_documents(args: argparse.Namespace) -> Documents:
    documents = collecting.open_documents(args.documents, ReadOptions(max_table_cells=args.max_table_cells), args)
    documents.search("Is all indexed?")  # so that no client waits for that
    return documents
