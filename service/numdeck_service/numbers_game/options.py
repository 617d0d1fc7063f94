"""The options of the numbers game."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Self

from immutabledict import immutabledict
from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    StrictBool,
    field_validator,
    model_validator,
)

from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import limits
from numdeck_service.numbers_game.draw import Count, PileOptions, legal_splits
from numdeck_service.numbers_game.operations import OPERATIONS
from numdeck_service.numbers_game.steps import StepRules
from numdeck_service.numbers_game.targets import (
    CARD_TARGETS,
    MAX_SETS,
    TARGETS_IN_SET,
    deck_targets,
    holds_sets,
)
from numdeck_service.options import MAX_POINTS, Choice, GameOptions, Options, whole

TARGET_PILE = "target"

Target = Annotated[int, whole(1, limits.MAX_TARGET)]
NumberCount = Annotated[int, whole(1, limits.MAX_NUMBERS)]
TargetCount = Annotated[int, whole(1, limits.MAX_TARGETS)]
Stars = Annotated[int, whole(1, limits.MAX_STARS)]
Effort = Annotated[int, whole(1, limits.MAX_EFFORT)]
FrozenSplit = Annotated[
    Mapping[str, Count], AfterValidator(lambda split: immutabledict(split)), PlainSerializer(dict)
]


class TargetSource(Choice):
    """Where targets come from."""

    CARDS = "TARGET_SOURCE_CARDS"
    RANGE = "TARGET_SOURCE_RANGE"
    FIXED = "TARGET_SOURCE_FIXED"
    PILES = "TARGET_SOURCE_PILES"


_SOURCE_OPTIONS = {
    TargetSource.CARDS: {"targetCount", "targetPile"},
    TargetSource.RANGE: {"targetCount", "targetMin", "targetMax"},
    TargetSource.FIXED: {"fixedTargets"},
    TargetSource.PILES: {"targetCount"},
}
_TARGET_OPTIONS = sorted(set().union(*_SOURCE_OPTIONS.values()))


class OperationName(Choice):
    """One of the four operations."""

    ADD = "OPERATION_ADD"
    SUBTRACT = "OPERATION_SUBTRACT"
    MULTIPLY = "OPERATION_MULTIPLY"
    DIVIDE = "OPERATION_DIVIDE"

    @classmethod
    def _missing_(cls, value: object) -> Self:
        """People may write its sign instead: "+", "*", "×"."""
        for sign, name in OPERATION_NAMES.items():
            if value in (sign, OPERATIONS[sign].school_sign):
                return cls(name)
        return super()._missing_(value)


OPERATION_NAMES = dict(zip(OPERATIONS, OperationName, strict=True))
"""By sign."""


class Notation(Choice):
    """Which ways of writing an answer are taken."""

    LENIENT = "NOTATION_LENIENT"
    STRICT = "NOTATION_STRICT"


class Level(Choice):
    """A named difficulty."""

    EASY = "LEVEL_EASY"
    MEDIUM = "LEVEL_MEDIUM"
    HARD = "LEVEL_HARD"


class PointBand(Options):
    """The points for a result near the target."""

    within: Annotated[int, whole(0, limits.MAX_TARGET)]
    """The greatest distance in this band; 0 is an exact answer."""
    points: Annotated[int, whole(0, MAX_POINTS)]
    """The points that it scores."""


class Difficulty(Options):
    """What a graded deal must be like."""

    level: Level | None = None
    """The name that it goes by."""
    min_numbers: NumberCount | None = None
    """The fewest numbers that a fitting target's simplest solution uses."""
    max_numbers: NumberCount | None = None
    """The most numbers that a fitting target's simplest solution uses."""
    min_targets: TargetCount | None = None
    """How many targets must fit; all if absent."""
    max_card: Annotated[int, whole(1, limits.MAX_NUMBER)] | None = None
    """The largest number that the hand may hold."""
    needs_fractions: StrictBool | None = None
    """True: a fitting target cannot be made without a fraction. False: it can."""
    min_stars: Stars | None = None
    """The fewest stars that a fitting target has."""
    max_stars: Stars | None = None
    """The most stars that a fitting target has."""

    @property
    def stars(self) -> range | None:
        """The stars that fit, if it asks for any."""
        if not (self.min_stars or self.max_stars):
            return None
        return range(self.min_stars or 1, (self.max_stars or limits.MAX_STARS) + 1)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.min_numbers and self.max_numbers and self.min_numbers > self.max_numbers:
            allowed = f"must be at most maxNumbers, {self.max_numbers}"
            raise InvalidError("minNumbers", allowed, self.min_numbers)
        if self.min_stars and not self.stars:
            allowed = f"must be at most maxStars, {self.max_stars}"
            raise InvalidError("minStars", allowed, self.min_stars)
        return self


