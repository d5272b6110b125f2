"""`drop-multispan preprocess`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..data.preprocessing.coverage import coverage, reasons
from ..data.preprocessing.deriving import derive
from ..data.preprocessing.stored import check_destination, save_preprocessed
from ..data.reading.questions import read_examples, read_hub_dataset
from ..files.options import ReadOptions
from ..ready import READY
from ..training.arguments import ModelArguments, ModelOptions, Parser, apply_recipe, build, given_options
from ..training.models import open_processor
from ..training.output_folder import explaining_full_disk

REASONS_SHOWN = 10


@explaining_full_disk()
def main(argv: Sequence[str], prog: str) -> int:
    description = "Build and save the dataset that training takes, and report how many answers can be derived."
    parser = Parser((ModelArguments, ModelOptions, ReadOptions), prog=prog, description=description, allow_abbrev=False)
    parser.add_argument("source", metavar="SOURCE", help="a file, or the name of a Hub dataset")
    parser.add_argument("--split", default="train", help="the split of a Hub dataset")
    parser.add_argument("--dataset_config_name", help="the configuration of a Hub dataset")
    parser.add_argument("--recipe", help="take the model and its options from this recipe")
    parser.add_argument("--output_dir", type=Path, help="where to save, for --preprocessed_dir")
    parser.add_argument("--preprocessing_num_workers", "--num_proc", type=int, help="processes to use")
    parser.add_argument("--overwrite_cache", action="store_true", help="work again even if the result is cached")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    if recipe := parser.parse_args(argv).recipe:
        apply_recipe(parser, recipe, only_known=True)
        parser.set_defaults(output_dir=None)  # the recipe's is for the model
    else:
        parser.set_defaults(model_name_or_path=READY)
    args = parser.parse_args(argv)
    if args.output_dir:
        check_destination(args.output_dir)

    reading, source = build(ReadOptions, vars(args)), Path(args.source)
    if source.is_dir() or (not source.exists() and not source.suffix):
        examples = read_hub_dataset(args.source, args.dataset_config_name, args.split, reading)
    else:
        examples = read_examples(source, reading)
    processor = open_processor(build(ModelArguments, vars(args)), given_options(vars(args)))
    rows = derive(examples, processor, num_proc=args.preprocessing_num_workers, use_cache=not args.overwrite_cache)
    report, unlearnable = coverage(examples, rows, processor), reasons(examples, rows, processor)
    if args.output_dir:
        save_preprocessed(args.output_dir, examples, rows, processor, report, unlearnable)
    print(json.dumps(report | {"unlearnable": unlearnable}) if args.json else _describe(report, unlearnable))
    return 0


def _describe(report: dict[str, Any], unlearnable: list[dict[str, Any]]) -> str:
    lines = [f"questions   {report['questions']:,}", f"coverage    {report['coverage']:.2f}% have a derivation"]
    lines.append(f"accidental  {report['accidental']:.2f}% of numeric questions also derive another question's answer")
    lines += ["", f"{'head':16}coverage  accidental"]
    for head, share in report["coverage_by_head"].items():
        lines.append(f"{head:16}{share:7.2f}% {report['accidental_by_head'][head]:10.2f}%")
    lines += ["", f"{'answer type':16}coverage"]
    lines += [f"{name:16}{share:7.2f}%" for name, share in report["coverage_by_type"].items()]
    lines += [f"\n{count:,} questions reached the cap on {cap}." for cap, count in report["caps"].items()]
    if unlearnable:
        lines.append(f"\nNo head can learn {len(unlearnable):,} questions:")
        lines += [f"  {item['id']} {item['question']!r}: {item['reason']}" for item in unlearnable[:REASONS_SHOWN]]
    if len(unlearnable) > REASONS_SHOWN:
        lines.append("  ... --json lists them all, as does unlearnable.jsonl in --output_dir.")
    return "\n".join(lines)
