"""The kinds of question on a sheet. Each gives its words and its query, or no query if it must be declined."""

from collections.abc import Callable

from ...model.query.query import Aggregate, Condition, Field, Measure, Query, Threshold
from ...model.query.running import QueryResult
from .asker import AGGREGATE_WORDS, Asked, Asker, UnaskableError

_RANK_WORDS = {True: "[highest|largest|greatest|most|biggest]", False: "[lowest|smallest|least]"}
_ORDINALS = {2: "second", 3: "third"}
_WHAT_IS = "[what is|what is|what's|what was|give me|find|tell me|show|calculate]"
_LIST = "[list|show|what are|give me|name|find]"


def count(asker: Asker) -> Asked:
    rows = asker.which(asker.subject.rows(), (1, 6, 4, 1))
    templates = ("how many {rows} [are there|are listed|do we have|]", "how many {rows}", "count the {rows}")
    number = "[what is|what's|find] the [total |]number of {rows}"
    return asker.ask(*templates, number, query=Query(measure=Measure(Aggregate.COUNT)), rows=rows)


def distinct_count(asker: Asker) -> Asked:
    column = asker.take(asker.subject.categories)
    return asker.ask(
        "how many [different|distinct|unique|] {names} [are there|appear|are represented|are listed] {which}",
        "[what is|find] the number of [different|distinct|unique] {names} {which}",
        query=Query(measure=Measure(Aggregate.DISTINCT_COUNT, column.name)),
        names=asker.subject.names(column),
        which=asker.which(weights=(5, 4, 1)),
    )


def aggregate(asker: Asker) -> Asked:
    measure, words = asker.measure([*AGGREGATE_WORDS, Aggregate.SUM, Aggregate.MEAN])
    templates = [f"{_WHAT_IS} the {{words}} {{which}}"] * 3 + ["{which} what is the {words}", "{words} {which}"]
    if measure.aggregate is Aggregate.SUM:
        templates += [
            "how [much|many] {name} [is there|were there|] [in total|altogether] {which}",
            "add up {name} {which}",
        ]
    if measure.aggregate is Aggregate.MEAN:
        templates += ["on average, what is the {name} {which}", "what is the {name} {which} on average"]
    name = asker.subject.name(asker.used[0])
    return asker.ask(*templates, query=Query(measure=measure), words=words, name=name, which=asker.which())


def extreme_date(asker: Asker) -> Asked:
    column, is_last = asker.take(asker.subject.dates), asker.dice.chance(0.5)
    end = asker.dice.say("[latest|last|most recent]" if is_last else "[earliest|first|oldest]")
    query = Query(measure=Measure(Aggregate.MAX if is_last else Aggregate.MIN, column.name))
    fields = {"end": end, "name": asker.subject.name(column), "which": asker.which(weights=(1, 1))}
    return asker.ask("[what is|when is|when was] the {end} {name} {which}", query=query, **fields)


def share(asker: Asker) -> Asked:
    subject, among = asker.subject, None
    if asker.dice.chance(0.25) and (among := asker.filter(subject.categories)).conditions[0].operator != "=":
        raise UnaskableError
    which = asker.which("ones", (0, 4, 1)).removeprefix("ones")
    return asker.ask(
        "what [percentage|share|proportion|percent] of [the|all|] {rows} {among} are {which}",
        "[of|among] the {rows} {among}, what [percentage|share] are {which}",
        query=Query(measure=Measure(Aggregate.SHARE), among=among.conditions if among else ()),
        rows=subject.rows(),
        among=among.phrase if among else "",
        which=which,
    )


def lookup(asker: Asker) -> Asked:
    subject = asker.subject
    key = asker.filter(subject.labels * 3, subject.dates)
    shown = [asker.take(subject.columns) for _ in range(asker.dice.choices([1, 2, 3], [12, 3, 1])[0])]
    asker.conditions = key.conditions
    return asker.ask(
        f"{_WHAT_IS} the {{names}} {{key}}",
        "what {names} [is listed|is recorded|do we have] {key}",
        query=Query(tuple(Field(column.name) for column in shown)),
        names=asker.dice.join([subject.name(column) for column in shown]),
        key=key.phrase if not key.phrase.startswith(("whose", "with")) else f"of the entry {key.phrase}",
    )


