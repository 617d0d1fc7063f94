"""The numbers solver. docs/solver.md explains the method.

Importing this package loads Numba, so import it only where something is solved.
"""

from .calls import (
    NO_SOLUTION,
    Solution,
    build_tables,
    efforts,
    encoded,
    expressions,
    fewest_numbers,
    look_ahead,
    solve,
    sweep,
    warm_up,
)
from .exact_values import values
from .workspaces import reserve

__all__ = [
    "NO_SOLUTION",
    "Solution",
    "build_tables",
    "efforts",
    "encoded",
    "expressions",
    "fewest_numbers",
    "look_ahead",
    "reserve",
    "solve",
    "sweep",
    "values",
    "warm_up",
]
