"""Scores over a set of questions, with their intervals, calibration and report."""
