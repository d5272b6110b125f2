"""The sets of options that give a gold answer: those of a stated query, or else those that a search finds."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product

from ..text.words import answer_key
from .binding import bound_query
from .cell_values import read_cell_number
from .choices import MANNER_SLOTS, Choices, Ordering, Purpose, Role, Slot
from .features import QuestionFeature
from .mentions import Likeness
from .query import CONTAINS, Aggregate, Condition, Measure, Query, Threshold
from .running import QueryResult
from .summary import SheetView

MAX_OPTIONS_CHOSEN = 16
MAX_WAYS = 16  # of giving one stated query
MAX_SEARCHED = 300  # queries that are run for one question

Derivation = tuple[int, ...]  # indices of options


def gives_answer(result: QueryResult, strings: Sequence[str]) -> bool:
    """In any order, as lines or as their cells, and to the gold's own rounding. Of lines that tie, any one will do."""
    if not result.answers or not strings:
        return False
    is_tie = len(strings) == 1 and result.limit_was_raised
    if is_tie and any(_value_key(answer) == _value_key(strings[0]) for answer in result.answers):
        return True
    wanted = set(map(_value_key, strings))
    if len(wanted) == 1 and not result.query.shown and not result.query.compared:
        exact, gold = result.number(result.lines[0]), read_cell_number(strings[0])
        if exact is not None and gold and result.query.aggregate in (Aggregate.MEAN, Aggregate.SHARE):
            places = max(len(gold.digits.partition(".")[2]), 1)
            return abs(exact - Decimal(gold.digits)) <= Decimal("0.5").scaleb(-places)
    cells = [part for line in result.lines for part in result.parts(line) if part]
    return wanted in (set(map(_value_key, result.answers)), set(map(_value_key, cells)))


def _value_key(string: str) -> Decimal | tuple[str, ...]:
    number = read_cell_number(string.strip())
    return Decimal(number.digits) if number else answer_key(string)


def stated_derivations(choices: Choices, stated: Query, strings: Sequence[str]) -> list[Derivation]:
    """A file's query counts only if it gives the file's answer here, and the question names its values."""
    query = bound_query(stated, choices.sheet)
    if query is None:
        return []
    found = []
    for ways in islice(product(*_ways_of_parts(choices, _as_it_is_chosen(choices, query))), MAX_WAYS):
        derivation = tuple(index for way in ways for index in way)
        results = _in_each_manner(choices, derivation)
        manner = (query.distinct, query.with_measure)
        meant = next((r for r in results.values() if (r.query.distinct, r.query.with_measure) == manner), None)
        if meant and gives_answer(meant, strings):
            found += [variant for variant, result in results.items() if result.answers == meant.answers]
    return found


def _as_it_is_chosen(choices: Choices, query: Query) -> Query:
    """A test of a ranking's first line is chosen as a condition on the shown field. One value of a flag is enough."""
    if (
        query.compared is None
        or not query.shown
        or query.limit != 1
        or _ways(choices, query.compared, Purpose.COMPARED)
    ):
        return query
    others = tuple(condition for condition in query.conditions if condition.field != query.shown[0])
    if others == query.conditions or choices.sheet.by_name[query.shown[0].column].is_flag:
        return query._replace(compared=None, conditions=(*others, Condition(query.shown[0], *query.compared)))
    return query._replace(compared=None)


def _in_each_manner(choices: Choices, derivation: Derivation) -> dict[Derivation, QueryResult]:
    """The derivation with and without each option of manner. Empty if it is no query."""
    slots = [choices.options[index].slot for index in derivation]
    if len(set(slots)) < len(slots) or len(slots) + len(MANNER_SLOTS) > MAX_OPTIONS_CHOSEN:
        return {}
    results: dict[Query, QueryResult] = {}
    variants = {}
    for manner in product(*([(), *_ways(choices, True, slot=slot)] for slot in MANNER_SLOTS)):
        variant = derivation + sum(manner, ())
        if query := choices.assemble(variant):
            if query not in results:
                results[query] = QueryResult(query, choices.sheet)
            variants[variant] = results[query]
    return variants


def _ways(choices: Choices, content: object, *purposes: Purpose, slot: Slot | None = None) -> list[Derivation]:
    """The options of this slot, or with one of these purposes, that have this content."""
    return [
        (index,)
        for index, option in enumerate(choices.options)
        if (option.slot == slot or option.role.purpose in purposes) and option.content == content
    ]


def _ways_of_parts(choices: Choices, query: Query) -> Iterator[list[Derivation]]:
    """For each part of the query, the sets of options that give it."""
    for slot, field in zip((Slot.SHOWN, Slot.SECOND, Slot.THIRD), query.shown, strict=False):
        yield _ways(choices, field, slot=slot)
    if query.measure:
        yield _ways(choices, query.measure, slot=Slot.MEASURE)
    if query.descending is not None:
        yield _ways(choices, Ordering(query.descending, query.limit is None, query.measure is None), slot=Slot.ORDER)
    if query.offset or (query.limit or 1) > 1:
        kind, number = ("nth", query.offset + 1) if query.offset else ("first n", query.limit)
        yield [way for way in _ways(choices, number, Purpose.LIMIT) if choices.options[way[0]].role.detail == kind]
    if query.either:
        yield _ways(choices, True, slot=Slot.EITHER)
    for threshold, purpose in ((query.having, Purpose.HAVING), (query.compared, Purpose.COMPARED)):
        if threshold:
            yield _ways(choices, threshold, purpose) or _ways(choices, _next_whole(threshold), purpose)
    for condition in query.among:
        yield _ways(choices, condition, Purpose.AMONG)
    for name in dict.fromkeys(condition.field.column for condition in query.conditions):
        on_column = [condition for condition in query.conditions if condition.field.column == name]
        each = [_ways(choices, condition, Purpose.CONDITION, Purpose.TEST_COLUMN) for condition in on_column]
        if not all(each) and not query.either and (together := _to_same_rows(choices, on_column)):
            yield together
        else:
            yield from (ways or _to_same_rows(choices, [one]) for ways, one in zip(each, on_column, strict=True))


