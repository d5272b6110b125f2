"""Sheets to ask about, and tiny models that make the right queries of them."""

import random

import torch
from tiny import tiny_model

from drop_multispan import Example, Sheet
from drop_multispan.data.reading.sql import answer_of_sql, read_sql
from drop_multispan.model.heads import query as head
from drop_multispan.model.query.binding import bound_query
from drop_multispan.model.query.derivations import stated_derivations
from drop_multispan.model.query.running import QueryResult

REGIONS = ["North", "South", "East", "south_asia"]
PRODUCTS = ["Oak desk", "Pine desk", "Lamp", "Chair", "Rug"]


def orders(count, seed=0):
    """The header, and so many rows."""
    dice = random.Random(seed)
    rows = [["Order", "Customer", "Region", "Product", "Date", "Units", "Amount"]]
    for number in range(count):
        date = f"{dice.choice([2023, 2024])}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
        figures = [str(dice.randint(1, 9)), f"{dice.randint(100, 99999) / 100:.2f}"]
        rows.append([f"A{number}", f"Buyer {number}x", dice.choice(REGIONS), dice.choice(PRODUCTS), date, *figures])
    return rows


def fitted(table, queries, steps=60):
    """A tiny model that has learned these questions on this table. `queries` has each one's SQL, or "" to decline."""
    model = tiny_model(heads=["passage_span", "no_answer", "query"], head_dropout=0, hidden_dropout=0)
    sheet = Sheet(table)
    examples = [
        Example(sql, question, "", [answer_of_sql(sql, sheet) or []], table=table, sql=sql)
        for question, sql in queries.items()
    ]
    pairs = model.processor.pairs(list(queries), [example.passage for example in examples])
    batch = model.processor.collate(list(map(model.processor.training_row, pairs, (e.label for e in examples))))
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(steps):
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return model


def steered(queries, **options):
    """A tiny model that turns to the query head, whose scores favour the SQL that `queries` has for the question.

    All else is real: the head must have that query among its choices, and decodes and runs it.
    """
    model = tiny_model(**{"heads": ["passage_span", "no_answer", "query"]} | options)
    torch.nn.init.constant_(model.choices["query"].bias, 20)
    model.heads["query"].__class__, model.heads["query"].queries = _SteeredHead, queries
    return model


class _SteeredHead(head.QueryHead):
    def decode(self, output, pair):
        choices, stated = head._choices_of(pair), read_sql(self.queries.get(pair.question.string, ""))
        query = choices and stated and bound_query(stated, choices.sheet)
        if not query:
            return iter(())
        [wanted, *_] = stated_derivations(choices, stated, QueryResult(query, choices.sheet).answers)
        scores, slots = output["options"].copy(), {choices.options[index].slot for index in wanted}
        scores[:] = -30
        scores[[*wanted, *set(range(choices.slots)) - slots]] = 0
        return super().decode({"options": scores}, pair)
