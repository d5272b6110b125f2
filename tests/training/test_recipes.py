import pytest

from drop_multispan import InputError, parse_arguments
from drop_multispan.model.config.configuration_drop import DropConfig
from drop_multispan.model.heads.head_table import head_classes
from drop_multispan.ready.opening import READY_FOLDER
from drop_multispan.training.recipes import built_in

ROOMY = {"model_type": "bert", "max_position_embeddings": 8192}


def parse(folder, text, *flags, name="mine.yaml"):
    (folder / name).write_text(text)
    return parse_arguments([str(folder / name), *flags])


@pytest.mark.parametrize("name", built_in())
def test_each_built_in_recipe_makes_a_valid_config(name):
    settings = parse_arguments([name, "--use_cpu"])
    assert settings.options
    assert head_classes(DropConfig(encoder_config=ROOMY, **settings.options))


def test_flags_override_a_recipe_which_overrides_the_one_it_extends(tmp_path):
    (tmp_path / "base.json").write_text('{"extends": "cpu-paper", "seed": 1, "max_count": 20, "max_steps": 5}')
    settings = parse(tmp_path, "extends: base.json\nseed: 2\nmax_steps: 6\n", "--max_steps", "7")
    assert (settings.training.num_train_epochs, settings.options["max_count"]) == (2, 20)
    assert (settings.training.seed, settings.training.max_steps) == (2, 7)


def test_values_that_yaml_misreads_are_taken_as_meant(tmp_path):
    settings = parse(tmp_path, "learning_rate: 3e-5\nsave_strategy: no\nheads: count\nclean_text: false\n")
    assert (settings.training.learning_rate, settings.training.save_strategy) == (3e-5, "no")
    assert (settings.options["heads"], settings.options["clean_text"]) == (["count"], False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learning_rat: 1", "unknown key, learning_rat. Did you mean learning_rate"),
        ("max_steps: many", "bad value for max_steps"),
        ("max_steps: [1, 2]", "bad value for max_steps"),
        ("learning_rate: {a: 1}", "bad value for learning_rate"),
        ("learning_rate:", "bad value for learning_rate"),
        ("save_strategy: often", "bad value for save_strategy"),
        ("extends: mine.yaml", "extends itself"),
        ("extends: nothing", "neither a file nor one of"),
        ("- a list", "must map"),
        ("heads: [count", "Cannot read"),
    ],
)
def test_a_bad_recipe_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parse(tmp_path, text)


@pytest.mark.parametrize(
    ("flags", "steps"),
    [
        ("", (True, True, False)),
        ("--train_file a.json", (True, False, False)),
        ("--validation_file a.json --test_file b.json", (False, True, True)),
        ("--train_file a.json --validation_file b.json --do_eval", (False, True, False)),
    ],
)
def test_without_do_flags_the_data_decides_the_steps(flags, steps):
    args = parse_arguments(flags.split()).training
    assert (args.do_train, args.do_eval, args.do_predict) == steps


@pytest.mark.parametrize(
    ("words", "model", "lora_rank"),
    [
        ("--train_file a.csv", "ready", 16),
        ("--dataset_name owner/questions", "ready", 16),
        ("ready --train_file a.csv", "ready", 16),
        ("--train_file a.csv --model_name_or_path other", "other", None),
        ("reports --train_file a.csv", "sentence-transformers/all-MiniLM-L6-v2", None),
        ("paper-base --train_file a.csv", "google-bert/bert-base-uncased", None),
        ("", "sentence-transformers/all-MiniLM-L6-v2", None),
    ],
)
def test_data_with_no_recipe_and_no_model_fine_tunes_the_ready_model(words, model, lora_rank):
    settings = parse_arguments(words.split())
    assert (settings.model.model_name_or_path, settings.training.lora_rank) == (model, lora_rank)


def test_fine_tuning_changes_no_option_of_the_ready_model_since_python_would_not():
    config, options = DropConfig.from_pretrained(READY_FOLDER), parse_arguments(["fine-tune"]).options
    assert {name: getattr(config, name) for name in options} == options


def test_the_recipe_fast_shares_half_of_the_layers_and_replays_as_fine_tuning_does():
    settings = parse_arguments(["fast"])
    assert (settings.options["shared_layers"], settings.training.mix_share) == (3, 0.5)


def test_a_stored_recipe_may_hold_an_option_that_has_no_flag_and_files_in_any_form(tmp_path):
    settings = parse(tmp_path, "operation_cues: veto\ntrain_file: a.csv\nvalidation_file:\n")
    assert settings.options == {"operation_cues": "veto"}
    assert (settings.data.train_file, settings.data.validation_file) == (["a.csv"], [])
