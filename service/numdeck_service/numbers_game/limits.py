"""The largest hands and targets that the game takes."""

from numdeck_service.numbers_game.steps import StepRules

MAX_NUMBERS = 8
MAX_NUMBER = 10_000
MAX_PILES = 8
MAX_TARGETS = 1_000
MAX_TARGET = 1_000_000
MAX_SECONDS = 86_400
MAX_FRACTION_NUMBERS = 5
MAX_FRACTION_NUMBER = 1_000
FRACTION_LIMITS = (
    f"takes at most {MAX_FRACTION_NUMBERS} numbers, each at most {MAX_FRACTION_NUMBER:,},"
    " where fractions are allowed"
)


def can_solve(count: int, largest: int, rules: StepRules) -> bool:
    """Whether the solver takes a hand that is otherwise within the limits."""
    return not rules.allow_fractions or (
        count <= MAX_FRACTION_NUMBERS and largest <= MAX_FRACTION_NUMBER
    )
