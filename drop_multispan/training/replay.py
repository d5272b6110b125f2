"""The questions that are mixed into a run's own, so that the model keeps the skills that those leave out."""

import logging
import random
from collections.abc import Sequence
from typing import NamedTuple

from ..data.example import Example
from ..generator.domains import Domains
from ..generator.mixture import generate_beside
from ..model.config.configuration_drop import DropConfig
from ..ready.written import rows_for_heads, written_questions

logger = logging.getLogger(__name__)

_MIXING_SEED = 2  # added to the run's, so that these are not the questions of another use of the generator


class Replay(NamedTuple):
    """How many questions to mix in, and the share of them that are written ones, as far as those go."""

    questions: int
    written_share: float = 0.0

    def examples(
        self, own: Sequence[Example], seed: int, config: DropConfig, domains: Domains | None = None
    ) -> list[Example]:
        logger.info(f"Mixing in {self.questions:,} {self._sources}.")
        written = _written(round(self.written_share * self.questions), seed, config)
        rest = self.questions - len(written)
        return written + (generate_beside(own, rest, seed + _MIXING_SEED, config, domains) if rest else [])

    def describe(self) -> str:
        """A line for the model's card."""
        return f"In each epoch, also {self.questions:,} {self._sources}"

    @property
    def _sources(self) -> str:
        if not self.written_share:
            return "generated questions, over invented and training passages"
        return f"questions, up to {self.written_share:.0%} of them model-written and model-labelled, the rest generated"


def _written(count: int, seed: int, config: DropConfig) -> list[Example]:
    rows = rows_for_heads(config.heads) if count else []
    return written_questions(random.Random(seed).sample(rows, min(count, len(rows)))) if rows else []
