"""Split the long passages of Quoref's dev file by article, into quoref_training.json and quoref_held_out.json.

python benchmarks/split_quoref.py quoref_dev.json
"""

import argparse
import json
import random
from pathlib import Path

LONG_PASSAGE_WORDS = 300
HELD_OUT_ARTICLES = 35


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    articles = json.loads(parser.parse_args().file.read_bytes())["data"]
    for article in articles:
        paragraphs = article["paragraphs"]
        article["paragraphs"] = [one for one in paragraphs if len(one["context"].split()) > LONG_PASSAGE_WORDS]
    articles = [article for article in articles if article["paragraphs"]]
    random.Random(0).shuffle(articles)
    for name, part in (("held_out", articles[:HELD_OUT_ARTICLES]), ("training", articles[HELD_OUT_ARTICLES:])):
        Path(f"quoref_{name}.json").write_text(json.dumps({"data": part}))


if __name__ == "__main__":
    main()
