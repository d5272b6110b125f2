"""Question answering where the answer is a span, several spans, a count or a calculation."""
