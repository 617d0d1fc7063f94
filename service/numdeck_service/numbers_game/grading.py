"""Graded deals: searching for a round that is as hard as was asked.

Each attempt draws a hand, grades every target that could be dealt, and picks among those that
fit. The search is bounded by attempts, never by time, so that a seed fixes its outcome.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

from numdeck_service.budget import Budget
from numdeck_service.cards import Chance, without
from numdeck_service.checks import check_range
from numdeck_service.errors import InvalidError, NoSuchDealError, inside
from numdeck_service.numbers_game.draw import Split
from numdeck_service.numbers_game.limits import MAX_NUMBERS
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions
from numdeck_service.numbers_game.steps import StepRules
from numdeck_service.numbers_game.targets import (
    CARD_TARGETS,
    TARGETS_IN_SET,
    TargetCards,
    full_sets,
    targets_of,
)

_ATTEMPTS = 300
_ATTEMPTS_AT_SET_TARGETS = 5_000
"""With no targets to choose among, an attempt is cheaper and less likely to fit."""
_MOST_CANDIDATES = 1_000


class Found(NamedTuple):
    numbers: Sequence[int]
    targets: Sequence[int]
    target_sets: Sequence[TargetCards] = ()


@dataclass(frozen=True)
class Grade:
    """A difficulty, made definite for one variant and table."""

    options: NumbersOptions
    difficulty: Difficulty
    named_sets: Sequence[TargetCards]
    set_targets: Sequence[int]
    """The targets, where the table or the variant leaves no choice of them."""
    min_targets: int

    @classmethod
    def of(
        cls, options: NumbersOptions, asked: Difficulty | None, named_sets: Sequence[TargetCards]
    ) -> Self:
        named = [target for cards in named_sets for target in targets_of(cards)]
        count = len(named) or options.targets_in_round
        if asked:
            options.check_solver_reaches("difficulty")
        with inside("difficulty"):
            difficulty = _with_level(options, asked) if asked else Difficulty.read({})
            if asked and asked.min_targets:
                check_range("minTargets", asked.min_targets, 1, count)
            _check_possible(options, difficulty)
        min_targets = min(difficulty.min_targets or count, count)
        return cls(options, difficulty, named_sets, named or options.fixed_targets, min_targets)

    def sift(
        self, numbers: Sequence[int], targets: Sequence[int], budget: Budget
    ) -> tuple[set[int], set[int]]:
        """The targets that fit, and those that may be dealt at all."""
        rules, difficulty = self.options.step_rules, self.difficulty
        fewest = _fewest_numbers(numbers, targets, rules, budget)
        fitting = range(difficulty.min_numbers or 1, (difficulty.max_numbers or len(numbers)) + 1)
        fit = {target for target, count in fewest.items() if count in fitting}
        if fit and rules.allow_fractions and difficulty.needs_fractions is not None:
            whole = rules._replace(allow_fractions=False)
            without_fractions = _fewest_numbers(numbers, sorted(fit), whole, budget)
            fit = {t for t in fit if (not without_fractions[t]) == difficulty.needs_fractions}
        allowed = {t for t in targets if fewest[t]} if self.options.solvable_only else set(targets)
        return fit, allowed


def all_solvable(
    options: NumbersOptions, numbers: Sequence[int], targets: Sequence[int], budget: Budget
) -> bool:
    return all(_fewest_numbers(numbers, targets, options.step_rules, budget).values())


def search(
    grade: Grade, chance: Chance, splits: Sequence[Split], named: Sequence[int], budget: Budget
) -> Found:
    """Find a round of this grade, with the `named` numbers if there are any."""
    options = grade.options
    attempts = _ATTEMPTS_AT_SET_TARGETS if grade.set_targets else _ATTEMPTS
    for _ in range(1 if named and grade.set_targets else attempts):
        budget.check()
        numbers = named or [
            card
            for pile, count in zip(options.piles, chance.choose(splits), strict=True)
            for card in chance.sample(pile.cards, count)
        ]
        if grade.difficulty.max_card and max(numbers) > grade.difficulty.max_card:
            continue
        if grade.set_targets:
            found = _keep_targets(grade, numbers, budget)
        elif options.target_pile:
            found = _pick_sets(grade, chance, numbers, budget)
        else:
            found = _pick_from_range(grade, chance, numbers, budget)
        if found:
            return found
    raise NoSuchDealError(f"found no such round: {_what_to_relax(grade, named)}")


def _keep_targets(grade: Grade, numbers: Sequence[int], budget: Budget) -> Found | None:
    targets = grade.set_targets
    fit, allowed = grade.sift(numbers, targets, budget)
    if allowed.issuperset(targets) and sum(t in fit for t in targets) >= grade.min_targets:
        return Found(numbers, targets, grade.named_sets)
    return None


def _pick_from_range(
    grade: Grade, chance: Chance, numbers: Sequence[int], budget: Budget
) -> Found | None:
    candidates: Sequence[int] = grade.options.target_range
    if len(candidates) > _MOST_CANDIDATES:
        candidates = chance.sample(candidates, _MOST_CANDIDATES)
    fit, allowed = grade.sift(numbers, candidates, budget)
    count = grade.options.targets_in_round
    if len(fit) < grade.min_targets or len(allowed) < count:
        return None
    targets = chance.sample(sorted(fit), grade.min_targets)
    targets += chance.sample(sorted(allowed.difference(targets)), count - len(targets))
    return Found(numbers, chance.shuffle(targets))


def _pick_sets(
    grade: Grade, chance: Chance, numbers: Sequence[int], budget: Budget
) -> Found | None:
    """Go through the possible sets in random order, taking each that bears its share."""
    pile = grade.options.target_pile
    fit, allowed = grade.sift(numbers, CARD_TARGETS, budget)
    candidates = [c for c in chance.shuffle(full_sets(pile)) if allowed.issuperset(targets_of(c))]
    sets: list[TargetCards] = []
    needed = grade.min_targets
    for sets_left in range(grade.options.targets_in_round // TARGETS_IN_SET, 0, -1):
        for cards in candidates:
            fitting = len(fit.intersection(targets_of(cards)))
            if fitting >= ceil(needed / sets_left) and (rest := without(pile, cards)) is not None:
                break
        else:
            return None
        pile, needed = rest, needed - fitting
        sets.append(chance.shuffle(cards))
        candidates.remove(cards)
    return Found(numbers, (), chance.shuffle(sets))


def _fewest_numbers(
    numbers: Sequence[int], targets: Sequence[int], rules: StepRules, budget: Budget
) -> dict[int, int]:
    from numdeck_service.numbers_game import solver  # loads Numba, which a plain deal never needs

    return dict(zip(targets, solver.fewest_numbers(numbers, targets, rules, budget), strict=True))


def _with_level(options: NumbersOptions, asked: Difficulty) -> Difficulty:
    if not asked.level:
        return asked
    for named in options.difficulties:
        if named.level is asked.level:
            if asked.max_numbers and not asked.min_numbers:
                check_range("maxNumbers", asked.max_numbers, named.min_numbers or 1, MAX_NUMBERS)
            return Difficulty.read(named.written() | asked.written())
    raise InvalidError("level", "must be one of this variant's difficulties", asked.level.value)


def _check_possible(options: NumbersOptions, difficulty: Difficulty) -> None:
    """Say so at once where no search could succeed."""
    size = options.hand_size
    if (difficulty.min_numbers or 1) > size:
        raise NoSuchDealError(f"a hand has {size} numbers: lower difficulty.minNumbers")
    if options.use_all and (difficulty.max_numbers or size) < size:
        raise NoSuchDealError(f"all {size} numbers must be used: raise difficulty.maxNumbers")
    if difficulty.needs_fractions and not options.allow_fractions:
        raise NoSuchDealError("fractions are not allowed here: drop difficulty.needsFractions")


def _what_to_relax(grade: Grade, named: Sequence[int]) -> str:
    difficulty, size = grade.difficulty, grade.options.hand_size
    advice = {
        "raise difficulty.maxCard": difficulty.max_card,
        "lower difficulty.minTargets": grade.min_targets > 1 and difficulty.written(),
        "lower difficulty.minNumbers": (difficulty.min_numbers or 1) > 1,
        "raise difficulty.maxNumbers": (difficulty.max_numbers or size) < size,
        "drop difficulty.needsFractions": difficulty.needs_fractions is not None,
        "name other numbers": named,
        "name other targetCards": grade.named_sets,
        "turn solvableOnly off": grade.options.solvable_only and not difficulty.written(),
    }
    return ", or ".join(way for way, helps in advice.items() if helps) or "choose easier targets"
