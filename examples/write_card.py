"""Write the card of a finished run again, with your own description of its data.

python examples/write_card.py outputs/base --trained_on "DROP's training set" --evaluated_on "DROP's dev set"
python examples/write_card.py outputs/base --unpublished --command "make quickstart" --output CARD.md
"""

import argparse
from pathlib import Path

from drop_multispan.cli import command_line
from drop_multispan.files.atomic import write_text
from drop_multispan.hub.card import CardFacts, render_card


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", help="The run's output folder, which has card.json.")
    parser.add_argument("--output", help="The default is README.md in that folder, which a push uploads.")
    parser.add_argument("--name", help="The model's name.")
    parser.add_argument("--license", help="The licence's identifier on the Hub.")
    parser.add_argument("--trained_on", help="The training questions, in plain words.")
    parser.add_argument("--evaluated_on", help="The questions that were scored, in plain words.")
    parser.add_argument("--note", action="append", default=[], help="One more line about the training data.")
    parser.add_argument("--dataset", action="append", default=[], help="The Hub name of a dataset that was used.")
    parser.add_argument("--unpublished", action="store_true", help="Say that the reader has to train the weights.")
    parser.add_argument("--command", help="With --unpublished: the command that trains them.")
    args = parser.parse_args()
    if args.command and not args.unpublished:
        parser.error("--command is shown only with --unpublished")

    facts = CardFacts.load(args.folder)
    facts.name, facts.license = args.name or facts.name, args.license or facts.license
    facts.data.trained_on = args.trained_on or facts.data.trained_on
    facts.data.evaluated_on = args.evaluated_on or facts.data.evaluated_on
    facts.data.notes += args.note
    facts.data.datasets += args.dataset
    write_text(args.output or Path(args.folder, "README.md"), render_card(facts, not args.unpublished, args.command))


if __name__ == "__main__":
    with command_line():
        main()
