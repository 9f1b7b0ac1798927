"""Observations are read under their own rules, or refused."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import golfgym

ID = "golfgym/Golf-v0"

READERS = {
    "act": lambda seen, **rules: golfgym.Agent("heuristic", **rules)(seen),
    "values": lambda seen, **rules: np.nan_to_num(golfgym.Agent("neural", **rules).values(seen)),
    "exact": lambda seen, **rules: np.nan_to_num(golfgym.exact_values(seen, **rules)),
    "successors": lambda seen, **rules: golfgym.successors(seen, [7] * len(seen), **rules),
    "afterstates": golfgym.afterstates,
}

LOSSES = {
    "floats": lambda seen: seen.astype(np.float32),
    "list": np.ndarray.tolist,
    "pickle": lambda seen: pickle.loads(pickle.dumps(seen)),
    "joined": lambda seen: np.concatenate([seen, seen]),
}


def late(rules, mode=None):
    """Return observations of 64 games with two cards in the stock."""
    envs = gymnasium.make_vec(ID, 64, mode, rules=rules)
    envs.reset(seed=0)
    return [envs.step(np.full(64, 7)) for _ in range(14)][-1][0]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("rules", ["Relaxed", "queens"])
def test_observations_bring_their_rules(reader, rules):
    read, seen, standard = READERS[reader], late(rules), late("standard")
    want = read(seen, rules=rules)
    assert not data_equivalence(want, read(standard))
    for same in (seen, copy.deepcopy(seen), seen[np.arange(64)], golfgym.convert(seen, "compact")):
        assert data_equivalence(read(golfgym.convert(same, "one-hot")), want, exact=True)
    assert data_equivalence(read(standard), read(seen, rules="standard"), exact=True)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("loss", LOSSES)
def test_arrays_that_lost_their_rules_are_never_misread(reader, loss):
    read, plain = READERS[reader], LOSSES[loss](late("standard")[:4])
    assert data_equivalence(read(plain), read(plain, rules="standard"), exact=True)
    with pytest.raises(ValueError, match=r"standard and wrap rules.*rules="):
        read(LOSSES[loss](late("wrap")))


def test_gymnasiums_vectors_and_mixed_batches_are_never_misread():
    mixed = gymnasium.vector.SyncVectorEnv([golfgym.GolfEnv, lambda: golfgym.GolfEnv(rules="wrap")])
    rows = [late("standard")[0], late("wrap")[0]]
    for seen in (late("wrap", "sync"), mixed.reset()[0], rows, np.stack(rows)):
        with pytest.raises(ValueError, match="which rules"):
            golfgym.afterstates(seen)


def test_stored_observations_need_their_rules():
    with pytest.raises(ValueError, match="made no environment"):
        golfgym.exact_values(np.zeros(49, np.int8))


def test_an_environment_does_not_change_an_observations_rules_unasked():
    seen, envs = late("wrap"), gymnasium.make_vec(ID, 64)
    with pytest.raises(ValueError, match="follow wrap rules, and the environment standard rules"):
        envs.reset(options={"observation": seen})
    for env, given in ((envs, seen.tolist()), (gymnasium.make_vec(ID, 64, rules="Relaxed"), seen)):
        assert np.array_equal(env.reset(options={"observation": given})[0], seen)


def test_search_hands_the_rules_on():
    after = golfgym.afterstates(late("wrap")).observations
    ahead = golfgym.successors(after, [7] * len(after))
    drawn = ahead.observations[ahead.probabilities > 0]
    assert data_equivalence(golfgym.afterstates(drawn), golfgym.afterstates(drawn, rules="wrap"))


def test_one_agent_follows_each_comparisons_rules():
    agent = golfgym.Agent("heuristic")
    for rules in ("wrap", "standard", "queens+must-play"):
        entries = {"policy": lambda seen, masks: agent(seen), "object": agent, "name": "heuristic"}
        result = golfgym.compare(entries, rules=rules, deals="1-50")
        assert len({score["mean"] for score in result["agents"]}) == 1
