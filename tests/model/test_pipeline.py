from itertools import count, islice

import pytest
from approximate import approximately
from datasets import Dataset
from tiny import tiny_model, tiny_tokenizer
from transformers import pipeline

from drop_multispan import InputError

CONTEXT = "The Bears won 24-20, with field goals by Ortiz and Lindqvist. " * 6
QUESTIONS = ["Who kicked field goals?", "How many more points did the Bears score than the Lions?", "Who won?"]
ROWS = [{"question": question, "context": CONTEXT} for question in QUESTIONS]


@pytest.fixture(scope="module")
def qa():
    return pipeline("drop-qa", model=tiny_model(), device="cpu")


def test_every_form_of_input_gives_the_answers_of_predict(qa):
    one, several = qa.model.predict(**ROWS[0]), qa.model.predict(QUESTIONS, CONTEXT)
    assert qa(**ROWS[0]) == qa(ROWS[0]) == qa(QUESTIONS[0], CONTEXT) == one
    assert qa(ROWS[:1]) == [one]
    assert qa(ROWS) == qa(*ROWS) == qa(question=QUESTIONS, context=CONTEXT) == several
    assert qa(question=QUESTIONS, context=[CONTEXT] * 3) == several
    assert list(qa(Dataset.from_list([row | {"id": "x"} for row in ROWS]))) == list(qa(iter(ROWS))) == several
    assert qa([]) == []


def test_lists_inside_a_list_and_topk_are_taken_as_transformers_4_took_them(qa):
    assert qa([{"question": QUESTIONS, "context": [CONTEXT] * 3}]) == qa(ROWS)
    assert qa([{"question": QUESTIONS[:2], "context": CONTEXT}, ROWS[2]]) == qa(ROWS)
    assert qa(**ROWS[0], topk=2) == qa(**ROWS[0], top_k=2)
    with pytest.raises(InputError, match="3 questions but 2 contexts"):
        qa([{"question": QUESTIONS, "context": [CONTEXT] * 2}])


def test_a_generator_is_read_one_batch_ahead(qa):
    read = count()
    endless = (ROWS[0] for _ in read)
    assert len(list(islice(qa(endless, batch_size=2), 3))) == 3
    assert next(read) == 4


def test_batch_size_given_to_the_pipeline_bounds_the_batches():
    model, sizes = tiny_model(), []
    model.chooser.register_forward_hook(lambda module, inputs, output: sizes.append(len(output)))
    pipeline("drop-qa", model=model, batch_size=2)(ROWS)
    assert sizes == [2, 1]


def test_top_k_gives_distinct_answers_of_several_heads_best_first(qa):
    answers = qa(**ROWS[0], top_k=30)
    assert len({answer["answer"] for answer in answers}) == 30
    assert len({answer["type"] for answer in answers}) > 1
    assert [answer["score"] for answer in answers] == sorted((answer["score"] for answer in answers), reverse=True)
    assert qa(**ROWS[0], top_k=1) == answers[0]
    assert [len(each) for each in qa(ROWS, top_k=2)] == [2, 2, 2]


@pytest.mark.filterwarnings("ignore:A question was shortened")
@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({"max_answer_len": 1}, {"max_answer_length": 1}),
        ({"max_seq_len": 48}, {"max_seq_length": 48}),
        ({"max_seq_len": 48, "doc_stride": 2}, {"max_seq_length": 48, "doc_stride": 2}),
        ({"max_question_len": 2}, {"max_question_length": 2}),
        ({"align_to_words": False}, {"align_to_words": False}),
    ],
)
def test_each_parameter_of_the_old_pipeline_takes_effect(qa, theirs, ours):
    asked = ROWS[0] | {"top_k": 20, "heads": ["passage_span"]}
    assert qa(**asked, **theirs) == qa.model.predict(**asked, **ours) != qa(**asked)
    assert pipeline("drop-qa", model=qa.model, **theirs)(**asked) == qa(**asked, **theirs)


@pytest.mark.parametrize(
    ("options", "parameters", "message"),
    [
        ({"heads": ["multi_span", "count"]}, {"max_answer_len": 5}, "max_answer_len applies to single-span"),
        ({}, {"heads": ["count"], "align_to_words": False}, "align_to_words=False applies to single-span"),
        ({"long_passages": "truncate"}, {"doc_stride": 8}, "doc_stride cannot apply"),
        ({}, {"handle_impossible_answer": True}, "no_answer head"),
        ({}, {"max_seq_len": 4096}, "positions for 512"),
        ({}, {"max_seq_len": "64"}, "max_seq_len must be a whole number"),
        ({}, {"align_to_words": "false"}, "true or false"),
        ({}, {"best": 2}, "does not take best"),
    ],
)
def test_a_parameter_that_cannot_apply_says_so(options, parameters, message):
    with pytest.raises(InputError, match=message):
        pipeline("drop-qa", model=tiny_model(**options))(**ROWS[0], **parameters)


def test_a_tagged_span_beyond_max_answer_len_is_reported():
    model = tiny_model(heads=["passage_span", "multi_span"], tag_scheme="IO")
    *_, last_bias = model.heads["multi_span"].parameters()
    last_bias.data[1] = 20
    with pytest.warns(UserWarning, match="longer than max_answer_len"):
        pipeline("drop-qa", model=model)(question="Who won?", context="The Bears won.", max_answer_len=1)


@pytest.mark.parametrize(
    ("given", "message"), [("Who?", "not str"), ([{"question": "Who?"}], "no context"), (3, "int")]
)
def test_a_malformed_input_is_named(qa, given, message):
    with pytest.raises(InputError, match=message):
        qa(given)


def test_a_folder_loads_with_its_own_tokenizer_and_no_other(qa, tmp_path):
    qa.save_pretrained(tmp_path)
    loaded = pipeline("drop-qa", model=str(tmp_path), tokenizer=str(tmp_path), local_files_only=True)
    assert loaded(ROWS) == approximately(qa(ROWS))
    with pytest.raises(InputError, match="not the one"):
        pipeline("drop-qa", model=qa.model, tokenizer=tiny_tokenizer("bytes"))
