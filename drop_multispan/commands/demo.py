"""Serve a page on which to ask a model questions."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

from ..documents.collection import Documents
from ..model.config.errors import InputError
from ..model.network.devices import best_device
from ..ready import is_ready, load
from . import answering


def add_arguments(parser: argparse.ArgumentParser) -> None:
    answering.add_optional_model(parser)
    parser.add_argument("--host", default="127.0.0.1", help="By default only this machine can open the page.")
    parser.add_argument("--port", type=int, help="The default is the first free one from 7860.")


def run(args: argparse.Namespace) -> int:
    if find_spec("gradio") is None:
        raise InputError(
            "The demo needs Gradio: install drop-multispan with its extra [demo], or `pip install gradio`."
        )
    if args.port is not None and not 0 < args.port < 65536:
        raise InputError(f"--port must be from 1 to 65535, not {args.port}.")
    model = load(args.model, device=best_device())
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    from ..demo.page import build_demo, launch

    page = build_demo(model, _title(args.model), Documents)
    try:
        url = launch(
            page, server_name=args.host, server_port=args.port, share=False, quiet=True, prevent_thread_lock=True
        )
    except OSError as error:
        raise InputError(f"Cannot serve on {args.host}: choose another --port or --host. {error}") from error
    print(f"The demo is at {url[1]} (Ctrl-C stops it).", flush=True)
    page.block_thread()
    return 0


def _title(model: str) -> str:
    if is_ready(model):
        return "drop-multispan"
    return Path(model).resolve().name if Path(model).is_dir() else model