def listing(asker: Asker) -> Asked:
    column = asker.take(asker.subject.labels * 2, asker.subject.categories)
    weights = (1, 2, 1) if column in asker.subject.categories else (0, 5, 4, 1)
    return asker.ask(
        f"{_LIST} [the|all the|all] {{names}} {{which}}",
        "which {names} [are|are there|appear|] {which}",
        query=Query((Field(column.name),), distinct=True),
        names=asker.subject.names(column),
        which=asker.which("", weights),
    )


def ranking(asker: Asker) -> Asked:
    subject, dice = asker.subject, asker.dice
    shown = asker.take(subject.labels * 4, subject.categories, subject.dates)
    key, is_top = asker.take(subject.numbers * 2, subject.dates), dice.chance(0.65)
    ends = {True: "[latest|most recent]", False: "earliest"} if key in subject.dates else _RANK_WORDS
    query = Query((Field(shown.name),), Measure(Aggregate.VALUE, key.name), descending=is_top, limit=1)
    fields = {"end": dice.say(ends[is_top]), "key": subject.name(key), "which": asker.which(weights=(6, 3, 1))}
    if dice.chance(0.35):
        limit, number = asker.small_number()
        return asker.ask(
            "which {number} {names} {which} have the {end} {key}",
            f"{_LIST} the {{number}} {{names}} with the {{end}} {{key}} {{which}}",
            f"{_LIST} the {'top' if is_top else 'bottom'} {{number}} {{names}} by {{key}} {{which}}",
            query=query._replace(limit=limit),
            names=subject.names(shown),
            number=number,
            **fields,
        )
    if dice.chance(0.1):
        place = dice.choice(list(_ORDINALS))
        query, fields["end"] = query._replace(offset=place - 1), f"{_ORDINALS[place]} {fields['end']}"
    return asker.ask(
        "[which|what] {name} [has|had] the {end} {key} {which}",
        "{which} which {name} [has|had] the {end} {key}",
        f"{_WHAT_IS} the {{name}} [with|of the entry with] the {{end}} {{key}} {{which}}",
        query=query,
        name=subject.name(shown),
        **fields,
    )


def top_values(asker: Asker) -> Asked:
    column, is_top, (limit, number) = asker.take(asker.subject.numbers), asker.dice.chance(0.6), asker.small_number()
    distinct = asker.dice.chance(0.15)
    measure = Measure(Aggregate.VALUE, column.name)
    end = f"{_RANK_WORDS[is_top]} [different|distinct]" if distinct else _RANK_WORDS[is_top]
    return asker.ask(
        f"{_LIST} the {{number}} {end} {{name}} [values|] {{which}}",
        query=Query((Field(column.name),), measure, descending=is_top, limit=limit, distinct=distinct),
        number=number,
        name=asker.subject.name(column),
        which=asker.which(weights=(2, 1)),
    )


def by_group(asker: Asker) -> Asked:
    field, name = asker.group()
    if asker.dice.chance(0.35):
        measure, words = Measure(Aggregate.COUNT), f"number of {asker.subject.rows()}"
    else:
        measure, words = asker.measure([*AGGREGATE_WORDS, Aggregate.SUM, Aggregate.SUM, Aggregate.MEAN])
    return asker.ask(
        f"{_WHAT_IS} the {{words}} [for each|by|per|in each|for every] {{name}} {{which}}",
        "for each {name}, what is the {words} {which}",
        "[break down the|] {words} by {name} {which}",
        query=Query((field,), measure, with_measure=True),
        words=words,
        name=name,
        which=asker.which(weights=(3, 1)),
    )


