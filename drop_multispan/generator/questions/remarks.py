"""Questions on the reasons and definitions that a report gives."""

from ..dice import Dice
from ..facts import Definition, Reason
from .registry import Question, asks, span, spans

_DEFINITION_WORDINGS = {
    "meaning": (
        "What [is|are|is meant by] {term}?",
        "What [does|do] {term} [represent|refer to|relate to|mean]?",
        "How [is {term} defined|does the company define {term}]?",
    ),
    "contents": (
        "What [does|do|did] {term} [include|consist of|comprise|primarily consist of]?",
        "What [is|was] included in {term}?",
        "What are the [components|main components|elements] of {term}?",
    ),
    "method": (
        "How [is|are|was|were] {term} [measured|determined|calculated|accounted for|recognized|valued]?",
        "[On what basis is {term} [stated|measured]|How does the company [measure|account for] {term}]?",
    ),
}
_DEFINITION_TOPICS = {"meaning": "sense", "contents": "make-up", "method": "treatment"}


@asks("remark", Reason)
def why(dice: Dice, reason: Reason) -> Question:
    text = dice.ask(
        "Why did {subject} [{verb}|{verb}|change]?",
        "What [caused|drove|led to|explains|contributed to] the [{verb}|change] in {subject}?",
        "What [was|is] the [main|primary||] [reason for|cause of|driver of] the {verb} in {subject}?",
        "What was the {verb} in {subject} [due to|attributable to|driven by]?",
        "Why [was|were] {subject} {higher}?",
        unseen="What lies behind the {verb} in {subject}?",
        subject=reason.subject,
        verb=dice.say("[increase|increase|rise]" if reason.rose else "[decrease|decline|fall|drop]"),
        higher="higher" if reason.rose else "lower",
    )
    return span(text, reason.cause, "")


@asks("remark", Definition)
def what_it_is(dice: Dice, definition: Definition) -> Question | None:
    text = dice.ask(
        *_DEFINITION_WORDINGS[definition.sort],
        unseen="Describe the {topic} of {term}.",
        topic=_DEFINITION_TOPICS[definition.sort],
        term=definition.term,
    )
    answers = definition.answers
    return span(text, answers[0], "") if len(answers) == 1 else spans(text, answers, "")
