"""Pack a model that was trained with --lora_rank into the few files of the ready model.

python examples/pack_model.py outputs/ready-7 drop_multispan/ready/weights
"""

import argparse
from pathlib import Path

from drop_multispan import load
from drop_multispan.cli import command_line
from drop_multispan.ready.packing import UPDATE_NAME, pack


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="The trained model's folder.")
    parser.add_argument("folder", type=Path, help="Where to write the packed model.")
    args = parser.parse_args()

    pack(load(args.model), args.folder)
    print(f"{args.folder / UPDATE_NAME} has {(args.folder / UPDATE_NAME).stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    with command_line():
        main()