def best_group(asker: Asker) -> Asked:
    dice, (field, name), is_top = asker.dice, asker.group(), asker.dice.chance(0.7)
    limit, number = asker.small_number() if dice.chance(0.25) else (1, "")
    name, verb, has = (f"{number} {name}s", "are", "have") if number else (name, "is", "has")
    if dice.chance(0.45):
        measure, words = Measure(Aggregate.COUNT), f"{'most' if is_top else 'fewest'} {asker.subject.rows()}"
        often = "most" if is_top else "least"
        templates = [f"which {{name}} [appears|occurs|comes up] {often} [often|frequently] {{which}}"]
        templates += [f"[what|which] {verb} the {often} [common|frequent] {{name}} {{which}}"]
    else:
        measure, words = asker.measure([Aggregate.SUM, Aggregate.MEAN] * 3 + [Aggregate.MEDIAN])
        words, templates = f"{dice.say(_RANK_WORDS[is_top])} {words}", ["{name} with the {words} {which}"]
    templates += [f"[which|what] {{name}} [{has}|had] the {{words}} {{which}}"] * 2
    query = Query((field,), measure, descending=is_top, limit=limit, with_measure=dice.chance(0.08))
    if query.with_measure:
        templates = [f"{template}, and [how many|how much|what is it]" for template in templates]
    return asker.ask(*templates, query=query, name=name, words=words, which=asker.which(weights=(3, 1)))


def groups_that(asker: Asker) -> Asked:
    column, operator = asker.take(asker.subject.categories), asker.dice.choice([">", ">", ">=", "<"])
    if asker.dice.chance(0.5):
        measure, words, template = Measure(Aggregate.COUNT), asker.subject.rows(), "which {names} have {bound} {words}"
    else:
        measure, words = asker.measure([Aggregate.SUM, Aggregate.MEAN])
        template = "which {names} have a {words} {bound}"
    query = Query((Field(column.name),), measure)
    if not (lines := QueryResult(query, asker.subject.sheet).lines):
        raise UnaskableError
    limit = asker.subject.round_near(asker.dice.choice(lines).measure)
    fields = {"names": asker.subject.names(column), "words": words, "bound": asker.subject.bound(operator, limit)}
    return asker.ask(template, query=query._replace(having=Threshold(operator, limit)), **fields)


def exists(asker: Asker) -> Asked:
    first = asker.filter()
    asker.conditions, asker.row = first.conditions, asker.dice.randrange(len(asker.subject.sheet))
    which = f"{first.phrase} {asker.which('ones', (1, 4, 1)).replace('ones', '', 1)}"
    if asker.either:
        raise UnaskableError
    templates = ("[are|were] there any {rows} {which}", "do [we have any|any exist among the] {rows} {which}")
    single = "[is|was] there [an entry|a row|at least one record|anything] {which}"
    query = Query(measure=Measure(Aggregate.EXISTS))
    return asker.ask(*templates, single, query=query, rows=asker.subject.rows(), which=which)


def presence(asker: Asker) -> Asked:
    """Of one of the sheet's own names, or one of another sheet."""
    dice, column = asker.dice, asker.take(asker.subject.labels)
    source = dice.choice(dice.choice(asker.strangers).labels or [column]) if dice.chance(0.6) else column
    if not (name := dice.choice(source.spellings)).istitle() or not name.replace(" ", "").isalpha():
        raise UnaskableError
    asker.conditions = (Condition(Field(column.name), "=", name),)
    return asker.ask(
        "is {name} [listed|included|in the list|in this table|on the sheet|among the {labels}]",
        "[is there|do we have] a {label} [called|named] {name}",
        "does {name} appear [anywhere|here|]",
        query=Query(measure=Measure(Aggregate.EXISTS)),
        name=name,
        label=asker.subject.name(column),
        labels=asker.subject.names(column),
    )


