"""Stops Stable-Baselines3 from rounding normalized observations to int8 in silence.

Its rollout buffers take their dtype from the observation space, which VecNormalize leaves as it
is. Nothing tells an environment that it is wrapped so, and a float space would turn the arrays of
Gymnasium's own vectors into floats. The callers of `reset` are the only evidence.
"""

import inspect
import sys

from gymnasium.spaces import flatten_space


def refuse_rounding() -> None:
    """Raise if an on-policy algorithm is starting to learn from normalized integers."""
    if "stable_baselines3" not in sys.modules:
        return
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "_setup_learn":
        frame = frame.f_back
    algorithm = frame.f_locals.get("self") if frame else None
    if algorithm is None or not hasattr(algorithm, "rollout_buffer"):
        return
    normalizer = algorithm.get_vec_normalize_env()
    if not (normalizer and normalizer.norm_obs):
        return
    if flatten_space(algorithm.observation_space).dtype == "int8":
        raise ValueError(
            "Stable-Baselines3 would round what VecNormalize returns to int8, the observations' "
            "dtype: use golfgym.sb3.GolfVecEnv, or wrap each environment in "
            "gymnasium.wrappers.DtypeObservation(env, numpy.float32). To load a model that "
            'was saved with int8, add custom_objects={"observation_space": env.observation_space}'
        )
