"""The Go core: loading it, in forked children too, and calling it."""

import ctypes
import itertools
import json
import operator
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

_PATH = Path(__file__).with_name("libgolfgym.bin")

# Threads must share one Go runtime, and a fork must not catch it half loaded.
_loading = threading.Lock()

new_id = itertools.count(1).__next__


def _declare(function: Any, *arguments: type) -> Any:
    function.argtypes, function.restype = arguments, ctypes.c_void_p
    return function


class _Library:
    """The shared library's functions, loaded on first use."""

    _dll: ctypes.CDLL | None = None
    _copy = False

    @property
    def dll(self) -> ctypes.CDLL:
        with _loading:
            self._dll = self._dll or self._load()
            return self._dll

    def is_loaded(self, dll: ctypes.CDLL | None) -> bool:
        return self._dll is dll

    def _load(self) -> ctypes.CDLL:
        if not self._copy:
            return ctypes.CDLL(_PATH)
        # A child has none of the Go runtime's threads. A copy of the file starts a new runtime.
        with tempfile.TemporaryDirectory(prefix="golfgym-") as folder:
            return ctypes.CDLL(shutil.copy(_PATH, folder))

    def after_fork(self) -> None:
        copy = self._copy or self._dll is not None
        vars(self).clear()
        self._copy = copy
        _loading.release()

    def _keeping_the_gil(self, name: str) -> Any:
        # A step is too short to gain from releasing the GIL, which also keeps it whole.
        return ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)((name, self.dll))

    @cached_property
    def step(self) -> Any:
        return self._keeping_the_gil("golfgym_step")

    @cached_property
    def reset(self) -> Any:
        return self._keeping_the_gil("golfgym_reset")

    @cached_property
    def call(self) -> Any:
        return _declare(self.dll.golfgym_call, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int)

    @cached_property
    def free(self) -> Any:
        return _declare(self.dll.golfgym_free, ctypes.c_void_p)


library = _Library()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=library.after_fork
    )


def lend(arrays: Sequence[Array]) -> Any:
    """Return the address and size of each contiguous array. The caller keeps them alive."""
    words = [word for array in arrays for word in (array.ctypes.data, array.nbytes)]
    return (ctypes.c_size_t * len(words))(*words)


def read(address: int) -> dict[str, Any]:
    """Free a reply and return it, or raise its error."""
    text = ctypes.string_at(address)
    library.free(address)
    reply: dict[str, Any] = json.loads(text)
    if "error" in reply:
        raise (ValueError if reply.get("bad_input") else RuntimeError)(reply["error"])
    return reply


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else operator.index(value)


_encode = json.JSONEncoder(default=_plain, allow_nan=False).encode

# Go reads 0 for these as "the default", which Python spells None.
_COUNTS = {"max_steps", "orders", "workers"}


def _send(operation: str, arrays: Sequence[Array], **arguments: Any) -> dict[str, Any]:
    for name in _COUNTS & arguments.keys():
        if arguments[name] == 0:
            raise ValueError(f"{name} must be at least 1")
    request = _encode({"operation": operation, **arguments}).encode()
    return read(library.call(request, lend(arrays), len(arrays)))


def call(operation: str, *arrays: Array, **arguments: Any) -> Any:
    """Perform a quick operation of Go's package bridge."""
    return _send(operation, arrays, **arguments)["value"]


# The arrays of running jobs. They outlive even a second Ctrl-C, which would skip a job's cancel.
_lent: dict[int, Sequence[Array]] = {}


def run(
    operation: str,
    *arrays: Array,
    answer: Callable[[int, int], None] | None = None,
    **arguments: Any,
) -> Any:
    """Perform a slow operation, which an exception cancels, calling `answer` for its questions."""
    job = new_id()
    _lent[job] = arrays
    try:
        reply = _send(operation, arrays, id=job, **arguments)
        while reply.get("running"):
            if answer and "question" in reply:
                answer(reply["question"]["policy"], reply["question"]["count"])
            reply = _send("resume", (), id=job)
    except BaseException:
        call("cancel", id=job)
        del _lent[job]
        raise
    del _lent[job]
    return reply["value"]
