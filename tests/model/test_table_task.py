import pytest
from sheets import orders, steered

from drop_multispan.model.table_task import as_table_answer

QUERIES = {
    "What is the total amount?": "SELECT SUM(Amount) FROM t",
    "What is the mean amount?": "SELECT AVG(Amount) FROM t",
    "How many are in North?": "SELECT COUNT(*) FROM t WHERE Region = 'North'",
    "How many regions?": "SELECT COUNT(DISTINCT Region) FROM t",
    "Who paid most?": "SELECT Customer FROM t ORDER BY Amount DESC LIMIT 1",
}


@pytest.mark.parametrize(
    "rows, aggregators", [(30, ["SUM", "AVERAGE", "COUNT", "NONE", "NONE"]), (400, ["NONE"] * len(QUERIES))]
)
def test_a_client_that_applies_the_aggregator_to_the_cells_gets_the_answer(rows, aggregators):
    table = orders(rows)
    replies = [as_table_answer(answer) for answer in steered(QUERIES).predict(list(QUERIES), table=table)]
    assert [reply["aggregator"] for reply in replies] == aggregators
    for reply in replies:
        cells = reply["cells"]
        if reply["aggregator"] == "NONE":
            assert cells == reply["answers"] != []
        else:
            total = len(cells) if reply["aggregator"] == "COUNT" else sum(map(float, cells))
            assert total / (len(cells) if reply["aggregator"] == "AVERAGE" else 1) == pytest.approx(
                reply["value"], abs=0.005
            )
        assert [table[row + 1][column] for row, column in reply["coordinates"]] in ([], cells)
    assert replies[-1]["coordinates"]
