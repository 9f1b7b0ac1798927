"""The state and the buffers behind both environments."""

import base64
import ctypes
import os
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box

from ._arrays import ACTIONS, as_observations
from ._library import Array, call, lend, library, new_id, read
from ._rules import dtype_for

RENDER_MODES = ["ansi", "rgb_array"]

type Deals = str | int | os.PathLike[str]

_CACHE_LINE = 64
_OBSERVATIONS = 2  # the place of that array in the frame


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"unknown render_mode {mode!r}: choose {', '.join(RENDER_MODES)}")
    return mode


def _narrow(seed: int | None) -> int | None:
    """Hash a seed that is too wide for Go's 64 bits, as those that Gymnasium picks are."""
    if isinstance(seed, int) and seed >= 2**64:
        return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return seed


def _drop_dealer(dll: ctypes.CDLL, key: int) -> None:
    if library.is_loaded(dll):
        call("drop_dealer", id=key)


class Games:
    """A Go vector environment that lives in NumPy arrays, and so survives a fork.

    Only the dealer of a set or a short deck lives in Go. A forked child makes it again.
    """

    def __init__(self, count: int, config: dict[str, Any], reshuffles: bool = True) -> None:
        description = call("describe", count=count, **config)
        self.count = count
        self.config: dict[str, Any] = description["config"]
        self.high = np.frombuffer(base64.b64decode(description["high"]), np.int8)
        self.started = False
        self.deals: str = self.config["deals"]
        self.reshuffles = reshuffles
        self._id = new_id()
        self._saved_dealer = b""
        self._dealers_dll: ctypes.CDLL | None = None

        state_size = count * description["state_size"]
        spare = np.zeros(state_size + _CACHE_LINE, np.uint8)
        state = spare[-spare.ctypes.data % _CACHE_LINE :][:state_size]
        finals = count if self.config["autoreset"] == "same-step" else 0
        dtype = dtype_for(self.config["rules"])
        self.actions = np.zeros(count, np.int64)
        self.observations = np.zeros((count, len(self.high)), dtype)
        self.masks = np.zeros((count, ACTIONS), np.int8)
        self.rewards = np.zeros(count, np.float32)
        self.terminated = np.zeros(count, np.bool_)
        self.truncated = np.zeros(count, np.bool_)
        self.illegal = np.zeros(count, np.bool_)
        self.cards = np.zeros(count, np.int8)
        self.final_observations = np.zeros((finals, len(self.high)), dtype)
        self.final_masks = np.zeros((finals, ACTIONS), np.int8)
        # The order is that of Go's bridge.Frame.
        self._arrays: list[Array] = [
            *(state, self.actions, self.observations, self.masks),
            *(self.rewards, self.terminated, self.truncated, self.illegal),
            *(self.cards, self.final_observations, self.final_masks, np.zeros(3 * count, np.uint8)),
        ]
        self._frame = lend(self._arrays)
        self._address = ctypes.c_void_p(ctypes.addressof(self._frame))
        call("create", *self._arrays, **self.config)

    def __reduce__(self) -> tuple[Any, ...]:
        return Games, (self.count, self.config, self.reshuffles), (self.snapshot(), self.started)

    def __setstate__(self, state: tuple[bytes, bool]) -> None:
        self.restore(state[0])
        self.started = state[1]

    def deal_from(self, deals: Deals) -> None:
        spec = os.fspath(deals) if isinstance(deals, os.PathLike) else str(deals)
        if spec != self.deals or self._saved_dealer:
            self._keep(self._call("set_dealer", set=spec, reshuffle=self.reshuffles))

    def _keep(self, dealer: dict[str, Any]) -> None:
        self.deals = dealer["deals"]
        self.reshuffles = dealer.get("reshuffle", self.reshuffles)
        self._saved_dealer = base64.b64decode(dealer.get("saved", ""))
        if self._saved_dealer and self._dealers_dll is not library.dll:
            self._dealers_dll = library.dll
            weakref.finalize(self, _drop_dealer, library.dll, self._id).atexit = False

    def _follow_fork(self) -> None:
        if self._saved_dealer and not library.is_loaded(self._dealers_dll):
            saved = np.frombuffer(self._saved_dealer, np.uint8)
            self._keep(call("set_dealer", *self._arrays, saved, id=self._id))

    def _call(self, operation: str, *arrays: Array, **arguments: Any) -> Any:
        self._follow_fork()
        return call(operation, *self._arrays, *arrays, id=self._id, **arguments)

    def observation_space(self) -> Box:
        # Its dtype names no rules: Gymnasium's vectors use it for games of different ones.
        return Box(np.zeros_like(self.high), self.high.copy(), dtype=np.int8)

    def take_observations(self) -> Array:
        """Give away the observations, which is quicker than a copy, and lend Go a new array."""
        taken, fresh = self.observations, np.empty(self.observations.shape, self.observations.dtype)
        self.observations = self._arrays[_OBSERVATIONS] = fresh
        self._frame[2 * _OBSERVATIONS] = ctypes.addressof(ctypes.c_char.from_buffer(fresh.data))
        return taken

    def step(self) -> None:
        if not self.started:
            raise ResetNeeded("call reset before step")
        if self._saved_dealer:
            self._follow_fork()
        if failure := library.step(self._address):
            read(failure)

    def reset(
        self,
        seed: int | None,
        options: dict[str, Any] | None,
        seeds: Sequence[int | None] | None = None,
        chosen: Array | None = None,
    ) -> None:
        if seed is None and not options and seeds is None and chosen is None:
            self._follow_fork()
            if failure := library.reset(self._address):
                read(failure)
            return
        rest = dict(options or {})
        deal, observation = rest.pop("deal", None), rest.pop("observation", None)
        rest.pop("minari_autoseed", None)  # Minari's DataCollector passes its own option on.
        if rest:
            unknown = next(iter(rest))
            raise ValueError(f"unknown reset option {unknown!r}: choose 'deal' or 'observation'")
        rows, kind = np.empty(0, np.int8), None
        if observation is not None:
            rows, kind, *_ = as_observations(observation).for_environment(self.config["rules"])
            if deal is not None:
                raise ValueError("give the reset option 'deal' or 'observation', not both")
            if len(rows) not in (1, self.count):
                raise ValueError(f"{len(rows)} observations: give one, or one for each environment")
        self._call(
            "start",
            rows,
            np.ones(self.count, np.bool_) if chosen is None else np.ascontiguousarray(chosen),
            seed=_narrow(seed),
            seeds=seeds and [_narrow(each) for each in seeds],
            set=None if deal is None else str(deal),
            count=len(rows),
            observation=kind,
        )
        self.started = True

    def boards(self) -> list[dict[str, Any]]:
        boards: list[dict[str, Any]] = self._call("show")
        return boards

    def render(self, mode: str) -> list[Any]:
        if mode == "ansi":
            return [board["text"] for board in self.boards()]
        from ._picture import draw  # Pillow is slow to import, and few runs need it.

        return [draw(board["columns"], board["waste"], board["stock"]) for board in self.boards()]

    def reshuffle(self, seed: int) -> None:
        self._call("sample", seed=_narrow(seed))

    def snapshot(self) -> bytes:
        return base64.b64decode(self._call("save"))

    def restore(self, snapshot: bytes) -> None:
        self._keep(self._call("restore", np.frombuffer(snapshot, np.uint8)))
        self.started = True
