"""What an environment in a vector's worker process has to tell the process that uses it.

That process may hold no environment of its own, so it would learn neither which rules its
observations follow nor that it is rounding them. It does unpickle the info of every `reset`.
"""

import multiprocessing
from typing import Any

from ._rounding import refuse_rounding
from ._rules import known_rules, note_rules


def _receive(info: dict[str, Any], rules: list[str]) -> dict[str, Any]:
    note_rules(rules)
    refuse_rounding()
    return info


class _Info(dict[str, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _receive, (dict(self), known_rules())


def reporting(info: dict[str, Any]) -> dict[str, Any]:
    """Return the info of a reset, which any other process receives as a plain dict."""
    # The workers of Gymnasium, Stable-Baselines3 and Tianshou are all daemons.
    return _Info(info) if multiprocessing.current_process().daemon else info
