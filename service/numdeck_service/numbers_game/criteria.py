"""What a round must meet to be dealt: the variant's own conditions, and any difficulty."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.checks import check_range
from numdeck_service.errors import InvalidError, NoSuchDealError, inside
from numdeck_service.numbers_game.limits import MAX_NUMBERS, MAX_STARS
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions, TargetSource
from numdeck_service.numbers_game.solving import efforts, fewest_numbers
from numdeck_service.numbers_game.targets import TargetCards, targets_of


@dataclass(frozen=True)
class Criteria:
    """A difficulty, resolved for one variant and the cards given."""

    options: NumbersOptions
    difficulty: Difficulty
    is_graded: bool
    """Whether a difficulty was asked for. Even an empty one needs targets that can be made."""
    named_sets: Sequence[TargetCards]
    fixed_targets: Sequence[int]
    """The targets, where the caller or the variant leaves no choice of them."""
    min_targets: int
    near_stars: range | None
    """The stars that even a target that does not fit must have."""
    avoid_hands: frozenset[Cards]

    @classmethod
    def of(
        cls,
        options: NumbersOptions,
        asked: Difficulty | None,
        named_sets: Sequence[TargetCards],
        avoid_hands: frozenset[Cards],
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
        needed, near_stars, stars = difficulty.min_targets or count, None, difficulty.stars
        from_cards = options.target_source is TargetSource.CARDS
        if from_cards and stars and len(stars) == 1 and not difficulty.min_targets:
            # The six targets of three cards hardly ever have the same stars.
            needed, near_stars = ceil(count * 2 / 3), range(max(stars[0] - 1, 1), stars[0] + 2)
        return cls(
            options,
            difficulty,
            asked is not None,
            named_sets,
            named or options.fixed_targets,
            min(needed, count),
            near_stars,
            avoid_hands,
        )

    def classify(
        self, numbers: Sequence[int], targets: Sequence[int], budget: Budget
    ) -> tuple[set[int], set[int]]:
        """The targets that fit, and those that may be dealt at all."""
        rules, difficulty = self.options.step_rules, self.difficulty
        if not self.is_graded:
            allowed = dealable(self.options, numbers, targets, budget)
            return allowed, allowed
        fewest = fewest_numbers(numbers, targets, rules, budget)
        allowed = _allowed(self.options, numbers, targets, fewest)
        fitting = range(difficulty.min_numbers or 1, (difficulty.max_numbers or len(numbers)) + 1)
        fit = {target for target in allowed if fewest[target] in fitting}
        if fit and rules.allow_fractions and difficulty.needs_fractions is not None:
            whole = rules._replace(allow_fractions=False)
            without_fractions = fewest_numbers(numbers, sorted(fit), whole, budget)
            fit = {t for t in fit if (not without_fractions[t]) == difficulty.needs_fractions}
        if fit and (wanted := difficulty.stars):
            rated = sorted(allowed if self.near_stars else fit)
            found = map(self.options.stars, efforts(numbers, rated, rules, budget))
            stars = dict(zip(rated, found, strict=True))
            fit = {target for target in fit if stars[target] in wanted}
            if self.near_stars:
                allowed = {target for target in rated if stars[target] in self.near_stars}
        return fit, allowed

    def ways_to_relax(self, has_named_numbers: bool) -> list[str]:
        difficulty, size = self.difficulty, self.options.hand_size
        advice = {
            "raise difficulty.maxCard": difficulty.max_card,
            "lower difficulty.minTargets": self.min_targets > 1 and difficulty.to_dict(),
            "lower difficulty.minNumbers": (difficulty.min_numbers or 1) > 1,
            "raise difficulty.maxNumbers": (difficulty.max_numbers or size) < size,
            "lower difficulty.minStars": (difficulty.min_stars or 1) > 1,
            "raise difficulty.maxStars": (difficulty.max_stars or MAX_STARS) < MAX_STARS,
            "drop difficulty.needsFractions": difficulty.needs_fractions is not None,
            "name other numbers": has_named_numbers,
            "name other targetCards": self.named_sets,
            "name fewer avoidHands": self.avoid_hands and difficulty.to_dict(),
        }
        ways = [way for way, helps in advice.items() if helps]
        if not difficulty.to_dict():
            ways += rules_to_relax(self.options, self.avoid_hands)
        return ways or ["choose easier targets"]


def dealable(
    options: NumbersOptions, numbers: Sequence[int], targets: Sequence[int], budget: Budget
) -> set[int]:
    """The targets that the variant allows to be dealt with this hand."""
    rules = options.step_rules
    fewest = fewest_numbers(numbers, targets, rules, budget) if options.solvable_only else {}
    return _allowed(options, numbers, targets, fewest)


def _allowed(
    options: NumbersOptions,
    numbers: Sequence[int],
    targets: Sequence[int],
    fewest: Mapping[int, int],
) -> set[int]:
    allowed = {t for t in targets if fewest[t]} if options.solvable_only else set(targets)
    return allowed if options.allow_target_in_hand else allowed.difference(numbers)


def rules_to_relax(options: NumbersOptions, avoid_hands: Collection[Cards]) -> Iterator[str]:
    if avoid_hands:
        yield "name fewer avoidHands"
    if options.solvable_only:
        yield "turn solvableOnly off"
    if not options.allow_target_in_hand:
        yield "turn allowTargetInHand on"


def _with_level(options: NumbersOptions, asked: Difficulty) -> Difficulty:
    if not asked.level:
        return asked
    for named in options.difficulties:
        if named.level is asked.level:
            if asked.max_numbers and not asked.min_numbers:
                check_range("maxNumbers", asked.max_numbers, named.min_numbers or 1, MAX_NUMBERS)
            if asked.max_stars and not asked.min_stars:
                check_range("maxStars", asked.max_stars, named.min_stars or 1, MAX_STARS)
            return Difficulty.read(named.to_dict() | asked.to_dict())
    raise InvalidError("level", "must be one of this variant's difficulties", asked.level.value)


def _check_possible(options: NumbersOptions, difficulty: Difficulty) -> None:
    """Raise NoSuchDealError at once if no search could succeed."""
    size = options.hand_size
    if (difficulty.min_numbers or 1) > size:
        raise NoSuchDealError(f"a hand has {size} numbers: lower difficulty.minNumbers")
    if options.use_all and (difficulty.max_numbers or size) < size:
        raise NoSuchDealError(f"all {size} numbers must be used: raise difficulty.maxNumbers")
    if difficulty.needs_fractions and not options.step_rules.makes_fractions:
        raise NoSuchDealError("fractions are not allowed here: drop difficulty.needsFractions")
