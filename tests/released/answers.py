"""What is recorded of a reference checkpoint: its answers, each head's own, and what it is given to read."""

from pathlib import Path

import yaml

PASSAGES = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_bytes())
QUESTIONS = [(question, passage["context"]) for passage in PASSAGES for question in passage["questions"]]


def record(model, question, context):
    """`by_head` shows a change in a head that seldom wins."""
    by_head = {
        head: model.predict(question, context, heads=[head], top_k=2, handle_impossible_answer=head == "no_answer")
        for head in model.config.heads
    }
    for answers in by_head.values():
        for answer in answers:
            del answer["head_scores"]
    recorded = {"question": question, "answer": model.predict(question, context), "by_head": by_head}
    features = model.processor(question, context)["features"]
    recorded |= {name: features[name][0].tolist() for name in ("hints", "table_hints") if name in features}
    return recorded