def _next_whole(threshold: Threshold) -> Threshold:
    """For a count, "more than 1" is "at least 2"."""
    steps = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}
    operator, step = steps.get(threshold.operator, (threshold.operator, 0))
    return threshold if isinstance(threshold.value, str) else Threshold(operator, threshold.value + step)


def _to_same_rows(choices: Choices, conditions: list[Condition]) -> list[Derivation]:
    """The options on the same column that pick the same rows, as "in 2020" does for a range of dates.

    Where that is no row, they are the options with a part of the value, which a file may have cut from its cell.
    """
    sheet = choices.sheet

    def rows(*tested: Condition) -> list[int]:
        return QueryResult(Query(measure=Measure(Aggregate.COUNT), conditions=tested), sheet).matched.tolist()

    first, wanted = conditions[0], rows(*conditions)
    place = sheet.by_name[first.field.column].place
    options = {
        index: option.content
        for index, option in enumerate(choices.options)
        if option.role.purpose in (Purpose.CONDITION, Purpose.TEST_COLUMN)
        if sheet.by_name[option.content.field.column].place == place
    }
    if not wanted:
        same_words = [
            index for index in options if answer_key(str(options[index].value)) == answer_key(str(first.value))
        ]
        return [(index,) for index in same_words if (first.operator, options[index].operator) == ("=", CONTAINS)]
    same = [index for index, condition in options.items() if rows(condition) == wanted]
    named = [index for index in same if choices.options[index].role.purpose is Purpose.CONDITION]
    is_yes_or_no = first.value in (0, 1) or len(sheet.by_name[first.field.column].distinct) <= 2
    return [(index,) for index in named or (same if is_yes_or_no else [])]


def searched_derivations(choices: Choices, view: SheetView, cues: int, strings: Sequence[str]) -> list[Derivation]:
    """Many queries give a short answer by chance. These use every value named, and only operations with a cue word."""
    found: list[Derivation] = []
    outputs = _likely_outputs(choices, view, QuestionFeature(cues), strings)
    for conditions, output in islice(product(_likely_conditions(choices, view), outputs), MAX_SEARCHED):
        query = choices.assemble(conditions + output)
        if query and gives_answer(result := QueryResult(query, choices.sheet), strings):
            variants = _in_each_manner(choices, conditions + output)
            found += [variant for variant, other in variants.items() if other.answers == result.answers]
    return found


def _likely_conditions(choices: Choices, view: SheetView) -> Iterator[Derivation]:
    by_phrase: dict[int, list[int]] = {}
    for index, option in enumerate(choices.options):
        mention = choices.sites[option.site].mention
        if option.role.purpose is not Purpose.CONDITION or not mention or not mention.column:
            continue
        words = [word for word in view.words if mention.start <= word.start < mention.end]
        is_a_name = any(set(words) <= set(naming.words) for naming in view.namings.values())
        if is_a_name or view.is_inside_another(mention) or not any(word.stem for word in words):
            continue
        is_equal = option.role.detail == "=" and (mention.names_cells or mention.likeness is Likeness.DATE)
        is_bound = option.role.detail not in ("=", "!=") and view.namings[mention.column.place].share > 0
        if mention.likeness in (Likeness.SAME, Likeness.NUMBER, Likeness.DATE) and (is_equal or is_bound):
            by_phrase.setdefault(option.slot, []).append(index)
    return islice(product(*by_phrase.values()), MAX_SEARCHED)


_CUES_OF_AGGREGATES = {
    Aggregate.COUNT: QuestionFeature.HOW_MANY,
    Aggregate.SHARE: QuestionFeature.SHARE,
    Aggregate.EXISTS: QuestionFeature.YES_OR_NO,
    Aggregate.DISTINCT_COUNT: QuestionFeature.DISTINCT,
    Aggregate.SUM: QuestionFeature.SUM,
    Aggregate.MEAN: QuestionFeature.MEAN,
    Aggregate.MEDIAN: QuestionFeature.MEDIAN,
    Aggregate.MIN: QuestionFeature.LOW,
    Aggregate.MAX: QuestionFeature.HIGH,
    Aggregate.VALUE: QuestionFeature.HIGH | QuestionFeature.LOW,
}


def _likely_outputs(
    choices: Choices, view: SheetView, cues: QuestionFeature, strings: Sequence[str]
) -> list[Derivation]:
    """A measure; or a column that holds the answer, perhaps at the top or the bottom of a ranking."""
    measures: list[Derivation] = []
    shown, wanted = [], strings[0].casefold()
    for index, option in enumerate(choices.options):
        column = choices.sites[option.site].column
        if option.role.purpose is Purpose.MEASURE and cues & _CUES_OF_AGGREGATES[option.role.detail]:
            if column is None or view.namings[column.place].share > 0:
                measures.append((index,))
        elif option.role == Role(Purpose.SHOW, "") and column and wanted in map(str.casefold, column.cells):
            shown.append((index,))
    if not cues & (QuestionFeature.HIGH | QuestionFeature.LOW):
        return measures + shown
    keys = measures + _ways(choices, Measure(Aggregate.COUNT), slot=Slot.MEASURE)
    orders = [_ways(choices, Ordering(descending), slot=Slot.ORDER)[0] for descending in (True, False)]
    return measures + [sum(parts, ()) for parts in product(shown, dict.fromkeys(keys), orders)]
