"""DROP's, TAT-QA's and the strict score, and MultiSpanQA's span F1. DROP's is also an `evaluate` Space."""

from pathlib import Path

from .official import score_answer
from .span_f1 import score_spans
from .strict import score_strict
from .tatqa import score_tatqa

# Each metric's name in flags and arguments, and in sentences.
METRICS = {"drop": "DROP's official metric", "tatqa": "TAT-QA's official metric", "strict": "the strict metric"}
METRIC_PATH = str(Path(__file__).with_name("drop_score.py"))

__all__ = ["METRICS", "METRIC_PATH", "score_answer", "score_spans", "score_strict", "score_tatqa"]
