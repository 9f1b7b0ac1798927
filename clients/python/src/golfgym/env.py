"""`golfgym/Golf-v0` for `gymnasium.make`."""

import copy
import operator
import secrets
from typing import Any, Self, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from ._arrays import ACTIONS
from ._environment import Environment, with_mask
from ._games import RENDER_MODES, Deals, Games, check_render_mode
from ._library import Array
from ._rounding import refuse_rounding
from ._workers import reporting


class GolfEnv(Environment, gymnasium.Env[Any, SupportsIndex]):
    """One game of Golf Solitaire at a time.

    Args:
        rules: "standard", "queens" or "wrap", optionally with "+no-starter" or "+must-play".
        reward: "removed" (1 a card), "left" (minus the cards left at the end) or "win".
        observation: "one-hot" (520 zeros and ones) or "compact" (49 small numbers).
        dict_observation: give `{"observation": ..., "action_mask": ...}` in place of the array.
        deals: a stream ("train", "validation" or "scoring"), or a set such as "1-100" or a board
            file. A size after either, as in "train@5x5r9", makes short decks.
        reshuffle: give each episode from a set a new order of its stock.
        strict: raise for an illegal action, which is otherwise a flagged step that moves no card.
        max_steps: the steps after which an episode is truncated; 256 by default.
        render_mode: "ansi" or "rgb_array".

    `info` has `action_mask`, `cards` (left in the tableau) and `illegal`.
    """

    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        *,
        rules: str = "standard",
        reward: str = "removed",
        observation: str = "one-hot",
        dict_observation: bool = False,
        deals: Deals = "train",
        reshuffle: bool = True,
        strict: bool = False,
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        config = {"rules": rules, "reward": reward, "observation": observation, "strict": strict}
        self._games = Games(
            1, {**config, "max_steps": max_steps, "autoreset": "disabled"}, reshuffle
        )
        self.deals = deals
        self.dict_observation = dict_observation
        self.observation_space = self._space_of_one_game()
        self.action_space: gymnasium.Space[Any] = Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start the seed's next deal, or the `deal` or the `observation` in the options."""
        refuse_rounding()
        games = self._games
        if seed is None:
            seed = self._implied_seed()
        else:
            super().reset(seed=operator.index(seed))
        games.reset(seed, options)
        info = {"action_mask": games.masks.flatten(), "cards": games.cards.item(), "illegal": False}
        return self._observation(), reporting(info)

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play column 0 to 6, or draw with 7."""
        games = self._games
        games.actions[0] = operator.index(action)
        games.step()
        return (
            self._observation(),
            games.rewards.item(),
            games.terminated.item(),
            games.truncated.item(),
            {
                "action_mask": games.masks.flatten(),
                "cards": games.cards.item(),
                "illegal": games.illegal.item(),
            },
        )

    def _observation(self) -> Any:
        observation = self._games.observations.flatten()
        if self.dict_observation:
            return with_mask(observation, self._games.masks.flatten())
        return observation

    def action_masks(self) -> Array:
        """Return which actions are legal, as booleans."""
        return self._games.masks.astype(np.bool_).ravel()

    def render(self) -> Any:
        """Return the board as text or as an RGB image."""
        return self._games.render(self.render_mode)[0] if self.render_mode else None

    @property
    def deal(self) -> str | None:
        """The name of the deal that was drawn. It may give away the stock's order."""
        return self._games.boards()[0]["deal"] or None

    def snapshot(self) -> bytes:
        """Return the exact state, with the stock's order and the deals to come."""
        return self._games.snapshot()

    def restore(self, snapshot: bytes) -> None:
        """Return to a snapshot of an environment with the same settings, and to its deals."""
        self._games.restore(snapshot)

    def sample(self, seed: int | None = None) -> Self:
        """Return a copy for search: it looks the same, and its stock is reshuffled."""
        other = copy.deepcopy(self)
        other._games.reshuffle(secrets.randbits(64) if seed is None else seed)
        return other
