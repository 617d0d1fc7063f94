"""A variant's rules for steps, as the bits of one integer, which is how the kernel takes them."""

from functools import cache

from numdeck_service.numbers_game.steps import StepRules

from .arithmetic import INTO, MINUS, OVER, PLUS, TAKEN_FROM, TIMES
from .compiling import inlined

# An operation has a bit for each way round that it can be taken.
ADDS = 1 << PLUS
SUBTRACTS = 1 << MINUS | 1 << TAKEN_FROM
MULTIPLIES = 1 << TIMES
DIVIDES = 1 << OVER | 1 << INTO
OPERATIONS = ADDS | SUBTRACTS | MULTIPLIES | DIVIDES
NEGATES = 1 << 6  # negative steps are needed: there is no +, or a number is negative
POSITIVE = 1 << 7
FRACTIONS = 1 << 8
USE_ALL = 1 << 9
POSITION = 1 << 10  # the numbers need not be cards, and come as numerators and denominators in turn


@inlined
def allows(rules: int, operation: int) -> bool:
    return rules >> operation & 1 != 0


@cache
def encode(rules: StepRules) -> int:
    flags = {
        ADDS: "+" in rules.operations,
        SUBTRACTS: "-" in rules.operations,
        MULTIPLIES: "*" in rules.operations,
        DIVIDES: "/" in rules.operations,
        NEGATES: rules.needs_negatives,
        POSITIVE: rules.positive_steps,
        FRACTIONS: rules.makes_fractions,
        USE_ALL: rules.use_all,
    }
    return sum(flag for flag, is_set in flags.items() if is_set)
