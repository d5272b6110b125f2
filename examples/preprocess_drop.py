"""Find every answer's derivations, report coverage, and save the result for `run_drop.py --preprocessed_dir`.

python examples/preprocess_drop.py EleutherAI/drop --recipe paper-base --output_dir outputs/drop
"""

import sys

from drop_multispan.cli import main

if __name__ == "__main__":
    sys.exit(main(["preprocess", *sys.argv[1:]]))
