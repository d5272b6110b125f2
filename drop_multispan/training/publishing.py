"""The Trainer's card and pushes."""

from transformers import Trainer


class PublishingTrainer(Trainer):
    """A Trainer whose cards and pushes are those of this project."""
