import copy
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn
from torch.nn.utils import prune

import golfgym
from golfgym.sb3 import GolfVecEnv
from golfgym.torch import load, save

ROOT = Path(__file__).parents[4]
STORED = ROOT / "models/testdata"
CHECKPOINT = ROOT / "train/testdata/v1-run/checkpoint.safetensors"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.safetensors"


@pytest.fixture
def agrees_with_go(command, tmp_path):
    """Hold a function of compact observations to the scores that the Go core gives a policy."""

    def check(scores_of, *flags):
        command("export", "--out", tmp_path / "out.onnx", "--vectors", 200, *flags)
        vectors = json.loads((tmp_path / "out.onnx.json").read_text())["vectors"]
        want = np.array([vector["scores"] for vector in vectors])
        with torch.no_grad():
            got = scores_of(np.array([vector["observation"] for vector in vectors])).numpy()
        legal = want > -1e8
        np.testing.assert_allclose(got[legal], want[legal], rtol=0, atol=1e-4)

    return check


def one_hot(compact):
    return torch.from_numpy(golfgym.convert(compact, "one-hot")).float()


@pytest.mark.parametrize("rules", ["standard", "queens", "wrap"])
def test_a_shipped_policy(rules, agrees_with_go):
    agrees_with_go(load("policy", rules), "--rules", rules)


@pytest.mark.parametrize("source", [*sorted(STORED.glob("*-policy-*")), CHECKPOINT], ids=str)
def test_a_stored_policy(source, agrees_with_go):
    agrees_with_go(load(source), "--model", source)


@pytest.mark.parametrize("source", ["value", *sorted(STORED.glob("*-value-*"))], ids=str)
@pytest.mark.parametrize("objective", ["cards", "win"])
def test_a_value_model_rates_a_draw_as_the_agent_does(source, objective, positions, path):
    save(load(source), path, "standard", objective=objective)
    observations = np.concatenate([positions(moves)[0] for moves in (0, 12, 24)])
    observations = observations[golfgym.action_masks(observations)[:, 7] == 1]
    want = golfgym.Agent(f"neural:model={path}").values(observations)[:, 7]
    observations[:, 35] = 0
    np.testing.assert_allclose(load(path)(observations).detach(), want, rtol=0, atol=1e-4)


def test_heads_follow_the_slots(positions):
    observations, _ = positions(12)
    value = load("value")
    assert np.array_equal(value.heads(observations)["stay"] != 0, observations[:, :35] != 0)
    observations[:, 36:] = 0
    assert np.array_equal(value(observations).detach(), (observations[:, :35] != 0).sum(1))


@pytest.mark.parametrize(("source", "shape"), [("policy", (8,)), ("value", ())])
def test_devices_types_and_shapes(source, shape, positions):
    observations = torch.from_numpy(positions(5)[0][:6])
    module = load(source)
    want = module(observations)
    torch.testing.assert_close(module(one_hot(observations)), want)
    torch.testing.assert_close(module({"observation": observations, "action_mask": None}), want)
    torch.testing.assert_close(module(observations.view(2, 3, 49)), want.view(2, 3, *shape))
    torch.testing.assert_close(pickle.loads(pickle.dumps(module))(observations), want)
    assert module(observations[0]).shape == shape
    assert module(observations[:0]).shape == (0, *shape)
    precise = copy.deepcopy(module).double()(observations)
    torch.testing.assert_close(precise, want.double(), rtol=0, atol=1e-4)
    for given in (observations, one_hot(observations).to("meta")):
        elsewhere = module.to("meta")(given)
        assert (elsewhere.device.type, elsewhere.shape) == ("meta", want.shape)


def test_fine_tuning(positions, path, agrees_with_go):
    observations, _ = positions(5)
    module = load("policy", "wrap")
    before = copy.deepcopy(module)
    sum(head.mean() for head in module.heads(observations).values()).backward()
    assert all(parameter.grad.isfinite().all() for parameter in module.parameters())
    torch.optim.SGD(module.parameters(), 1e-3).step()
    assert module(observations).mean() < before(observations).mean()
    save(module, path)
    assert load(path).rules == "wrap"
    agrees_with_go(module, "--model", path)


def test_an_untouched_model_keeps_its_bytes(path):
    save(load(STORED / "v2-policy-odd.safetensors").double(), path)
    assert path.read_bytes() == (STORED / "v2-policy-odd.safetensors").read_bytes()


def sequentials():
    relu = nn.ReLU()
    yield nn.Sequential(nn.Linear(520, 8))
    yield nn.Sequential(nn.Linear(520, 9), relu, nn.Linear(9, 5, bias=False), relu, nn.Linear(5, 8))
    yield nn.Sequential(nn.Sequential(nn.Linear(520, 3), nn.Linear(3, 8)), nn.Tanh())


@pytest.mark.parametrize("module", list(sequentials()))
def test_a_sequential(module, path, agrees_with_go):
    save(module, path, rules="queens")
    agrees_with_go(lambda compact: module(one_hot(compact)), "--model", path, "--rules", "queens")
    agrees_with_go(load(path), "--model", path)


