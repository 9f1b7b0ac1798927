"""Masks in observations, and from them."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import golfgym

ID = "golfgym/Golf-v0"


def test_gymnasium_accepts_dict_observations():
    check_env(gymnasium.make(ID, dict_observation=True).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_native_vector_gives_the_dicts_that_gymnasiums_does(mode):
    native = gymnasium.make_vec(ID, 3, dict_observation=True, autoreset_mode=mode)
    theirs = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, dict_observation=True)
    assert native.observation_space == theirs.observation_space
    got, want = native.reset(seed=[0, 1, 2]), theirs.reset(seed=[0, 1, 2])
    teacher = golfgym.Agent("greedy")
    for _ in range(100):
        assert got[0] in native.observation_space
        np.testing.assert_equal(got[0], want[0])
        np.testing.assert_equal(got[0]["action_mask"], got[-1]["action_mask"])
        np.testing.assert_equal(*(list(step[-1].get("final_obs", [])) for step in (got, want)))
        actions = teacher(got[0])
        got, want = native.step(actions), theirs.step(actions)


@pytest.mark.parametrize("rules", ["standard", "queens+no-starter", "wrap+must-play"])
@pytest.mark.parametrize("observation", ["compact", "one-hot"])
def test_a_mask_from_an_observation(rules, observation):
    envs = gymnasium.make_vec(ID, 16, rules=rules, observation=observation)
    observations, info = envs.reset(seed=0)
    for _ in range(60):
        assert np.array_equal(golfgym.action_masks(observations), info["action_mask"])
        stored = observations[0].astype(np.float32)
        assert np.array_equal(golfgym.action_masks(stored, rules=rules), info["action_mask"][0])
        observations, *_, info = envs.step(info["action_mask"].argmax(1))


def test_a_dict_without_observations_is_refused():
    with pytest.raises(ValueError, match=r"\['obs', 'mask'\]: want one with 'observation'"):
        golfgym.action_masks({"obs": np.zeros(49), "mask": np.zeros(8)})
