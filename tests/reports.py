"""The options of the recipe `reports`, and models and pairs under them."""

import torch
from pairs import tiny_processor
from tiny import tiny_model

from drop_multispan.model.config.configuration_drop import OPTIONS
from drop_multispan.model.text.gold import Label
from drop_multispan.model.text.passage import paired
from drop_multispan.training.recipes import load_recipe


def options_of(recipe):
    return {name: value for name, value in load_recipe(recipe).items() if name in OPTIONS}


EXTENDED, REPORTS = options_of("extended"), options_of("reports")

STATEMENT = [
    ["(In thousands)", "2031", "2030"],
    ["Revenue", "$1,500", "$2,000"],
    ["Cost of sales", "(900)", "(1,100)"],
    ["Staff", "45", "38"],
]


def stirred(family="bert", **options):
    """A model whose heads have opinions: a new one's scores are all nearly equal."""
    model = tiny_model(family, **options)
    for name, weight in model.named_parameters():
        if not name.startswith("encoder"):
            weight.data += 0.1 * torch.randn_like(weight)
    return model


def pair_of(processor, question, context=None, table=None):
    return processor.pairs(*paired(question, context, table, processor.config))[0]


def report_pair(question, context=None, table=None, family="bert", **options):
    return pair_of(tiny_processor(family, **REPORTS | options), question, context, table)


def derived(question, context, answer, table=None, scale=None, formula="", recipe=EXTENDED, **options):
    """The labels of each head that can give the answer."""
    processor = tiny_processor(**recipe | options)
    pair = pair_of(processor, question, context, table)
    return processor.derivations(pair, processor.gold(pair, Label(answer, scale=scale, formula=formula)))


def candidates_of(model, head, question, context=None, table=None):
    """All that the head decodes, from a batch in which a larger question pads this one."""
    larger = [["", "a", "b", "c"], ["x", "1", "2", "3"], ["y", "4", "5", "6"], ["z", "7", "8", "9"]]
    with torch.no_grad():
        batch = model.processor([question, "Longer?"], [context or "", "1 2 3 4 May 5 6 7 " * 3], table=[table, larger])
        output = model(**batch).head_outputs[head]
    pair = pair_of(model.processor, question, context, table)
    return list(model.heads[head].decode({name: tensor[0].numpy() for name, tensor in output.items()}, pair))
