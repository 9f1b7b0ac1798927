"""Runs the dense form of a network, which the Go core works out from a model's description."""

import base64
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .._arrays import ACTIONS, RANKS, SIZES, without_mask
from ._perceptron import refusal, refuse_pre_hooks

_ACTIVATIONS = {"relu": torch.relu, "tanh": torch.tanh}


class _Positions(NamedTuple):
    slots: Tensor  # the compact observation, the stock's size and a zero
    own_rank: Tensor  # batch, card, rank: one-hot, and zeros for a removed card
    present: Tensor  # batch, card, 1


class _Source(nn.Module):
    """An earlier layer, seen through a relation."""

    def __init__(self, source: dict[str, Any]) -> None:
        super().__init__()
        self.layer, self.via = source["Layer"], source["Via"]
        matrix = source["Matrix"] and torch.tensor(source["Matrix"], dtype=torch.float32)
        self.register_buffer("matrix", matrix, persistent=False)

    def forward(self, outputs: list[Tensor], positions: _Positions) -> Tensor:
        rows = outputs[self.layer]
        match self.via:
            case "same":
                return rows
            case "own_rank":
                return positions.own_rank @ rows
            case "of_rank":
                return positions.own_rank.mT @ rows
        return self.matrix @ rows


class _Layer(nn.Module):
    """A layer, whose output is batch, node, width. Its parameters are laid out as in the file."""

    def __init__(self, layer: dict[str, Any]) -> None:
        super().__init__()
        self.name, self.nodes, self.activation = layer["Name"], layer["Nodes"], layer["Activation"]
        self.inputs = nn.ModuleList(map(_Source, layer["In"]))
        self.added = nn.ModuleList(map(_Source, layer["Add"]))
        self.shapes = {}
        for param in layer["Params"]:
            values = torch.tensor(param["Values"], dtype=torch.float32).view(-1, layer["Width"])
            self.register_parameter(param["Name"], nn.Parameter(values))
            self.shapes[param["Name"]] = values.shape
        if dense := layer["Lookups"]:
            for key in ("A", "B", "Strides", "Starts"):
                lookups = torch.tensor(dense[key]).view(-1, dense["PerNode"])
                self.register_buffer(key.lower(), lookups, persistent=False)
            self.register_buffer("rows", torch.tensor(dense["Rows"]), persistent=False)

    def extra_repr(self) -> str:
        return f"{self.name!r}, nodes={self.nodes!r}, activation={self.activation!r}"

    def forward(self, outputs: list[Tensor], positions: _Positions) -> Tensor:
        terms = [source(outputs, positions) for source in self.added]
        if self.inputs:
            joined = torch.cat([source(outputs, positions) for source in self.inputs], -1)
            terms.append(joined @ self.weight + self.bias)
        if "embedding" in self.shapes:
            terms.append(self._features(positions.slots))
        out = sum(terms[1:], terms[0])
        if self.activation:
            out = _ACTIVATIONS[self.activation](out)
        return out * positions.present if self.nodes == "cards" else out

    def _features(self, slots: Tensor) -> Tensor:
        rows = self.rows[self.starts + slots[:, self.a] + self.strides * slots[:, self.b]]
        padded = functional.pad(self.embedding, (0, 0, 0, 1))
        sums = functional.embedding_bag(rows.flatten(0, 1), padded, mode="sum")
        return sums.unflatten(0, rows.shape[:2])


