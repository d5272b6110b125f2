"""Publish a trained model, and perhaps its demo."""

import argparse
import sys
import warnings
from pathlib import Path

from huggingface_hub import CommitInfo

from ..hub.saved_code import differs_from_installed, put_back, saved_code
from ..hub.spaces import push_demo
from ..model.config.errors import InputError
from ..model.saving.own_code import OtherCodeWarning
from ..model.saving.uploading import Destination
from ..ready import is_ready, load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A model's folder or Hub name, or ready.")
    parser.add_argument("repo", metavar="REPO", help="OWNER/NAME, or NAME in your own account. It is made if need be.")
    parser.add_argument(
        "--private", action="store_true", default=None, help="Make it private, and refuse a public one."
    )
    parser.add_argument("--revision", help="The branch to push to. It is made if need be.")
    parser.add_argument("--create_pr", action="store_true", help="Open a pull request instead.")
    parser.add_argument("--commit_message", help="The default is 'Upload model'.")
    parser.add_argument("--token", help="The default is HF_TOKEN, or the token of `hf auth login`.")
    parser.add_argument(
        "--update_code",
        action="store_true",
        help="Upload this version's code, in place of the model's own.",
    )
    parser.add_argument(
        "--space", nargs="?", const="", metavar="SPACE", help="Also publish the demo, by default under the same name."
    )


def run(args: argparse.Namespace) -> int:
    if args.create_pr and (args.space is not None or args.revision):
        raise InputError("--create_pr goes with neither --space nor --revision.")
    target, commit = _push_model(args)
    print(commit.pr_url or commit.repo_url)
    if args.space is not None:
        space = Destination(args.space or target.repo_id, args.private, token=args.token, repo_type="space")
        print(push_demo(space, target).repo_url)
        print("If the model is private, give the Space a secret HF_TOKEN that can read it.", file=sys.stderr)
    return 0


def _push_model(args: argparse.Namespace) -> tuple[Destination, CommitInfo]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OtherCodeWarning)
        model = load(args.model, token=args.token)
        own_code = [] if args.update_code or is_ready(args.model) else saved_code(args.model, args.token)
        target = Destination(args.repo, args.private, args.revision, args.token, create_pr=args.create_pr).open()
        staging = model.staged(target)
    for warning in caught:
        if not (own_code and warning.category is OtherCodeWarning):
            warnings.warn(warning.message, stacklevel=1)

    with staging as folder:
        if own_code:
            put_back(own_code, Path(folder))
        if own_code and differs_from_installed(own_code):
            print(
                f"{args.model} goes up with its own code, which is not this version's. --update_code replaces it.",
                file=sys.stderr,
            )
        retry = f"{args.model} is unchanged; run the same command again."
        return target, target.upload(folder, retry, commit_message=args.commit_message or "Upload model")
