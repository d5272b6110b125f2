"""Compare recipes, encoders or decoders on the same questions and seeds.

    python examples/compare.py --output_dir outputs/heads --train_file train.json --validation_file dev.json \\
        --row reference cpu-paper \\
        --row no-tagger "cpu-paper --heads passage_span question_span count arithmetic" \\
        --row greedy "model:reference --tag_decoding greedy"

Run it again after an interruption, or with more rows or --seeds: finished runs are kept.
"""

from drop_multispan.cli import command_line
from drop_multispan.experiments.comparison import parse_comparison


def main() -> None:
    comparison = parse_comparison()
    comparison.run()
    print(comparison.write(), end="")  # comparison.md, comparison.json, comparison.png


if __name__ == "__main__":
    with command_line():
        main()
