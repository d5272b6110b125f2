"""Time transformers 4's question-answering pipeline, with its defaults. speed.py runs this under that version.

It reads a model, a device, questions and contexts as JSON on standard input, and prints the seconds that they took.
"""

import json
import sys
import time

from transformers import pipeline

WARM_UP = 8

if __name__ == "__main__":
    given = json.load(sys.stdin)
    answer = pipeline("question-answering", model=given["model"], device=given["device"])
    answer(question=given["questions"][:WARM_UP], context=given["contexts"][:WARM_UP])
    started = time.perf_counter()
    answer(question=given["questions"], context=given["contexts"])
    print(time.perf_counter() - started)
