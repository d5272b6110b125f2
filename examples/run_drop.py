"""Train, evaluate, predict and push.

    python examples/run_drop.py paper-base --dataset_name EleutherAI/drop --output_dir outputs/base
    python examples/run_drop.py --train_file questions.csv --validation_share 0.1 --output_dir outputs/mine

The first argument may name a recipe, and flags override it; --help lists both. `accelerate launch` and `torchrun`
run this same script on several GPUs.
"""

from drop_multispan import Run, parse_arguments
from drop_multispan.cli import command_line


def main() -> None:
    settings = parse_arguments()

    # Opens the model, reads and preprocesses the data, and builds the Trainer: run.model, run.trainer.
    run = Run(settings)

    if settings.training.do_train:
        run.train()  # resumes if this run was interrupted; saves the model
    if settings.training.do_eval:
        run.evaluate()  # eval_results.json, predictions.json, report.html
    if settings.training.do_predict:
        run.predict()  # predictions.json, for the test questions

    run.finish()  # the model card, and the push if --push_to_hub asks for it


if __name__ == "__main__":
    with command_line():
        main()
