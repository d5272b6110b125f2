"""The questions that are mixed into a run's own, so that the model keeps the skills that those leave out."""

import logging
from collections.abc import Sequence

from ..data.example import Example
from ..generator.domains import Domains
from ..generator.mixture import generate_beside
from ..model.config.configuration_drop import DropConfig

logger = logging.getLogger(__name__)

_MIXING_SEED = 2  # added to the run's, so that these are not the questions of another use of the generator


def replay_questions(
    own: Sequence[Example], count: int, seed: int, config: DropConfig, domains: Domains | None = None
) -> list[Example]:
    logger.info(f"Mixing in {count:,} generated questions, over invented and training passages.")
    return generate_beside(own, count, seed + _MIXING_SEED, config, domains)


def describe_replay(count: int) -> str:
    """A line for the model's card."""
    return f"In each epoch, also {count:,} generated questions, over invented and training passages"
