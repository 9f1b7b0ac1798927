"""Golf Solitaire for reinforcement learning, over golfgym's Go core.

Importing the package registers `golfgym/Golf-v0` for `gymnasium.make` and `gymnasium.make_vec`.
"""

import gymnasium

from .agents import Agent, agent_names, exact_values
from .comparison import Comparison, Policy, compare
from .env import GolfEnv
from .search import Afterstates, Successors, afterstates, convert, successors
from .vector import GolfVectorEnv

__version__ = "0.1.0"

__all__ = [
    "Afterstates",
    "Agent",
    "Comparison",
    "GolfEnv",
    "GolfVectorEnv",
    "Policy",
    "Successors",
    "afterstates",
    "agent_names",
    "compare",
    "convert",
    "exact_values",
    "successors",
]

gymnasium.register(
    "golfgym/Golf-v0",
    entry_point="golfgym.env:GolfEnv",
    vector_entry_point="golfgym.vector:GolfVectorEnv",
)