def test_a_saved_module_plays_and_trains(path, command, tmp_path):
    golfgym.GolfEnv(rules="wrap")
    module = nn.Sequential(nn.Linear(520, 16), nn.Tanh(), nn.Linear(16, 8))
    save(module, path)

    def policy(observations, masks):
        scores = module(torch.from_numpy(observations).float()).detach()
        return np.where(masks, scores, -np.inf).argmax(1)

    result = golfgym.compare(policy, f"go=neural:model={path}", deals="1-50", rules="wrap")
    assert result.agent("go")["mean"] == result.agent("policy")["mean"]
    flags = ["--rules", "wrap", "--steps", 1000, "--evals", 1, "--eval-deals", 5, "--workers", 1]
    command("train", "ppo", "--init", path, "--out", tmp_path / "run", *flags)
    assert load(tmp_path / "run").kind == "policy"
    folder, file = (f"neural:model={tmp_path / name}" for name in ("run", "run/model.safetensors"))
    first, second = golfgym.compare(folder, file, deals="1-20", rules="wrap")["agents"]
    assert first["mean"] == second["mean"]


@pytest.mark.parametrize("algorithm", [PPO, A2C, MaskablePPO, DQN])
def test_a_stable_baselines_policy(algorithm, path, positions):
    settings = {"buffer_size": 10} if algorithm is DQN else {}
    model = algorithm("MlpPolicy", GolfVecEnv(1), seed=0, **settings)
    observations = one_hot(positions(5)[0])
    save(model.policy, path)
    got = load(path)(observations)
    if algorithm is DQN:
        torch.testing.assert_close(got, model.q_net(observations))
    else:
        want = model.policy.get_distribution(observations).distribution.logits
        torch.testing.assert_close(got.log_softmax(1), want)


def test_normalization_is_stored_with_an_algorithm(path, positions):
    envs = VecNormalize(GolfVecEnv(4), clip_obs=2)
    model = MaskablePPO("MlpPolicy", envs, n_steps=16, n_epochs=1, seed=0).learn(64)
    observations = one_hot(positions(5)[0])
    save(model, path)
    want = model.policy.get_distribution(torch.tensor(envs.normalize_obs(observations.numpy())))
    torch.testing.assert_close(load(path)(observations).log_softmax(1), want.distribution.logits)


class Doubled(nn.Linear):
    def forward(self, x):
        return 2 * super().forward(x)


def altered(change):
    module = load(STORED / "v1-policy-mlp.safetensors")
    change(module.layers)
    return module


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        (nn.Sequential(nn.Linear(520, 8), nn.GELU()), r"GELU \(layer 1\).*train imitate.*exec:"),
        (nn.Sequential(Doubled(520, 8)), "cannot store Doubled"),
        (nn.LSTM(520, 8), "cannot store LSTM"),
        (nn.Sequential(nn.Tanh(), nn.Linear(520, 8)), "Tanh .* follows no Linear"),
        (nn.Sequential(nn.Linear(49, 8)), "takes 49 inputs, and the one-hot observation has 520"),
        (nn.Sequential(nn.Linear(520, 4), nn.Linear(5, 8)), "takes 5 inputs.* gives 4"),
        (nn.Sequential(nn.Linear(520, 7)), "gives 7 outputs"),
        (nn.Sequential(nn.Linear(520, 2000), nn.Linear(2000, 8)), "width is 1 to 1024"),
        (nn.Sequential(prune.identity(nn.Linear(520, 8), "weight")), r"hook of Linear \(layer 0"),
        (altered(lambda layers: prune.identity(layers[0], "embedding")), "hook of layer actor0"),
        (altered(lambda layers: layers[0].embedding.data.fill_(np.nan)), "not a finite number"),
        (altered(lambda layers: layers.__setitem__(0, nn.GELU())), "GELU in place of layer actor0"),
    ],
)
def test_what_cannot_be_stored_changes_nothing(module, cause, path):
    path.write_text("earlier")
    with pytest.raises(ValueError, match=cause) as refusal:
        save(module, path)
    assert "\n" not in str(refusal.value)
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


def test_only_a_model_is_replaced(path):
    module = load("policy")
    path.touch()  # as a temporary file is
    save(module, path)
    save(module, path, objective="win")
    assert load(path).objective == "win"
    path.write_text("another program's weights")
    with pytest.raises(ValueError, match=r"will not overwrite .* not a golfgym model"):
        save(module, path)
    assert path.read_text() == "another program's weights"


def test_bad_files_and_observations(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        load(tmp_path)
    with pytest.raises(ValueError, match="trained for standard, not wrap"):
        load(CHECKPOINT, rules="wrap")
    module = load("policy")
    with pytest.raises(ValueError, match="a run's checkpoint"):
        save(module, shutil.copy(CHECKPOINT, tmp_path))
    with pytest.raises(ValueError, match="last axis of 49"):
        module(torch.zeros(2, 50))
    for number in (0.5, -1, 5):
        with pytest.raises(ValueError, match="no environment returns"):
            module(torch.full((2, 49), number))
