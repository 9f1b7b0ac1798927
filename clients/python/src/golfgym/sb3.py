"""The native vector environment behind Stable-Baselines3's own vector interface."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict
from stable_baselines3.common.vec_env import VecEnv

from ._arrays import as_observations
from ._library import Array
from ._rounding import refuse_rounding
from .vector import GolfVectorEnv


class _FloatBox(Box):
    """The observation space as float32, so that rollout buffers keep what VecNormalize returns.

    It equals the int8 space, since a model may move only between environments of equal spaces.
    """

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Box)
            and np.array_equal(self.low, other.low)
            and np.array_equal(self.high, other.high)
        )


def _as_floats(space: Any) -> Box | Dict:
    if isinstance(space, Dict):
        return Dict({key: _as_floats(part) for key, part in space.items()})
    return _FloatBox(space.low, space.high, dtype=np.float32)


class GolfVecEnv(VecEnv):
    """A `VecEnv` that takes the arguments of `GolfVectorEnv`, and that `MaskablePPO` can mask."""

    def __init__(self, num_envs: int, **settings: Any) -> None:
        # Stable-Baselines3 stores an observation after the next step, so it always needs a copy.
        settings["copy"] = True
        self.env = GolfVectorEnv(num_envs, autoreset_mode="same-step", **settings)
        floats = _as_floats(self.env.single_observation_space)
        super().__init__(num_envs, floats, self.env.single_action_space)

    def reset(self) -> Any:
        refuse_rounding()  # A loaded model keeps the space that it was saved with.
        # VecEnv.seed gives game i the seed s + i. Taking s alone keeps seeds s and s + 1 apart.
        observations, _ = self.env.reset(seed=self._seeds[0], options=self._joint_options())
        self._reset_seeds()
        self._reset_options()
        return observations

    def _joint_options(self) -> dict[str, Any]:
        """Return the games' reset options as one, in which each has its own observation."""
        joint, *others = ({**each, "observation": "observation" in each} for each in self._options)
        if any(other != joint for other in others):
            raise ValueError("every game takes the same reset options, apart from its observation")
        if joint.pop("observation"):
            rules = self.env._games.config["rules"]
            given = [
                as_observations(each["observation"]).for_environment(rules).rows
                for each in self._options
            ]
            # set_options hands a whole batch to every game, and a list's items to one each.
            own = [rows[[i]] if len(rows) == len(given) else rows for i, rows in enumerate(given)]
            joint["observation"] = np.concatenate(own)
        return joint

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        done = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for i in np.flatnonzero(done):
            infos[i] = {
                "terminal_observation": info["final_obs"][i],
                "TimeLimit.truncated": bool(truncated[i]),
                "cards": int(info["cards"][i]),
            }
        return observations, rewards, done, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        """Call a method that acts on each game alone, such as `action_masks`."""
        results = self.env.call(method_name, *args, **kwargs)
        return [results[i] for i in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        if callable(method := getattr(self.env, attr_name, None)):
            return [method for _ in self._get_indices(indices)]
        return list(self.env_method(attr_name, indices=indices))

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if indices is not None:
            raise ValueError("the games share their attributes")
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return list(self.env.call("render"))

    def close(self) -> None:
        self.env.close()
