"""A check must hold whatever the model picks, so these tests pick the operands themselves."""

import pytest
from reports import report_pair

from drop_multispan.model.calculation.arrangements import Line
from drop_multispan.model.calculation.expressions import Expression
from drop_multispan.model.heads.operation import OperationHead
from drop_multispan.model.heads.scale import value_and_scale
from drop_multispan.model.heads.yes_no import YesNoHead
from drop_multispan.model.numbers.scales import SCALES


class Computed:
    """The result of an operation on the numbers or dates that are written so. A line is named by its first two."""

    def __init__(self, question, passage, name, *written, **options):
        context, table = passage if isinstance(passage, tuple) else (None, passage)
        context, table = (table, None) if isinstance(table, str) else (context, table)
        pair = report_pair(question, context, table, **options)
        head = YesNoHead if name in YesNoHead.table(pair.config) else OperationHead
        operands, chosen = head.operands(pair), []
        for text in written:
            chosen.append(
                next(at for at in operands.values[name] if at not in chosen and spelling(operands, at) == text)
            )
        if isinstance(operands.table[name].operands, Line):
            chosen = [next(at for at, line in enumerate(operands.lines) if set(chosen) <= set(line.members))]
        candidate = head.candidate(Expression(operands, name, tuple(chosen)), 0)
        value, self.scale, declaring = value_and_scale(candidate, pair, None)
        self.amount = None if value is None else pytest.approx(value * float(SCALES[self.scale]))
        self.answer, self.expression, self.notes = candidate.answers[0], candidate.expression, candidate.notes
        self.declared_by = [item.text for item in [*candidate.evidence, *declaring] if item.role == "scale"]
        self.reason, self.why = candidate.objection or (None, None)


def spelling(operands, index):
    item = operands.items[index]
    return item.text.string[item.found.start : item.found.end]


@pytest.fixture(scope="session")
def computed():
    return Computed