class NumbersOptions(GameOptions):
    """Options of the numbers game."""

    piles: Annotated[tuple[PileOptions, ...], Field(min_length=1, max_length=limits.MAX_PILES)]
    """The piles that numbers are drawn from. Their order shapes a seeded deal."""
    hand_size: NumberCount
    """Numbers in a hand."""
    draw: FrozenSplit = Field(default={}, validate_default=True)
    """The split that is dealt when a request calls none: pile name to count."""
    target_source: TargetSource
    """Where targets come from."""
    target_count: TargetCount | None = None
    """Targets in a round. From cards it is 6, 12 or 18, and from the piles 1 if absent."""
    target_pile: Annotated[tuple[Annotated[int, whole(0, 9)], ...], Field(max_length=200)] = ()
    """For targets from cards: the digits in the target pile."""
    target_min: Target | None = None
    """For targets from a range: the lowest."""
    target_max: Target | None = None
    """For targets from a range: the highest."""
    fixed_targets: Annotated[tuple[Target, ...], Field(max_length=limits.MAX_TARGETS)] = ()
    """For fixed targets: the targets of every round."""
    use_all: StrictBool
    """Whether an answer must use every number."""
    allow_fractions: StrictBool
    """Whether a step may give a fraction."""
    positive_steps: StrictBool
    """Whether every step must give more than zero."""
    solvable_only: StrictBool
    """Whether a round is dealt only if all its targets can be made exactly."""
    notation: Notation
    """Which ways of writing an answer are taken."""
    point_bands: Annotated[tuple[PointBand, ...], Field(min_length=1, max_length=100)]
    """Points by distance from the target, nearest band first. Beyond the last, 0."""
    time_limit: Annotated[str, Field(pattern=r"^[0-9]{1,12}(\.[0-9]{1,9})?s$")]
    """The time for a round in competition, in seconds: "1800s". "0s" means untimed."""
    difficulties: Annotated[tuple[Difficulty, ...], Field(max_length=len(Level))]
    """What easy, medium and hard mean in this variant."""
    operations: Annotated[tuple[OperationName, ...], Field(min_length=1, max_length=4)]
    """The operations that may be used."""
    allow_negatives: StrictBool
    """Whether a step may give less than zero. positiveSteps forbids that and zero too."""
    closest_only: StrictBool
    """Whether only the players who are nearest to a target score for it."""
    allow_target_in_hand: StrictBool
    """Whether a round may be dealt in which a target is one of the hand's numbers."""
    star_bands: Annotated[tuple[Effort, ...], Field(min_length=4, max_length=4)]
    """The least effort that has 2, 3, 4 and 5 stars."""

    @cached_property
    def step_rules(self) -> StepRules:
        signs = "".join(sign for sign, name in OPERATION_NAMES.items() if name in self.operations)
        return StepRules(
            self.use_all, self.allow_fractions, self.positive_steps, self.allow_negatives, signs
        )

    @cached_property
    def flat_bands(self) -> tuple[int, ...]:
        """Each band's distance and then its points, as the solver takes them."""
        return tuple(number for band in self.point_bands for number in (band.within, band.points))

    @property
    def targets_in_round(self) -> int:
        return self.target_count or len(self.fixed_targets) or 1

    @property
    def target_range(self) -> range:
        return range(self.target_min or 0, (self.target_max or -1) + 1)

    @property
    def possible_targets(self) -> Sequence[int]:
        """Every target that a round may have, as often as one round may have it."""
        if self.target_source is TargetSource.PILES:
            return deck_targets(self.piles[-1].cards)
        return self.fixed_targets or self.target_range or CARD_TARGETS

    @property
    def duration(self) -> timedelta | None:
        """The time limit, or None if the variant is untimed."""
        return timedelta(seconds=float(self.time_limit.removesuffix("s"))) or None

    def points(self, distance: int) -> int:
        """What a result scores at this distance from its target."""
        for band in self.point_bands:
            if distance <= band.within:
                return band.points
        return 0

    def stars(self, effort: int) -> int:
        """The stars for an effort. A target that cannot be made has 0 of both."""
        return effort and 1 + bisect_right(self.star_bands, effort)

    def overridden(self, changes: Mapping[str, Any]) -> Self:
        inherited, changes = self.to_dict(), self.in_camel_case(changes)
        try:
            source = TargetSource(changes.get("targetSource", self.target_source))
        except InvalidError as error:
            error.move_under("targetSource")
            raise
        for name in set(_TARGET_OPTIONS) - _SOURCE_OPTIONS[source]:
            inherited.pop(name, None)  # it described the source that is being replaced
        if source is TargetSource.PILES and self.target_source is not source:
            inherited.pop("targetCount", None)
        return self.read(inherited | changes)

    @field_validator("time_limit", mode="wrap")
    @classmethod
    def _check_time_limit(cls, written: object, check: Any) -> str:
        if isinstance(written, timedelta):
            written = f"{written.total_seconds():f}s"
        try:
            time_limit: str = check(written)
            if float(time_limit.removesuffix("s")) <= limits.MAX_SECONDS:
                return time_limit
        except ValueError:
            pass
        allowed = f'must be seconds as text, from "0s" to "{limits.MAX_SECONDS}s"'
        raise InvalidError("", allowed, written)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        _check_piles(self)
        _check_targets(self)
        for nearer, further in pairwise(self.point_bands):
            if further.within <= nearer.within or further.points > nearer.points:
                raise InvalidError("pointBands", "must go from near to far, and never pay more")
        if any(higher <= lower for lower, higher in pairwise(self.star_bands)):
            raise InvalidError("starBands", "must rise", list(self.star_bands))
        levels = [difficulty.level for difficulty in self.difficulties]
        if None in levels or _repeats(levels):
            raise InvalidError("difficulties", "must each have a level of their own")
        if self.solvable_only:
            self.check_solver_limits("solvableOnly")
        return self

    def check_whole_game(self) -> None:
        self.check_solver_limits("allowFractions")

    def check_solver_limits(self, field: str) -> None:
        """Refuse `field`, which needs the solver, if this variant deals hands beyond it."""
        if not limits.can_solve(self.hand_size, self.step_rules):
            raise InvalidError(field, f"needs the solver, which {limits.FRACTION_LIMITS}")


