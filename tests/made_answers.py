"""Answers written out, for the tests of how one is shown."""

from drop_multispan.model.answers import with_scale


def made_answer(answer, **fields):
    answers = [answer] if answer else []
    usual = {"type": "operation", "score": 0.5, "expression": None, "evidence": [], "head_scores": {}}
    text = with_scale(answers, fields.get("scale"))
    return {"answer": answer, "answers": answers, "text": text, "reason": None, "notes": [], **usual, **fields}


def cited(text, words, source="context", **fields):
    start = text.index(words)
    return {"text": words, "source": source, "start": start, "end": start + len(words), **fields}
