"""Fitting a model's scores again, once training has changed the weights that they were fitted to."""

import logging
import random
from collections.abc import Sequence

from ..data.example import Example
from ..data.preprocessing.deriving import Questions, as_examples
from ..evaluation.fitting import fit_weights, guesses
from ..model.config.errors import InputError
from ..model.modeling_drop import DropModel
from ..ready.written import written_questions, written_rows

logger = logging.getLogger(__name__)

MOST_OWN_QUESTIONS = 1000
LEAST_QUESTIONS_IN_ALL = 300  # written questions that no model is trained on make up the number


def refit_scores(model: DropModel, validation: Sequence[Questions], progress: bool) -> None:
    try:
        examples = _to_fit_on([example for questions in validation for example in as_examples(questions)])
        logger.info(f"Fitting the scores on {len(examples):,} questions that were not trained on.")
        model.config.score_weights = fit_weights(guesses(model, examples, progress))
    except InputError as error:  # the training is done, and must not be lost over this
        logger.warning(f"The scores stay the model's own probabilities. {error}")


def _to_fit_on(own: Sequence[Example]) -> list[Example]:
    chance = random.Random(0)
    examples = chance.sample(own, min(len(own), MOST_OWN_QUESTIONS))
    if (lacking := LEAST_QUESTIONS_IN_ALL - len(examples)) > 0:
        examples += written_questions(chance.sample(written_rows("validation"), lacking))
    return examples
