"""Train sb3-contrib's MaskablePPO on the native vector environment, then compare it.

The policy scores each action with one small network, from the position after the longest run that
the action starts. That makes it the same for any order of the columns, which a plain MLP on the
one-hot observation would spend its time learning.
"""

import argparse
import time
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import nn

import golfgym
from golfgym.sb3 import GolfVecEnv

FEATURES = 1 + 7 + 3 * 13
HIDDEN = 48


def describe(observations: NDArray[np.int8]) -> NDArray[np.float32]:
    """Return FEATURES numbers for each action, from one-hot observations."""
    after = golfgym.afterstates(observations)
    cards = after.observations[:, : 35 * 13].reshape(-1, 5, 7, 13)  # depth, column, rank
    removed = observations[:, : 35 * 13].sum(1)[after.source] - after.cards
    heights = np.sort(cards.sum((1, 3), np.int8))
    left, exposed = cards.sum((1, 2), np.int8), cards[:, 0].sum(1, np.int8)
    stock = after.observations[:, 36 * 13 :].reshape(-1, 13, 4) @ np.arange(1, 5)
    ends = np.column_stack([removed, heights - 3, left - 2, exposed, stock - 1]) / 2
    features = np.zeros((len(observations), 8, FEATURES), np.float32)
    rows, actions = np.nonzero(after.first)
    features[after.source[rows], actions] = ends[rows]  # Longer runs come later, and so stay.
    return features


class Described(VecEnvWrapper):
    def __init__(self, envs: GolfVecEnv) -> None:
        super().__init__(envs, Box(-20, 20, (8, FEATURES), np.float32))

    def reset(self) -> Any:
        return describe(self.venv.reset())

    def step_wait(self) -> Any:
        observations, *rest = self.venv.step_wait()
        return describe(observations), *rest


class Scorer(nn.Module):
    latent_dim_pi, latent_dim_vf = 8, HIDDEN

    def __init__(self) -> None:
        super().__init__()
        self.actor = nn.Sequential(nn.Linear(FEATURES, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))
        self.critic = nn.Sequential(nn.Linear(FEATURES + 1, HIDDEN), nn.ReLU())

    def forward_actor(self, x: torch.Tensor) -> Any:
        return self.actor(x.view(-1, 8, FEATURES)).squeeze(2)

    def forward_critic(self, x: torch.Tensor) -> Any:
        x = x.view(-1, 8, FEATURES)
        legal = x.any(2)
        longest = x[torch.arange(len(x)), (x[:, :, 0] + legal).argmax(1)]
        return self.critic(torch.cat([longest, legal.sum(1, keepdim=True) / 2], 1))

    def forward(self, x: torch.Tensor) -> Any:
        return self.forward_actor(x), self.forward_critic(x)


class Policy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Scorer()

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # The scores are the logits.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--deals", default="1-10000")
    args = parser.parse_args()
    torch.set_num_threads(1)
    end = time.monotonic() + args.seconds

    model = MaskablePPO(
        Policy,
        Described(GolfVecEnv(512)),
        learning_rate=lambda _: 4e-3 * max(end - time.monotonic(), 0) / args.seconds,
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        gamma=1.0,
        gae_lambda=0.7,
        ent_coef=0.01,
        policy_kwargs={"ortho_init": False},
        seed=0,
    )
    while time.monotonic() < end:
        model.learn(512 * 32, reset_num_timesteps=False)
    print(f"trained for {model.num_timesteps:,} steps")

    def ppo(observations: NDArray[np.int8], masks: NDArray[np.int8]) -> Any:
        return model.predict(describe(observations), action_masks=masks, deterministic=True)[0]

    print(golfgym.compare(ppo, "greedy", "longest-run", "heuristic", "neural", deals=args.deals))


if __name__ == "__main__":
    main()
