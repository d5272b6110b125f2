"""Comparing answers whose scores may differ in the last digits, as they do between saved and loaded weights."""

import pytest


def approximately(value, rel=1e-4):
    if isinstance(value, dict):
        return {key: approximately(item, rel) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item, rel) for item in value]
    return pytest.approx(value, rel=rel) if isinstance(value, float) else value
