"""The built-in agents and the exact solver, as baselines, teachers and labels."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import ACTIONS, as_observations
from ._library import Array, call, library, new_id, run


def agent_names() -> list[str]:
    """List the built-in agents."""
    return list(call("names"))


def _close(dll: object, number: int) -> None:
    if vars(library).get("dll") is dll:  # A forked child does not have its parent's agents.
        call("close", agent=number)


class Agent:
    """A built-in agent as a policy, such as `Agent("rollout:n=100", rules="queens")`.

    Its random choices depend on `seed` and on how many observations it has been given.
    `workers`, every core by default, never changes a result.
    """

    def __init__(
        self, spec: str, *, rules: str = "standard", seed: int = 0, workers: int | None = None
    ) -> None:
        self.spec, self.rules, self.seed, self.workers = spec, rules, seed, workers
        self._seen = 0
        self._dll: object = None
        self._open()

    def __repr__(self) -> str:
        return f"Agent({self.spec!r}, rules={self.rules!r}, seed={self.seed})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_dll": None}

    def _open(self) -> None:
        self._number = new_id()
        call("open", agent=self._number, spec=self.spec, rules=self.rules, seed=self.seed)
        self._dll = library.dll
        weakref.finalize(self, _close, self._dll, self._number)

    def _run(self, operation: str, rows: Array, kind: str, *arrays: Array) -> None:
        if self._dll is not library.dll:
            self._open()
        arguments: dict[str, Any] = {"agent": self._number, "rules": self.rules, "seed": self.seed}
        arguments |= {"offset": self._seen, "workers": self.workers, "observation": kind}
        run(operation, rows, *arrays, **arguments)
        self._seen += len(rows)

    def __call__(self, observations: ArrayLike, masks: ArrayLike | None = None) -> Array:
        """Return an action for each observation, and 7 for a finished game.

        The observations decide what is legal. `masks`, if given, are checked against that, which
        catches an agent made for other rules than its environment's.
        """
        rows, kind, shape = as_observations(observations)
        actions = np.full(shape, ACTIONS - 1, np.int64)
        legal = np.empty(0, np.bool_) if masks is None else np.ascontiguousarray(masks, np.bool_)
        if masks is not None and legal.shape != (*shape, ACTIONS):
            raise ValueError(f"masks of shape {legal.shape}: want {(*shape, ACTIONS)}")
        self._run("act", rows, kind, actions, legal)
        return actions

    def values(self, observations: ArrayLike) -> Array:
        """Return the agent's estimate for each action, or NaN where it has none.

        It is the expected cards left, or the chance to win for an agent with `objective=win`.
        """
        rows, kind, shape = as_observations(observations)
        values = np.full((*shape, ACTIONS), np.nan)
        self._run("estimate", rows, kind, values)
        return values


def exact_values(
    observations: ArrayLike,
    *,
    rules: str = "standard",
    objective: str = "cards",
    workers: int | None = None,
) -> Array:
    """Return each action's value under best play with the stock hidden, and NaN if it is illegal.

    It is the expected cards left, or with `objective="win"` the chance to clear the tableau.
    """
    rows, kind, shape = as_observations(observations)
    values = np.full((*shape, ACTIONS), np.nan)
    run("solve", rows, values, observation=kind, rules=rules, objective=objective, workers=workers)
    return values
