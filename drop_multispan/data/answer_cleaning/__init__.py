"""Removing from list answers the spans that are not the kind of name that the question asks for (section 4.2)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...model.config.errors import InputError
from ...model.text.cleaning import Cleaned, clean
from ...model.text.words import Words
from ..example import Example
from .entities import Entity, EntityFinder
from .rules import Rule


def clean_answers(
    examples: Sequence[Example], rules: Sequence[Rule], finder: EntityFinder
) -> tuple[list[Example], list[dict[str, Any]]]:
    """The examples with their supervising answers cleaned, and a record of each change. No answer is emptied."""
    ruled = {index: rule for index, example in enumerate(examples) if (rule := _rule_for(example, rules))}
    for rule in ruled.values():
        if isinstance(rule.expects, list) and finder.types.isdisjoint(rule.expects):
            raise InputError(
                f"The rule '{rule.name}' expects {' or '.join(rule.expects)}, "
                f"but {finder.name} finds only {', '.join(sorted(finder.types))}."
            )
    passages = {context: clean(context) for context in dict.fromkeys(examples[index].context for index in ruled)}
    entities = dict(zip(passages, finder([passage.string for passage in passages.values()]), strict=True))
    cleaned, changes = list(examples), []
    for index, rule in ruled.items():
        example = examples[index]
        spans, reasons = example.answers[0], _reasons(example, rule, passages[example.context], entities)
        kept = [n for n, reason in enumerate(reasons) if reason is None]
        if len(kept) == len(spans) or not any(spans[n].strip() for n in kept):
            continue
        answer, starts = [spans[n] for n in kept], [example.starts[n] for n in kept if example.starts]
        cleaned[index] = replace(example, answers=[answer, *example.answers[1:]], starts=starts)
        removed = [{"span": span, "reason": reason} for span, reason in zip(spans, reasons, strict=True) if reason]
        changes.append(
            {"id": example.id, "question": example.question, "rule": rule.name, "kept": answer, "removed": removed}
        )
    return cleaned, changes


def _rule_for(example: Example, rules: Sequence[Rule]) -> Rule | None:
    """None for a question with a table too: names are found in running text alone."""
    if example.table or not example.answers or len(example.answers[0]) < 2:
        return None
    question = " ".join(example.question.split())
    rule = next((rule for rule in rules if rule.question.search(question)), None)
    return None if rule is None or rule.expects == "any" else rule


def _reasons(example: Example, rule: Rule, passage: Cleaned, entities: dict[str, list[Entity]]) -> list[str | None]:
    """For each span, why it should go. One that fits at any of its mentions stays, as does one with no mention."""
    words, reasons = Words(passage.string), []
    for n, span in enumerate(example.answers[0]):
        if example.starts:
            places = [passage.from_original(example.starts[n], example.starts[n] + len(span))]
        else:
            places = [(words.spans[a][0], words.spans[b][1]) for a, b in words.find(Words(clean(span).string))]
        objections = [
            rule.objection({name.type for name in entities[example.context] if name.start < end and start < name.end})
            for start, end in places
        ]
        reasons.append(objections[0] if objections and all(objections) else None)
    return reasons