class Network(nn.Module):
    """A golfgym model, as `load` returns it.

    It takes a tensor or an array of observations, compact or one-hot, with any leading axes, or a
    dict observation.

    Attributes:
        kind: "policy" or "value".
        rules: what it was trained for, as is `objective`.
        layers: a module for each layer of the description, with its `name`.
    """

    def __init__(self, model: dict[str, Any]) -> None:
        super().__init__()
        self.kind, self.rules, self.objective = model["Kind"], model["Rules"], model["Objective"]
        self.layers = nn.ModuleList(map(_Layer, model["Layers"]))
        self._names = [layer.name for layer in self.layers]
        self._file = base64.b64decode(model["File"])
        highs = self._highs = list(base64.b64decode(model["High"]))
        for name, values in {
            "cards": model["Cards"],
            "ranks": list(range(1, RANKS + 1)),
            "hot_slots": [slot for slot, high in enumerate(highs) for _ in range(high)],
            "hot_values": [value + 1 for high in highs for value in range(high)],
        }.items():
            self.register_buffer(name, torch.tensor(values), persistent=False)

    def forward(self, observations: Any) -> Tensor:
        """Return a policy's 8 scores, unmasked, or a value model's rating of each afterstate.

        The rating is the expected cards left, or the chance to win if that is the `objective`.
        """
        compact = self._compact(observations)
        heads = self._heads(compact)
        if self.kind == "policy":
            return heads["scores"]
        present = compact[..., : len(self.cards)] > 0
        cards, stock = present.sum(-1), compact[..., -RANKS:].sum(-1)
        if self.objective == "win":
            estimate, final = heads["outcome"].sigmoid(), cards == 0
        else:
            estimate, final = (heads["stay"].sigmoid() * present).sum(-1), cards
        return torch.where((cards > 0) & (stock > 0), estimate, final.to(estimate.dtype))

    def heads(self, observations: Any) -> dict[str, Tensor]:
        """Return each raw output that the network has: `scores`, `outcome` and `stay`.

        `stay` has a number for each of the first 35 compact slots, and 0 where there is no card.
        """
        return self._heads(self._compact(observations))

    def _compact(self, observations: Any) -> Tensor:
        given = torch.as_tensor(without_mask(observations))
        if given.shape[-1:] not in [(size,) for size in SIZES.values()]:
            raise ValueError(
                f"observations of shape {tuple(given.shape)}: want a last axis of "
                f"{SIZES['compact']} (compact) or {SIZES['one-hot']} (one-hot)"
            )
        whole, one_hot = given.long(), given.shape[-1] == SIZES["one-hot"]
        # Reading a tensor's numbers would stall any other device, and split a compiled graph.
        if given.is_cpu and not torch.compiler.is_compiling():
            highs = 1 if one_hot else whole.new_tensor(self._highs)
            if ((whole != given) | (whole < 0) | (whole > highs)).any():
                raise ValueError("these observations hold numbers that no environment returns")
        whole = whole.to(self.cards.device)
        if not one_hot:
            return whole
        compact = whole.new_zeros((*whole.shape[:-1], SIZES["compact"]))
        return compact.index_add(-1, self.hot_slots, whole * self.hot_values)

    def _heads(self, compact: Tensor) -> dict[str, Tensor]:
        shape, rows = compact.shape[:-1], compact.reshape(-1, SIZES["compact"])
        stock = rows[:, -RANKS:].sum(1, keepdim=True)
        own_rank = (rows[:, self.cards, None] == self.ranks).to(next(self.parameters()).dtype)
        slots = torch.cat([rows, stock, torch.zeros_like(stock)], 1)
        positions = _Positions(slots, own_rank, own_rank.sum(2, keepdim=True))
        outputs: list[Tensor] = []
        heads = {}
        for name, layer in zip(self._names, self.layers, strict=True):
            outputs.append(out := layer(outputs, positions))
            match name:
                case "scores":
                    heads[name] = out.reshape(*shape, ACTIONS)
                case "outcome":
                    heads[name] = out.reshape(shape)
                case "stay":
                    heads[name] = out[:, self.cards.argsort()].reshape(*shape, len(self.cards))
        return heads

    def stored(self) -> tuple[bytes, list[Tensor]]:
        """Return the file that the module was loaded from, and its parameters in that order."""
        if len(self.layers) != len(self._names):
            raise refusal("a loaded module with layers added or removed")
        refuse_pre_hooks(self, "the module")
        parameters = []
        for name, layer in zip(self._names, self.layers, strict=True):
            if not isinstance(layer, _Layer) or layer.name != name:
                raise refusal(f"{type(layer).__name__} in place of layer {name}")
            refuse_pre_hooks(layer, f"layer {name}")
            for key, shape in layer.shapes.items():
                parameters.append(getattr(layer, key))
                if parameters[-1].shape != shape:
                    raise refusal(f"{name}.{key} in another shape than {tuple(shape)}")
        return self._file, parameters
