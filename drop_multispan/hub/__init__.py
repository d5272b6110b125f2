"""The model card, pushing and the demo."""
