"""How an answer and its evidence are shown to a person."""
