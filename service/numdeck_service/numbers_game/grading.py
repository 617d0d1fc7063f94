"""Graded deals: searching for a round that is as hard as was asked.

Each attempt draws a hand, grades every target that could be dealt, and picks among those that
fit. The search is bounded by attempts, never by time, so that a seed fixes its outcome.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple, Self

from numdeck_service.budget import Budget
from numdeck_service.cards import SeededRandom, without
from numdeck_service.checks import check_range
from numdeck_service.errors import InvalidError, NoSuchDealError, inside
from numdeck_service.numbers_game.draw import Split
from numdeck_service.numbers_game.limits import MAX_NUMBERS
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions
from numdeck_service.numbers_game.solving import fewest_numbers
from numdeck_service.numbers_game.targets import (
    CARD_TARGETS,
    TARGETS_IN_SET,
    TargetCards,
    full_sets,
    targets_of,
)

_ATTEMPTS = 300
_ATTEMPTS_AT_FIXED_TARGETS = 5_000
"""With no targets to choose among, an attempt is cheaper and less likely to fit."""
_MOST_CANDIDATES = 1_000


class Puzzle(NamedTuple):
    """A hand, and its targets or the cards that give them."""

    numbers: Sequence[int]
    targets: Sequence[int]
    target_sets: Sequence[TargetCards] = ()


@dataclass(frozen=True)
class Criteria:
    """What a round must meet: a difficulty, resolved for one variant and the cards given."""

    options: NumbersOptions
    difficulty: Difficulty
    named_sets: Sequence[TargetCards]
    fixed_targets: Sequence[int]
    """The targets, where the caller or the variant leaves no choice of them."""
    min_targets: int

    @classmethod
    def of(
        cls, options: NumbersOptions, asked: Difficulty | None, named_sets: Sequence[TargetCards]
    ) -> Self:
        named = [target for cards in named_sets for target in targets_of(cards)]
        count = len(named) or options.targets_in_round
        if asked:
            options.check_solver_limits("difficulty")
        with inside("difficulty"):
            difficulty = _with_level(options, asked) if asked else Difficulty.read({})
            if asked and asked.min_targets:
                check_range("minTargets", asked.min_targets, 1, count)
            _check_possible(options, difficulty)
        min_targets = min(difficulty.min_targets or count, count)
        return cls(options, difficulty, named_sets, named or options.fixed_targets, min_targets)

    def classify(
        self, numbers: Sequence[int], targets: Sequence[int], budget: Budget
    ) -> tuple[set[int], set[int]]:
        """The targets that fit, and those that may be dealt at all."""
        rules, difficulty = self.options.step_rules, self.difficulty
        fewest = fewest_numbers(numbers, targets, rules, budget)
        fitting = range(difficulty.min_numbers or 1, (difficulty.max_numbers or len(numbers)) + 1)
        fit = {target for target, count in fewest.items() if count in fitting}
        if fit and rules.allow_fractions and difficulty.needs_fractions is not None:
            whole = rules._replace(allow_fractions=False)
            without_fractions = fewest_numbers(numbers, sorted(fit), whole, budget)
            fit = {t for t in fit if (not without_fractions[t]) == difficulty.needs_fractions}
        allowed = {t for t in targets if fewest[t]} if self.options.solvable_only else set(targets)
        return fit, allowed


def all_solvable(
    options: NumbersOptions, numbers: Sequence[int], targets: Sequence[int], budget: Budget
) -> bool:
    return all(fewest_numbers(numbers, targets, options.step_rules, budget).values())


def search(
    criteria: Criteria,
    rng: SeededRandom,
    splits: Sequence[Split],
    named: Sequence[int],
    budget: Budget,
) -> Puzzle:
    """Find a round that meets the criteria, with the `named` numbers if there are any."""
    options = criteria.options
    attempts = _ATTEMPTS_AT_FIXED_TARGETS if criteria.fixed_targets else _ATTEMPTS
    for _ in range(1 if named and criteria.fixed_targets else attempts):
        budget.check()
        numbers = named or [
            card
            for pile, count in zip(options.piles, rng.choose(splits), strict=True)
            for card in rng.sample(pile.cards, count)
        ]
        if criteria.difficulty.max_card and max(numbers) > criteria.difficulty.max_card:
            continue
        if criteria.fixed_targets:
            found = _keep_targets(criteria, numbers, budget)
        elif options.target_pile:
            found = _pick_sets(criteria, rng, numbers, budget)
        else:
            found = _pick_from_range(criteria, rng, numbers, budget)
        if found:
            return found
    raise NoSuchDealError(f"found no such round: {_what_to_relax(criteria, named)}")


def _keep_targets(criteria: Criteria, numbers: Sequence[int], budget: Budget) -> Puzzle | None:
    targets = criteria.fixed_targets
    fit, allowed = criteria.classify(numbers, targets, budget)
    if allowed.issuperset(targets) and sum(t in fit for t in targets) >= criteria.min_targets:
        return Puzzle(numbers, targets, criteria.named_sets)
    return None


def _pick_from_range(
    criteria: Criteria, rng: SeededRandom, numbers: Sequence[int], budget: Budget
) -> Puzzle | None:
    candidates: Sequence[int] = criteria.options.target_range
    if len(candidates) > _MOST_CANDIDATES:
        candidates = rng.sample(candidates, _MOST_CANDIDATES)
    fit, allowed = criteria.classify(numbers, candidates, budget)
    count = criteria.options.targets_in_round
    if len(fit) < criteria.min_targets or len(allowed) < count:
        return None
    targets = rng.sample(sorted(fit), criteria.min_targets)
    targets += rng.sample(sorted(allowed.difference(targets)), count - len(targets))
    return Puzzle(numbers, rng.shuffle(targets))


def _pick_sets(
    criteria: Criteria, rng: SeededRandom, numbers: Sequence[int], budget: Budget
) -> Puzzle | None:
    """Go through the possible sets in random order, taking each with enough targets that fit."""
    pile = criteria.options.target_pile
    fit, allowed = criteria.classify(numbers, CARD_TARGETS, budget)
    candidates = [c for c in rng.shuffle(full_sets(pile)) if allowed.issuperset(targets_of(c))]
    sets: list[TargetCards] = []
    needed = criteria.min_targets
    for sets_left in range(criteria.options.targets_in_round // TARGETS_IN_SET, 0, -1):
        for cards in candidates:
            fitting = len(fit.intersection(targets_of(cards)))
            if fitting >= ceil(needed / sets_left) and (rest := without(pile, cards)) is not None:
                break
        else:
            return None
        pile, needed = rest, needed - fitting
        sets.append(rng.shuffle(cards))
        candidates.remove(cards)
    return Puzzle(numbers, (), rng.shuffle(sets))


def _with_level(options: NumbersOptions, asked: Difficulty) -> Difficulty:
    if not asked.level:
        return asked
    for named in options.difficulties:
        if named.level is asked.level:
            if asked.max_numbers and not asked.min_numbers:
                check_range("maxNumbers", asked.max_numbers, named.min_numbers or 1, MAX_NUMBERS)
            return Difficulty.read(named.to_dict() | asked.to_dict())
    raise InvalidError("level", "must be one of this variant's difficulties", asked.level.value)


def _check_possible(options: NumbersOptions, difficulty: Difficulty) -> None:
    """Raise NoSuchDealError at once if no search could succeed."""
    size = options.hand_size
    if (difficulty.min_numbers or 1) > size:
        raise NoSuchDealError(f"a hand has {size} numbers: lower difficulty.minNumbers")
    if options.use_all and (difficulty.max_numbers or size) < size:
        raise NoSuchDealError(f"all {size} numbers must be used: raise difficulty.maxNumbers")
    if difficulty.needs_fractions and not options.allow_fractions:
        raise NoSuchDealError("fractions are not allowed here: drop difficulty.needsFractions")


def _what_to_relax(criteria: Criteria, named: Sequence[int]) -> str:
    difficulty, size = criteria.difficulty, criteria.options.hand_size
    advice = {
        "raise difficulty.maxCard": difficulty.max_card,
        "lower difficulty.minTargets": criteria.min_targets > 1 and difficulty.to_dict(),
        "lower difficulty.minNumbers": (difficulty.min_numbers or 1) > 1,
        "raise difficulty.maxNumbers": (difficulty.max_numbers or size) < size,
        "drop difficulty.needsFractions": difficulty.needs_fractions is not None,
        "name other numbers": named,
        "name other targetCards": criteria.named_sets,
        "turn solvableOnly off": criteria.options.solvable_only and not difficulty.to_dict(),
    }
    return ", or ".join(way for way, helps in advice.items() if helps) or "choose easier targets"
