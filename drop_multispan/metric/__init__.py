"""DROP's exact match and F1, and MultiSpanQA's span F1. This folder is also a complete `evaluate` Space."""

from pathlib import Path

from .official import score_answer
from .span_f1 import score_spans

METRIC_PATH = str(Path(__file__).with_name("drop_score.py"))

__all__ = ["METRIC_PATH", "score_answer", "score_spans"]
