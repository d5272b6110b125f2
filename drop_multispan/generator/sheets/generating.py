"""Dealing the kinds of question to sheets, and keeping those whose query has one clear answer."""

from collections.abc import Iterable, Sequence

from ...data.example import Example
from ...data.reading.gold_answers import infer_type
from ...data.reading.sql import answer_of_sql
from ...model.checks.queries import objection_to_result
from ...model.query.query import Aggregate
from ...model.query.running import QueryResult
from ...model.query.sheet import MAX_SHEET_COLUMNS, Sheet
from ...model.query.sql import SqlWriter
from ...model.query.well_formed import can_run, in_usual_manner
from ..dice import Dice
from ..kinds import weights_of
from .asker import Asked, Asker, UnaskableError
from .questions import SHEET_KINDS
from .subject import Subject

_FEWEST_ROWS = 5
_MOST_LINES = 20
_USUAL_COLUMNS = 9  # most questions on a wider sheet see only so many, which makes training quicker
_VARIANTS = 4  # of each wide sheet, one of which is whole
_ATTEMPTS = 200
_BY_NAME = {kind.__name__: kind for kind in SHEET_KINDS}
SHEET_WEIGHTS = {kind.__name__: weight for kind, weight in SHEET_KINDS.items()}
DECLINED_KINDS = ("absent", "beyond")


def generate_from_sheets(
    examples: Iterable[Example], count: int, seed: int = 0, *, kinds: Sequence[str] | None = None
) -> list[Example]:
    """`count` questions with their `sql`, over the tables of `examples` that are lists of records; or fewer.

    In ids, kinds begin with "sheet_". Those of "absent" and "beyond" have no answer.

    >>> table = [["Shop", "Sales"], *([name, str(len(name))] for name in ["Ash", "Birch", "Cedar", "Elm", "Hazel"])]
    >>> generate_from_sheets([Example("1", "", "", table=table)], 1, kinds=["count"])[0].sql[:22]
    'SELECT COUNT(*) FROM t'
    """
    weights = dict(SHEET_WEIGHTS if kinds is None else weights_of(kinds, SHEET_WEIGHTS))
    dice = Dice(f"sheets-{seed}")
    tables = dict.fromkeys(example.passage.table for example in examples if len(example.table) > _FEWEST_ROWS)
    subjects = [subject for table in tables for subject in _subjects(dice, table)]
    lists = {subject: [list(row) for row in subject.sheet.rows] for subject in subjects}
    found: dict[tuple[str, Subject], Example] = {}
    while subjects and weights and len(found) < count:
        kind = dice.choices(list(weights), list(weights.values()))[0]
        for _ in range(_ATTEMPTS):
            subject = dice.choice(subjects)
            try:
                asked = _BY_NAME[kind](Asker(subject, subjects))
                answer, sql = _label(asked, subject.sheet)
            except UnaskableError:
                continue
            if (asked.text, subject) not in found:
                name = f"generated-sheet_{kind}-{seed}-{len(found)}"
                example = Example(name, asked.text, "", [answer], infer_type(answer), table=lists[subject], sql=sql)
                found[asked.text, subject] = example
                break
        else:
            del weights[kind]
    return list(found.values())


def _subjects(dice: Dice, table: Sequence[Sequence[str]]) -> list[Subject]:
    width = len(table[0])
    if width > MAX_SHEET_COLUMNS or any(len(row) != width for row in table) or not "".join(table[0]).strip():
        return []
    variants = [table]
    for _ in range(_VARIANTS - 1 if width > _USUAL_COLUMNS else 0):
        kept = sorted([0, *dice.sample(range(1, width), dice.randint(_USUAL_COLUMNS // 2, _USUAL_COLUMNS - 1))])
        variants.append([[row[place] for place in kept] for row in table])
    sheets = [Sheet(variant) for variant in variants if "".join(variant[0]).strip()]
    subjects = [Subject(dice, sheet) for sheet in sheets if sheet.is_list and len(sheet) >= _FEWEST_ROWS]
    return [subject for subject in subjects if len(subject.columns) > 1]


def _label(asked: Asked, sheet: Sheet) -> tuple[list[str], str]:
    if asked.query is None:
        return [], ""
    if not can_run(asked.query, sheet):
        raise UnaskableError
    result = QueryResult(in_usual_manner(asked.query, sheet), sheet)
    is_unclear = result.is_tied or result.limit_was_raised or len(result.lines) > _MOST_LINES
    is_empty = not len(result.matched) and asked.query.aggregate is not Aggregate.EXISTS
    if is_unclear or is_empty or objection_to_result(result):
        raise UnaskableError
    sql = SqlWriter(result.query, sheet).statement(skips_blanks=False)
    if answer_of_sql(sql, sheet) != result.answers:
        raise UnaskableError
    return result.answers, sql