def comparison(asker: Asker) -> Asked:
    subject, dice = asker.subject, asker.dice
    template = "[is|was] the {words} {which} {bound}"
    if dice.chance(0.3):
        key, column = asker.filter(subject.labels), asker.take(subject.numbers)
        asker.conditions, query, words, which = (
            key.conditions,
            Query((Field(column.name),)),
            subject.name(column),
            key.phrase,
        )
    elif dice.chance(0.3):
        query, words, which = Query(measure=Measure(Aggregate.COUNT)), "", asker.which(subject.rows(), (1, 4, 1))
        template = "[are|were] there {bound} {which}"
    else:
        measure, words = asker.measure(list(AGGREGATE_WORDS))
        query, which = Query(measure=measure), asker.which(weights=(2, 3))
    result = QueryResult(query._replace(conditions=asker.conditions, either=asker.either), subject.sheet)
    if not result.lines or not (number := result.number(result.lines[0])):
        raise UnaskableError
    near = subject.round_near(float(number) * dice.uniform(0.6, 1.5))
    operator, limit = dice.choice([">", ">", "<", "<", ">=", "<="]), round(near) if not words else near
    fields = {"words": words, "which": which, "bound": subject.bound(operator, limit)}
    return asker.ask(template, query=query._replace(compared=Threshold(operator, limit)), **fields)


def absent(asker: Asker) -> Asked:
    """A usual question, but on a value or a column of another sheet."""
    subject, dice, other = asker.subject, asker.dice, asker.dice.choice(asker.strangers)
    known = " ".join([*(column.name for column in subject.sheet.columns), *(c.all_keys for c in subject.texts)]).lower()
    fields = {"rows": subject.rows(), "words": asker.measure(list(AGGREGATE_WORDS))[1]}
    named = [column for column in other.texts if column in other.columns]
    if dice.chance(0.5) and named:
        lacking = dice.choice(dice.choice(named).spellings)[:30].strip()
        lacking = lacking if not lacking.islower() else lacking.title()
        templates = [f"{_WHAT_IS} the {{words}} [in|for|of] {{lacking}}", "how many {rows} are [in|from|for] {lacking}"]
        templates += ["what is the {key} [of|for|in] {lacking}"]
    elif other.numbers:
        lacking = other.name(dice.choice(other.numbers))
        templates = [f"{_WHAT_IS} the [total|average|highest|lowest|median] {{lacking}} {{which}}"] * 2
        templates += ["how many {rows} have {lacking} [over|under|above] [5|20|100|1,000]"]
        templates += ["which {label} has the [highest|lowest|most] {lacking}", "what is the {words} by {lacking}"]
    else:
        raise UnaskableError
    if any(word[:4] in known for word in lacking.lower().replace("_", " ").split()) or not lacking[:1].isalpha():
        raise UnaskableError
    label = subject.name(dice.choice(subject.labels + subject.categories or subject.columns))
    fields |= {"key": subject.name(asker.used[0]), "label": label, "which": asker.which(weights=(1, 1))}
    return asker.ask(*templates, query=None, lacking=lacking, **fields)


def beyond(asker: Asker) -> Asked:
    subject = asker.subject
    one, other = (subject.name(asker.take(subject.numbers)) for _ in range(2))
    return asker.ask(
        "[what is|how strong is] the correlation between {one} and {other}",
        "[is|are] {one} [related to|correlated with|linked to] {other}",
        "does {one} [rise|increase|fall|go up] [with {other}|over time]",
        "what is the [standard deviation|variance|90th percentile|trend|distribution] of {one} {which}",
        "why is the {one} so [high|low] {which}",
        "what will the {one} be next [year|month]",
        "which {label} has the [highest|lowest] [ratio of {one} to|{one} divided by|gap between {one} and] {other}",
        "how many {rows} have a {one} [higher|lower|greater] than their {other}",
        "what is the average [difference between {one} and|ratio of {one} to] {other}",
        "which {label} [improved|grew|changed] the most in {one}",
        query=None,
        one=one,
        other=other,
        rows=subject.rows(),
        label=subject.name(asker.take(subject.labels, subject.categories)),
        which=asker.which(weights=(1, 1)),
    )


# Each kind, with how often it is asked.
SHEET_KINDS: dict[Callable[[Asker], Asked], int] = {
    count: 12,
    distinct_count: 4,
    aggregate: 16,
    extreme_date: 1,
    share: 5,
    lookup: 6,
    listing: 7,
    ranking: 12,
    top_values: 3,
    by_group: 6,
    best_group: 9,
    groups_that: 2,
    exists: 4,
    presence: 2,
    comparison: 5,
    absent: 9,
    beyond: 3,
}
