"""Rows as questions, gold answers and predictions."""
