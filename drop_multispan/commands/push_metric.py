"""Publish DROP's score as an `evaluate` Space."""

import argparse

from ..hub.spaces import METRIC_SPACE, push_metric
from ..model.config.errors import InputError
from ..model.saving.uploading import Destination


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("owner", metavar="OWNER", help=f"A user or an organisation. The Space is OWNER/{METRIC_SPACE}.")
    parser.add_argument(
        "--private", action="store_true", default=None, help="Make it private, and refuse a public one."
    )
    parser.add_argument(
        "--page", action="store_true", help="With a Gradio page on which visitors can score. It needs a paid plan."
    )
    parser.add_argument("--token", help="The default is HF_TOKEN, or the token of `hf auth login`.")


def run(args: argparse.Namespace) -> int:
    owner = args.owner.removesuffix(f"/{METRIC_SPACE}")
    if "/" in owner:
        raise InputError(f"`evaluate` finds the script only in a Space called {METRIC_SPACE}. Name just the owner.")
    sdk = "gradio" if args.page else "static"
    space = Destination(f"{owner}/{METRIC_SPACE}", args.private, token=args.token, repo_type="space", space_sdk=sdk)
    print(push_metric(space.open()).repo_url)
    return 0
