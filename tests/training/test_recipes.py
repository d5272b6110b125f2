import pytest

from drop_multispan import InputError, parse_arguments
from drop_multispan.model.config.configuration_drop import DropConfig
from drop_multispan.model.heads.head_table import head_classes
from drop_multispan.training.recipes import built_in

ROOMY = {"model_type": "bert", "max_position_embeddings": 8192}


def parse(folder, text, *flags, name="mine.yaml"):
    (folder / name).write_text(text)
    return parse_arguments([str(folder / name), *flags])


@pytest.mark.parametrize("name", built_in())
def test_each_built_in_recipe_makes_a_valid_config(name):
    settings = parse_arguments([name, "--use_cpu"])
    assert settings.options
    assert head_classes(DropConfig(encoder_config=ROOMY, **settings.options).heads)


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
