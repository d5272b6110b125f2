"""The domains that a user chooses: their writers, their shares of the questions, and the kinds that each can carry."""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise
from numbers import Real

from ..model.config.errors import InputError
from .dice import Dice
from .facts import Passage
from .passages import DOMAINS, Writer
from .questions import ask

Domains = Mapping[str | Writer, float]

# A kind that none of this many passages can carry is not asked of their domain.
_TRIAL_PASSAGES = 80


def name_of(domain: str | Writer) -> str:
    return domain if isinstance(domain, str) else getattr(domain, "__name__", repr(domain))


def writer_of(domain: str | Writer) -> Writer:
    if callable(domain):
        return domain
    if domain not in DOMAINS:
        raise InputError(f"a domain is a function or one of {', '.join(DOMAINS)}; got {domain!r}")
    return DOMAINS[domain]


def shares_of(count: int, domains: Domains) -> dict[str | Writer, int]:
    """How many of the questions each domain gets; those with a weight of zero are left out."""
    if not isinstance(domains, Mapping):
        raise InputError(f'domains must map each domain to its weight, as in {{"finance": 3}}; got {domains!r}')
    for domain, weight in domains.items():
        writer_of(domain)
        if not isinstance(weight, Real) or not math.isfinite(weight) or weight < 0:
            raise InputError(f"the weight of the domain {name_of(domain)} must be zero or more; got {weight!r}")
    weights = {domain: weight for domain, weight in domains.items() if weight}
    if not weights:
        raise InputError("domains must give at least one domain a weight above zero")
    running = list(accumulate(weights.values(), initial=0.0))
    ends = [round(count * weight / running[-1]) for weight in running]
    return {domain: end - start for domain, (start, end) in zip(weights, pairwise(ends), strict=True)}


def suited_weights(domain: str | Writer, weights: Mapping[str, int]) -> dict[str, int]:
    """The rows of `weights` for the kinds that can be asked of the domain's passages."""
    dice = Dice("trial")
    passages = [writer_of(domain)(dice) for _ in range(_TRIAL_PASSAGES)]
    for passage in passages:
        if not isinstance(passage, Passage):
            raise InputError(f"the domain {name_of(domain)} must return a Passage; got {type(passage).__name__}")
    suited = {kind: weight for kind, weight in weights.items() if any(ask(dice, kind, passage) for passage in passages)}
    if not suited:
        raise InputError(f"the domain {name_of(domain)} states no facts for the kinds {', '.join(weights)}")
    return suited
