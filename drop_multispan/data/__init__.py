"""Readers, writers, generated questions and preprocessing."""
