"""Every hand of each preset, and the hardest calls known, for benchmarks and reference counts."""

from itertools import combinations, combinations_with_replacement

from numdeck_service.numbers_game.steps import StepRules

ORDINALS = StepRules()
COUNTDOWN = StepRules(positive_steps=True)
TWENTY_FOUR = StepRules(use_all=True, allow_fractions=True)

LARGE = (25, 50, 75, 100)
MIDDLE = (6, 7, 8, 9, 10)
LITTLE = (1, 2, 3, 4, 5)

# The slowest that random search and hill climbing found. Each has long tables, yet nothing close
# to its target, so that the passes of the search run to their end.
HARDEST_CALLS = [
    ((120, 360, 720, 840, 2520, 4002, 5040, 8640), 457_484, StepRules()),
    ((120, 240, 360, 720, 840, 2520, 5040, 8640), 425_216, StepRules()),
    ((6, 1715, 5214, 6491, 7029, 7274, 8215, 8473), 1_000_000, StepRules()),
    ((9993, 9994, 9995, 9996, 9997, 9998, 9999, 10_000), 555_555, StepRules(use_all=True)),
    ((7919, 8761, 9241, 9949, 9967, 9973), 999_983, TWENTY_FOUR),
    ((11, 13, 17, 19, 23, 29), 999_983, StepRules(allow_fractions=True)),
]


def ordinals_hands():
    hands = _distinct_hands(2 * (LARGE + MIDDLE + LITTLE))
    return [
        hand for hand in hands if all(set(hand) & set(pile) for pile in (LARGE, MIDDLE, LITTLE))
    ]


def countdown_hands():
    return _distinct_hands(LARGE + 2 * (MIDDLE + LITTLE))


def twenty_four_hands():
    return list(combinations_with_replacement(range(1, 14), 4))


def _distinct_hands(cards):
    return sorted(set(combinations(sorted(cards), 6)))