def _repeats(items: Iterable[object]) -> bool:
    listed = list(items)
    return len(set(listed)) < len(listed)


def _check_piles(options: NumbersOptions) -> None:
    names = [pile.name for pile in options.piles]
    if _repeats([*names, TARGET_PILE]):
        raise InvalidError("piles", f"must have different names, none of them {TARGET_PILE}", names)
    fewest = sum(pile.fewest for pile in options.piles)
    most = min(sum(pile.most for pile in options.piles), limits.MAX_NUMBERS)
    if fewest > most:
        raise InvalidError("piles", f"must have a minDraw of at most {most} in all", fewest)
    if not fewest <= options.hand_size <= most:
        allowed = f"must be {fewest} to {most}, which is what these piles can give"
        raise InvalidError("handSize", allowed, options.hand_size)
    if options.draw:
        legal_splits(options.piles, options.hand_size, options.draw)


def _check_targets(options: NumbersOptions) -> None:
    source, written = options.target_source, options.to_dict()
    for name in _TARGET_OPTIONS:
        is_needed = name in _SOURCE_OPTIONS[source] and source is not TargetSource.PILES
        if is_needed and name not in written:
            raise InvalidError(name, f"is needed with targetSource {source}")
        if name in written and name not in _SOURCE_OPTIONS[source]:
            raise InvalidError(name, f"has no meaning with targetSource {source}", written[name])

    count = options.targets_in_round
    if source is TargetSource.CARDS:
        sets, spare = divmod(count, TARGETS_IN_SET)
        if spare or sets > MAX_SETS:
            raise InvalidError("targetCount", "must be 6, 12 or 18 for targets from cards", count)
        if not holds_sets(options.target_pile, sets):
            raise InvalidError("targetPile", f"must hold cards enough for {count} targets")
    elif source is TargetSource.RANGE:
        if not options.target_range:
            allowed = f"must be at most targetMax, {options.target_max}"
            raise InvalidError("targetMin", allowed, options.target_min)
        if count > len(options.target_range):
            allowed = f"must be at most {len(options.target_range)}, the size of the range"
            raise InvalidError("targetCount", allowed, count)
    elif source is TargetSource.PILES:
        held = len(options.possible_targets)
        drawn = max(split[-1] for split in legal_splits(options.piles, options.hand_size, {}))
        if drawn + count > held:
            cards = "cards other than 0" if 0 in options.piles[-1].cards else "cards"
            allowed = (
                f"must hold {drawn + count} {cards}: {drawn} for the hand, and then the targets"
            )
            raise InvalidError(f"piles[{len(options.piles) - 1}].cards", allowed, held)
