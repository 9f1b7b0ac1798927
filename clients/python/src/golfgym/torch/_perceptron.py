"""Finds the dense layers of a Sequential, or of a Stable-Baselines3 policy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .._arrays import ACTIONS, SIZES

_INPUTS = SIZES["one-hot"]
_ACTIVATIONS = {nn.ReLU: "relu", nn.Tanh: "tanh"}

# Classes go by name, since Stable-Baselines3 need not be installed, and a subclass could compute
# anything. Each has the parts that lead from the observation to the scores.
_ACTOR = ("pi_features_extractor", "mlp_extractor", "action_net")
_PARTS = {
    "stable_baselines3.common.policies.ActorCriticPolicy": _ACTOR,
    "sb3_contrib.common.maskable.policies.MaskableActorCriticPolicy": _ACTOR,
    "stable_baselines3.common.torch_layers.FlattenExtractor": ("flatten",),
    "stable_baselines3.common.torch_layers.MlpExtractor": ("policy_net",),
    "stable_baselines3.dqn.policies.DQNPolicy": ("q_net",),
    "stable_baselines3.dqn.policies.QNetwork": ("features_extractor", "q_net"),
}


def refusal(what: str) -> ValueError:
    return ValueError(
        f"a model file cannot store {what}: use Linear, ReLU and Tanh in a Sequential, or teach "
        'a golfgym network with golfgym train imitate --teacher "exec:python your_agent.py"'
    )


def refuse_pre_hooks(module: Any, name: str) -> None:
    """Refuse a module whose weights or inputs are worked out anew before each call."""
    if getattr(module, "_forward_pre_hooks", None):
        raise ValueError(
            f"a model file cannot store the forward pre-hook of {name}: remove it first, as "
            "prune.remove, remove_weight_norm and remove_spectral_norm do"
        )


def _leaves(module: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Yield the layers in the order of evaluation, each with the words that name it."""
    kind = type(module)
    # named_children would skip an activation that is used twice.
    full_name = f"{kind.__module__}.{kind.__name__}"
    parts = module._modules if kind is nn.Sequential else _PARTS.get(full_name)
    name = f"{kind.__name__} (layer {'.'.join(path)})" if path else kind.__name__
    refuse_pre_hooks(module, name)
    if parts is None:
        yield name, module
    for part in parts or ():
        yield from _leaves(getattr(module, part), (*path, part))


def perceptron(module: Any) -> tuple[list[dict[str, Any]], list[Tensor]]:
    """Return each dense layer's width and activation, and the parameters in a model's order."""
    normalizer = None
    if hasattr(module, "get_vec_normalize_env"):
        normalizer, module = module.get_vec_normalize_env(), module.policy
    layers: list[dict[str, Any]] = []
    parameters: list[Tensor] = []
    width = _INPUTS
    for name, layer in _leaves(module):
        if type(layer) is nn.Linear:
            weight = layer.weight.detach().cpu().double().T
            if len(weight) != width:
                giver = "the layer before it gives" if layers else "the one-hot observation has"
                raise ValueError(f"{name} takes {len(weight)} inputs, and {giver} {width}")
            if not (width := weight.shape[1]):
                raise ValueError(f"{name} has no outputs")
            bias = weight.new_zeros(width) if layer.bias is None else layer.bias.detach().cpu()
            parameters += [weight, bias.double()]
            layers.append({"width": width, "activation": ""})
        elif type(layer) in _ACTIVATIONS:
            if not layers or layers[-1]["activation"]:
                raise refusal(f"{name}, which follows no Linear")
            layers[-1]["activation"] = _ACTIVATIONS[type(layer)]
        elif type(layer) not in (nn.Flatten, nn.Identity):
            raise refusal(name)
    if width != ACTIONS:
        raise ValueError(f"the module gives {width} outputs, and a policy scores {ACTIONS} actions")
    if normalizer is not None:
        # An input is 0 or 1, so its scaling is linear even where it is clipped.
        both = np.repeat([[0.0], [1.0]], _INPUTS, axis=1)
        off, on = torch.from_numpy(normalizer.normalize_obs(both)).double()
        weight, bias = parameters[:2]
        parameters[:2] = (on - off)[:, None] * weight, bias + off @ weight
    return layers, parameters
