"""The scale and the value of an answer."""

import pytest
import torch
from pairs import tiny_processor
from reports import REPORTS, STATEMENT, stirred
from tiny import tiny_model

from drop_multispan import InputError
from drop_multispan.model.tables.declared_scales import SCALE_NAMES
from drop_multispan.model.text.gold import Label


def spans_of(context=None, table=None, **options):
    model = tiny_model(**REPORTS | options)
    results = model.predict("What?", context, table=table, heads=["passage_span"], top_k=200)
    return {result["answer"]: (result["value"], result["scale"]) for result in results}


@pytest.mark.parametrize("learned", [True, False])
@pytest.mark.parametrize(
    "context, table, span, value, scale",
    [
        ("It cost $1.2bn then.", None, "$1.2bn", 1.2, "billion"),
        ("It cost 40 million then.", None, "40", 40, "million"),
        ("It rose 4.5% then.", None, "4.5%", 4.5, "percent"),
        ("It had 40 ships.", None, "40", 40, ""),
        ("It had 40 ships.", None, "ships", None, ""),
        (None, STATEMENT, "45", 45, ""),
        ("The result was $(310) then.", None, "$(310)", -310, ""),
        ("It came to (3.4) million.", None, "(3.4) million", -3.4, "million"),
        (None, [["", "Now"], ["Debt", "-$77"]], "-$77", -77, ""),
        (None, STATEMENT, "(900)", -900, "thousand"),
        (None, STATEMENT, "2031", 2031, ""),
        ("Amounts are in millions.", [["", "Now"], ["Debt", "77"]], "77", 77, "million"),
        (None, [["", "$'000", "Share, %"], ["Debt", "77", "12"]], "77", 77, "thousand"),
        (None, [["", "$'000", "Share, %"], ["Debt", "77", "12"]], "12", 12, "percent"),
        (None, [["In millions", "Now"], ["Debt", "77"], ["Earnings per share", "1.5"]], "1.5", 1.5, ""),
    ],
)
def test_a_span_has_the_scale_that_the_text_declares(context, table, span, value, scale, learned):
    assert spans_of(context, table, scales=learned)[span] == (value, scale)


def test_a_span_never_leaves_the_sign_of_a_number_behind():
    spans = spans_of("It was founded (1998), and lost $(310).", [["", "Now"], ["Debt", "-$77"], ["Tax", "(900)"]])
    assert {value for value, _ in spans.values()} == {None, 1998, -310, -77, -900}
    assert "1998" in spans


def test_the_likelihood_gains_the_mean_log_probability_of_the_scale_at_each_mention():
    model = stirred(**REPORTS | {"heads": ["passage_span"]})
    context = "It was 47, and again 47."
    labels = [Label(["47"], scale=scale) for scale in (None, *SCALE_NAMES)]
    batch = model.processor("What?", [context] * len(labels), labels)
    output, starts = model(**batch), batch["labels"]["passage_span"]["starts"][0]
    assert len(starts) == 2
    gains = output.log_likelihood[1:] - output.log_likelihood[0]
    torch.testing.assert_close(gains, output.scales[0, starts].mean(0), atol=1e-4, rtol=0)
    torch.testing.assert_close(output.scales[0].exp().sum(-1), torch.ones(output.scales.shape[1]))


def test_an_answer_that_states_its_scale_teaches_none():
    batch = tiny_processor(**REPORTS)("What?", "It was $47 million.", Label(["$47 million"], scale="million"))
    assert batch["labels"]["scale"]["tokens"].tolist() == [[-1]]


@pytest.mark.parametrize("scale", SCALE_NAMES)
def test_the_predictor_can_find_a_percentage_but_only_the_table_can_declare_thousands(scale):
    model = tiny_model(**REPORTS)
    model.scale.output.bias.data[SCALE_NAMES.index(scale)] = 9
    results = model.predict("What was the change in revenue?", table=STATEMENT, heads=["operation"], top_k=50)
    by_value = {result["value"]: result["scale"] for result in results}
    assert by_value[-500] == by_value[3500] == ("percent" if scale == "percent" else "thousand")


def test_an_unknown_scale_is_refused():
    with pytest.raises(InputError, match="thousand"):
        tiny_processor(**REPORTS)("What?", "It was 47.", Label(["47"], scale="lakh"))
