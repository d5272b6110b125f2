"""Comparing several runs on the same questions."""
