"""Which rules an array of observations belongs to.

An observation's numbers do not say. Each set of rules therefore has an int8 dtype object of its
own, equal to every other. NumPy hands that object on to copies and slices, and drops it when it
converts, joins or pickles arrays. Unlike a subclass or metadata, it changes nothing for other code.
"""

import warnings
from functools import cache

import numpy as np

from ._library import Array, call

_STANDARD = "standard"

# It has an entry for all rules that this process or its workers have made observations under.
_dtypes: dict[str, np.dtype[np.int8]] = {}


@cache
def _spelled(rules: str) -> str:
    return str(call("describe", count=1, rules=rules)["config"]["rules"])


def dtype_for(rules: str) -> np.dtype[np.int8]:
    """Return the dtype for new observations under these rules."""
    return _dtypes.setdefault(_spelled(rules), np.dtype(np.int8, copy=True))


def known_rules() -> list[str]:
    return list(_dtypes)


def note_rules(known: list[str]) -> None:
    """Count another process's `known_rules` among this one's."""
    for rules in known:
        _dtypes.setdefault(rules, np.dtype(np.int8, copy=True))


def rules_in_use() -> str:
    """Return the rules of this process's games, or the standard ones if that decides nothing."""
    known = known_rules()
    if len(known) > 1:
        message = f"this process has games under {' and '.join(known)} rules, so pass rules="
        warnings.warn(f"{message}: assuming {_STANDARD}", stacklevel=3)
    return known[0] if len(known) == 1 else _STANDARD


def own_rules(observations: Array) -> str | None:
    """Return the rules that the observations were made under, unless they have forgotten them."""
    return next((rules for rules in known_rules() if observations.dtype is _dtypes[rules]), None)


def rules_of(observations: Array) -> str:
    """Return the rules to read the observations under, or say why they are unknown."""
    if rules := own_rules(observations):
        return rules
    if (known := known_rules()) == [_STANDARD]:
        return _STANDARD
    games = f"games under {' and '.join(known)} rules" if known else "made no environment"
    raise ValueError(
        "these observations do not say which rules they follow, as they were built, converted, "
        f"joined or stored outside golfgym, and this process has {games}: "
        'pass the rules, as in rules="standard"'
    )
