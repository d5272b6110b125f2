"""The `drop-multispan` command."""

import argparse
import errno
import gc
import io
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from .model.config.errors import InputError
from .model.config.version import __version__

COMMANDS = {
    "quickstart": "ask the ready model, then fine-tune, save and reload it",
    "train": "train, evaluate, predict and push, from a recipe and flags",
    "predict": "answer one question, or a file of them",
    "ask": "answer a question from documents, and folders of them",
    "convert": "print what is read from a document, as Markdown",
    "evaluate": "answer a file of labelled questions, and score the answers",
    "score": "score predictions by exact match and F1",
    "calibrate": "fit a model's score to the chance that its answer is right",
    "compare": "train or evaluate several runs, and compare their scores",
    "preprocess": "find each answer's derivations, and report coverage",
    "written": "copy the written questions into a folder, to score or to train on",
    "push": "publish a model on the Hub, and perhaps its demo as a Space",
    "push-metric": "publish the score as an `evaluate` Space",
    "serve": "answer the Hub's question-answering request over HTTP",
    "demo": "serve a page on which to ask a model questions",
}
# These start without torch and transformers.
_WITHOUT_A_MODEL = ("convert", "score", "written")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _shown_safely(message: str) -> str:
    """A message may quote a file's name or its text, with control characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0]).strip("'"), message)


class _SafeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _shown_safely(super().format(record))


def _finish_output() -> None:
    """What cannot be written is dropped, or Python would try again as it exits, and report that failure too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def command_line() -> Iterator[None]:
    """Log to standard error, and end a user's mistake with one message and exit code 2."""
    logger, handler = logging.getLogger(__package__), logging.StreamHandler()
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    handler.setFormatter(_SafeFormatter())
    logger.addHandler(handler)
    # On Windows, redirected output has a code page that lacks most letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except InputError as error:
        print(_shown_safely(f"error: {error}"), file=sys.stderr)
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _finish_output()
        raise SystemExit(141) from None
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        _finish_output()
        unwritten = error.filename or "the output"
        print(_shown_safely(f"error: Cannot write {unwritten}: {error.strerror}. Make room."), file=sys.stderr)
        raise SystemExit(2) from None
    finally:
        logger.removeHandler(handler)


def _import_the_model() -> None:
    """torch and transformers make a million objects that last, which the collector would search again and again."""
    if f"{__package__}.registration" in sys.modules:  # within another program, the collector is not ours to set
        return
    gc.disable()
    import_module(".registration", __package__)
    gc.freeze()
    gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="drop-multispan",
        epilog="commands:\n" + "\n".join(f"  {name:12}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="each has its own --help")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    name = parser.parse_args(argv[:1]).command
    with command_line():
        if name not in _WITHOUT_A_MODEL:
            _import_the_model()
        command = import_module(f".commands.{name.replace('-', '_')}", __package__)
        prog = f"{parser.prog} {name}"
        if hasattr(command, "main"):  # its flags come from dataclasses, through HfArgumentParser
            return command.main(argv[1:], prog)
        parser = argparse.ArgumentParser(prog=prog, description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
        command.add_arguments(parser)
        return command.run(parser.parse_args(argv[1:]))
