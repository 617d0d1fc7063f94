"""The numbers solver. docs/solver.md explains the method.

Importing this package loads Numba, so import it only where something is solved.
"""

from .calls import Solution, expressions, fewest_numbers, solve, sweep, warm_up
from .exact_values import values
from .workspaces import reserve

__all__ = [
    "Solution",
    "expressions",
    "fewest_numbers",
    "reserve",
    "solve",
    "sweep",
    "values",
    "warm_up",
]
