"""Bytes, sheets and JSON as rows, and rows back to files. Nothing here knows what a question is."""
