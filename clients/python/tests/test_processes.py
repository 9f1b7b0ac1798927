import ctypes
import multiprocessing
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest import mock

import gymnasium
import numpy as np
import pytest

import golfgym

ID = "golfgym:golfgym/Golf-v0"
METHODS = multiprocessing.get_all_start_methods()


@pytest.mark.parametrize("method", METHODS)
def test_async_vector_env(method):
    here = gymnasium.make_vec(ID, 2, "sync", render_mode="ansi")
    there = gymnasium.make_vec(ID, 2, "async", {"context": method}, render_mode="ansi")
    for envs in (here, there):
        _, info = envs.reset(seed=0, options={"deal": "pysol:3"})
    for _ in range(100):
        actions = info["action_mask"].argmax(1)
        observations, *_, info = here.step(actions)
        assert np.array_equal(there.step(actions)[0], observations)
    assert there.render() == here.render()
    there.close()


def work(env, agent):
    """Use an inherited environment and agent, and Go's threads and its collector."""
    observation = env.step(7)[0]
    result = golfgym.compare("longest-run", deals="1-3000", workers=2)
    return agent(np.tile(observation, (64, 1))).tolist(), result.agent("longest-run")["mean"]


def work_and_fork(env, agent, generations, results):
    if generations > 1:
        golfgym.agent_names()
        child = multiprocessing.get_context("fork").Process(
            target=work_and_fork, args=(env, agent, generations - 1, results)
        )
        child.start()
        child.join()
    results.put(work(env, agent))


@pytest.mark.skipif("fork" not in METHODS, reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_everything_works_in_forks_of_a_busy_process():
    context = multiprocessing.get_context("fork")
    env, agent, results = golfgym.GolfEnv(), golfgym.Agent("random"), context.Queue()
    env.reset(seed=0)
    stop = threading.Event()

    def keep_go_busy():
        while not stop.is_set():
            golfgym.compare("greedy", deals="1-1000", workers=2)

    busy = threading.Thread(target=keep_go_busy)
    busy.start()
    children = [
        context.Process(target=work_and_fork, args=(env, agent, 2, results)) for _ in range(4)
    ]
    for child in children:
        child.start()
    stop.set()
    busy.join()
    try:
        assert [results.get(timeout=60) for _ in range(8)] == [work(env, agent)] * 8
    finally:
        for child in children:
            child.kill()


def first_calls_in_threads(agent, observation):
    """Return how often the library was loaded, and what four threads got from it."""
    load, together = ctypes.CDLL, threading.Barrier(4)

    def load_slowly(path):
        time.sleep(0.05)
        return load(path)

    def act(_):
        together.wait()
        return int(agent(observation))

    with mock.patch("ctypes.CDLL", side_effect=load_slowly) as loads, ThreadPoolExecutor(4) as pool:
        actions = list(pool.map(act, range(4)))
    return loads.call_count, actions


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_threads_of_a_child_share_one_runtime(method):
    agent, (observation, _) = golfgym.Agent("greedy", rules="standard"), golfgym.GolfEnv().reset()
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as child:
        got = child.submit(first_calls_in_threads, agent, observation).result(timeout=60)
    assert got == (1, [agent(observation)] * 4)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no interval timer")
@pytest.mark.parametrize(
    "long_call",
    [
        lambda: golfgym.compare("greedy", deals="1-100000000000", workers=1),
        lambda: golfgym.Agent("rollout:n=100000000")(golfgym.GolfVectorEnv(16).reset(seed=0)[0]),
    ],
)
def test_a_signal_interrupts_a_long_call(long_call):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        long_call()
    signal.signal(signal.SIGALRM, before)
    assert time.monotonic() - began < 60


@pytest.mark.parametrize("spec", ["rollout:n=10", "rollout:n=100000"])
def test_a_few_observations_get_the_values_that_they_get_among_many(spec):
    observations, _ = golfgym.GolfVectorEnv(17).reset(seed=0)
    few = golfgym.Agent(spec).values(observations[:16])
    np.testing.assert_array_equal(few, golfgym.Agent(spec).values(observations)[:16])
