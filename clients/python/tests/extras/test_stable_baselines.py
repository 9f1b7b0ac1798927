"""What Stable-Baselines3 expects of a vector."""

from contextlib import closing
from functools import partial

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize

import golfgym
from golfgym.sb3 import GolfVecEnv


def rollout(envs):
    model = MaskablePPO("MlpPolicy", envs, n_steps=16, batch_size=64, n_epochs=1, seed=0)
    return model.learn(64).rollout_buffer.observations


def test_normalized_observations_reach_the_rollout_whole():
    observations = rollout(VecNormalize(GolfVecEnv(4)))
    # Only a number that has not varied yet is normalized to a whole one, zero.
    assert np.mean(observations[observations != 0] % 1 != 0) > 0.99


def test_a_rollout_does_not_depend_on_copy():
    assert np.array_equal(rollout(GolfVecEnv(4, copy=False)), rollout(GolfVecEnv(4)))


def test_a_model_moves_between_the_vector_and_the_single_environment(tmp_path):
    vector, single = GolfVecEnv(2), gymnasium.make("golfgym/Golf-v0")
    for source, target in ((vector, single), (single, vector)):
        MaskablePPO("MlpPolicy", source).save(tmp_path / "model")
        assert MaskablePPO.load(tmp_path / "model", target).observation_space.shape == (520,)
    with pytest.raises(ValueError, match="spaces do not match"):
        MaskablePPO.load(tmp_path / "model", GolfVecEnv(2, observation="compact"))


def test_a_method_of_one_game_leaves_the_others_alone():
    envs = GolfVecEnv(3)
    envs.reset()
    deals = envs.get_attr("deal")
    assert envs.env_method("close", indices=0) == [None]
    with pytest.raises(ValueError, match="all games at once"):
        envs.env_method("reset", indices=0)
    assert envs.get_attr("closed") == [False] * 3
    assert envs.get_attr("deal", [2, 0]) == [deals[2], deals[0]]
    assert envs.get_attr("observation_space", 0)[0].shape == (520,)


def test_normalizing_into_integers_is_refused():
    with pytest.raises(ValueError, match=r"round what VecNormalize returns.*DtypeObservation"):
        rollout(VecNormalize(make_vec_env("golfgym/Golf-v0", 4)))
    with pytest.raises(ValueError, match="VecNormalize"):
        PPO("MlpPolicy", VecNormalize(DummyVecEnv([golfgym.GolfEnv]))).learn(1)


def in_workers(**settings):
    return closing(SubprocVecEnv([partial(golfgym.GolfEnv, **settings)] * 4, "fork"))


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_normalizing_the_integers_of_workers_is_refused():
    with in_workers() as envs:
        assert rollout(VecNormalize(envs, norm_obs=False)).any()
        with pytest.raises(ValueError, match="round what VecNormalize returns"):
            rollout(VecNormalize(envs))


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_the_rules_of_workers_count(tmp_path):
    with in_workers(rules="wrap") as envs:
        observations = envs.reset()
        assert type(envs.reset_infos[0]) is dict
        golfgym.torch.save(PPO("MlpPolicy", envs), tmp_path / "model")
    assert golfgym.torch.load(tmp_path / "model").rules == "wrap"
    golfgym.GolfEnv()
    with pytest.raises(ValueError, match="wrap and standard rules"):
        golfgym.Agent("heuristic")(observations)


def test_a_loaded_model_does_not_normalize_into_integers(tmp_path):
    PPO("MlpPolicy", golfgym.GolfEnv(), n_steps=64, n_epochs=1).save(tmp_path / "model")
    envs = VecNormalize(GolfVecEnv(1))
    with pytest.raises(ValueError, match="custom_objects"):
        PPO.load(tmp_path / "model", envs).learn(64)
    floats = {"observation_space": envs.observation_space}
    model = PPO.load(tmp_path / "model", envs, custom_objects=floats).learn(64)
    assert (model.rollout_buffer.observations % 1).any()


def test_other_uses_of_the_single_environment_are_not():
    assert rollout(VecNormalize(make_vec_env("golfgym/Golf-v0", 4), norm_obs=False)).any()
    floats = partial(gymnasium.wrappers.DtypeObservation, dtype=np.float32)
    envs = make_vec_env("golfgym/Golf-v0", 4, wrapper_class=floats)
    assert (rollout(VecNormalize(envs)) % 1).any()
    # A replay buffer holds observations as they were before VecNormalize.
    model = DQN("MlpPolicy", VecNormalize(make_vec_env("golfgym/Golf-v0")), buffer_size=10)
    assert model.learn(4).replay_buffer.observations.any()


def test_dict_observations():
    envs = GolfVecEnv(4, dict_observation=True)
    model = MaskablePPO("MultiInputPolicy", envs, n_steps=64, n_epochs=1).learn(256)
    seen = model.rollout_buffer.observations
    assert np.array_equal(seen["action_mask"], golfgym.action_masks(seen))


def test_the_vector_starts_from_sets_and_observations():
    envs = GolfVecEnv(3, deals="1-50@4x4r6", observation="compact")
    starts = envs.reset()
    envs.set_attr("deals", "7@5x5r9")
    for options in ({"observation": starts}, [{"observation": row} for row in starts]):
        envs.set_options(options)
        assert np.array_equal(envs.reset(), starts)
    envs.reset()
    assert envs.get_attr("deal") == ["7@5x5r9"] * 3
    envs.set_options({"observation": GolfVecEnv(3, rules="wrap").reset()})
    with pytest.raises(ValueError, match="follow wrap rules"):
        envs.reset()
