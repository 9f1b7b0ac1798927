"""Users' arrays, in the forms that the core reads."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ._library import Array
from ._rules import own_rules, rules_of

ACTIONS = 8
RANKS = 13
SIZES = {"compact": 49, "one-hot": 520}

type ObservationsLike = ArrayLike | Mapping[str, ArrayLike]


class Observations(NamedTuple):
    """Observations as contiguous int8 rows, with the kind and leading shape that they came in."""

    rows: Array
    kind: str
    shape: tuple[int, ...]
    given: Array

    def rules(self, stated: str | None) -> str:
        """Return the rules that the caller stated, or else the observations' own."""
        return rules_of(self.given) if stated is None else stated

    def for_environment(self, rules: str) -> Self:
        """Return these observations, unless they come from other rules than an environment's."""
        if (own := own_rules(self.given)) not in (None, rules):
            raise ValueError(
                f"these observations follow {own} rules, and the environment {rules} rules: make "
                f'it with rules="{own}", or give observations.tolist() to change their rules'
            )
        return self

    @property
    def dtype(self) -> np.dtype[np.int8]:
        """The dtype for observations that belong to the same games as these."""
        return self.given.dtype if self.given.dtype == np.int8 else np.dtype(np.int8)


def without_mask(observations: ObservationsLike) -> ArrayLike:
    if not isinstance(observations, Mapping):
        return observations
    if "observation" not in observations:
        raise ValueError(f"a dict with the keys {list(observations)}: want one with 'observation'")
    return observations["observation"]


def as_observations(observations: ObservationsLike) -> Observations:
    given = np.asarray(without_mask(observations))
    kind = next((kind for kind, size in SIZES.items() if given.shape[-1:] == (size,)), None)
    if kind is None or given.dtype.kind not in "biuf":
        raise ValueError(
            f"observations of shape {given.shape} and type {given.dtype}: want numbers, "
            f"with a last axis of {SIZES['compact']} (compact) or {SIZES['one-hot']} (one-hot)"
        )
    with np.errstate(invalid="ignore"):
        small = np.ascontiguousarray(given, np.int8)
    if given.dtype != np.int8 and not np.array_equal(small, given):
        raise ValueError("observations hold whole numbers from 0 to 13, and these hold others")
    return Observations(small.reshape(-1, SIZES[kind]), kind, given.shape[:-1], given)


def as_actions(actions: ArrayLike, shape: tuple[int, ...]) -> Array:
    given = np.asarray(actions)
    if given.shape != shape:
        raise ValueError(f"actions of shape {given.shape}: want {shape}")
    if given.dtype.kind not in "iu" and given.size:
        raise TypeError(f"actions of type {given.dtype}: want integers")
    return given


def size_of(observation: str) -> int:
    if observation not in SIZES:
        raise ValueError(f"unknown observation {observation!r}: choose {', '.join(SIZES)}")
    return SIZES[observation]
