"""The largest hands, targets and results that the game takes."""

from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.steps import StepRules

MAX_NUMBERS = 8
MAX_NUMBER = 10_000
MAX_MOVES = 100
MAX_PILES = 8
MAX_TARGETS = 1_000
MAX_TARGET = 1_000_000
MAX_DISTANCE = 2**31 - 1
MAX_ALTERNATIVES = 100
MAX_STARS = 5
MAX_EFFORT = 1_000
MAX_AVOIDED = 1_000
MAX_ROUND = 1_000_000
MAX_ROUNDS_AT_ONCE = 200
MAX_SEEN = 200
MAX_RESULTS = 10_000
MAX_SECONDS = 86_400
MAX_FRACTION_NUMBERS = 6
FRACTION_LIMITS = f"takes at most {MAX_FRACTION_NUMBERS} numbers where fractions are allowed"


def check_results(field: str, count: int) -> None:
    if count > MAX_RESULTS:
        allowed = (
            f"must ask for at most {MAX_RESULTS:,} verdicts, solutions, alternatives and ratings"
        )
        raise InvalidError(field, allowed, count)


def can_solve(count: int, rules: StepRules) -> bool:
    """Whether the solver takes so many numbers, in a hand that is otherwise within the limits."""
    return count <= MAX_FRACTION_NUMBERS or not rules.makes_fractions
