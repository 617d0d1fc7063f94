"""The options of Calculator Poker."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import ceil
from typing import Annotated, Any, Self

from immutabledict import immutabledict
from pydantic import Field, StrictBool, model_validator

from numdeck_service.checks import MAX_PLAYERS
from numdeck_service.errors import InvalidError, inside
from numdeck_service.options import MAX_POINTS, Choice, GameOptions, Options, whole

MAX_MULTIPLIER = 10_000
MAX_PRESSES = 6
SUM_ROUND = 3
USUAL_PLAYERS = 3

Presses = Annotated[int, whole(1, MAX_PRESSES)]


class Calculator(Choice):
    """A model of a calculator."""

    FOUR_FUNCTION = "CALCULATOR_FOUR_FUNCTION"
    SCIENTIFIC = "CALCULATOR_SCIENTIFIC"
    SCIENTIFIC_ROUNDED = "CALCULATOR_SCIENTIFIC_ROUNDED"


class NumberForm(Choice):
    """How cards are read as a number."""

    DIGITS = "NUMBER_FORM_DIGITS"
    FRACTION = "NUMBER_FORM_FRACTION"


class Neighbor(Choice):
    """Whose card number a player adds to their own."""

    NONE = "NEIGHBOR_NONE"
    NEXT = "NEIGHBOR_NEXT"
    PREVIOUS = "NEIGHBOR_PREVIOUS"


class Combination(Choice):
    """A pattern in the digits on the display."""

    NONE = "COMBINATION_NONE"
    ONE_PAIR = "COMBINATION_ONE_PAIR"
    TWO_PAIRS = "COMBINATION_TWO_PAIRS"
    THREE_OF_A_KIND = "COMBINATION_THREE_OF_A_KIND"
    THREE_PAIRS = "COMBINATION_THREE_PAIRS"
    FULL_HOUSE = "COMBINATION_FULL_HOUSE"
    TWO_TRIOS = "COMBINATION_TWO_TRIOS"
    FOUR_OF_A_KIND = "COMBINATION_FOUR_OF_A_KIND"
    FIVE_OF_A_KIND = "COMBINATION_FIVE_OF_A_KIND"
    RUN = "COMBINATION_RUN"
    PERFECT_SQUARE = "COMBINATION_PERFECT_SQUARE"
    SIX_DIFFERENT = "COMBINATION_SIX_DIFFERENT"
    SEVEN_DIFFERENT = "COMBINATION_SEVEN_DIFFERENT"
    EIGHT_DIFFERENT = "COMBINATION_EIGHT_DIFFERENT"


class ChartRow(Options):
    """What one combination scores. Whatever a row leaves out is inherited."""

    combination: Combination
    """The combination that this row is for."""
    base_points: Annotated[int, whole(0, MAX_POINTS)] | None = None
    """Its base points."""
    bonus: StrictBool | None = None
    """Whether its largest digit is added as a bonus."""


class PokerOptions(GameOptions):
    """Options of Calculator Poker."""

    deck: Annotated[tuple[Annotated[int, whole(1, 9)], ...], Field(min_length=1, max_length=200)]
    """The card values of one suit."""
    suits: Annotated[int, whole(0, 3000)]
    """Suits in the deck; 0 means the fewest that serve the table."""
    cards_per_hand: Annotated[int, whole(1, 6)]
    """Cards in a hand."""
    presses: Annotated[tuple[Presses, ...], Field(min_length=1, max_length=10)]
    """Presses of the square-root key for each round; its length is the number of rounds."""
    calculator: Calculator
    """The calculator whose display is scored."""
    chart: tuple[ChartRow, ...]
    """What each combination scores. Rows merge by combination."""
    number_form: NumberForm
    """How the cards are read as a number."""
    decimal_places: Annotated[int, whole(0, 6)]
    """How many of the cards stand after the decimal point."""
    neighbor: Neighbor
    """Whose card number each player adds to their own."""
    multiples: StrictBool
    """Whether each player multiplies by a constant, which the request then gives."""
    third_round_sum: StrictBool
    """Whether round 3 plays the sum of the playing numbers of rounds 1 and 2."""

    @cached_property
    def points(self) -> Mapping[Combination, tuple[int, bool]]:
        """The chart as base points and bonus by combination."""
        rows = {row.combination: (row.base_points or 0, bool(row.bonus)) for row in self.chart}
        return immutabledict(rows)

    @property
    def rounds(self) -> int:
        return len(self.presses)

    @property
    def most_players(self) -> int:
        """The largest table that the deck can be dealt to."""
        hands = self.suits * len(self.deck) // self.cards_per_hand
        return min(hands, MAX_PLAYERS) if self.suits else MAX_PLAYERS

    @property
    def separator(self) -> tuple[int, str] | None:
        """How many cards stand before the fraction bar or the decimal point, and that sign."""
        if self.number_form is NumberForm.FRACTION:
            return self.cards_per_hand // 2, "/"
        return (self.cards_per_hand - self.decimal_places, ".") if self.decimal_places else None

    def is_sum(self, round_number: int) -> bool:
        """Whether a round has no cards, and plays the sum of the first two instead."""
        return self.third_round_sum and round_number == SUM_ROUND

    def is_calculated(self, round_number: int) -> bool:
        """Whether a round's number takes a calculation, and so = before the square-root key."""
        is_combined = self.multiples or self.neighbor is not Neighbor.NONE
        return is_combined or self.number_form is NumberForm.FRACTION or self.is_sum(round_number)

    def suits_for(self, player_count: int) -> int:
        """The suits in the deck at a table of this size."""
        return self.suits or ceil(player_count * self.cards_per_hand / len(self.deck))

    def neighbors_of(self, seat: int, player_count: int) -> Iterator[int]:
        """The seats whose number a player may add, nearest first. The first one present counts."""
        if self.neighbor is not Neighbor.NONE:
            direction = 1 if self.neighbor is Neighbor.NEXT else -1
            for distance in range(1, player_count):
                yield (seat + direction * distance) % player_count

    def check_neighbors(self, field: str, player_count: int) -> None:
        if self.neighbor is not Neighbor.NONE and player_count < 2:
            raise InvalidError(field, "must be at least 2, so that each has a neighbor", 1)

    def check_whole_game(self) -> None:
        if self.neighbor is not Neighbor.NONE and self.most_players < 2:
            allowed = "must give enough cards for a hand and a neighbor's"
            raise InvalidError("suits", allowed, self.suits)

    def overridden(self, changes: Mapping[str, Any]) -> Self:
        inherited, changes = self.to_dict(), self.in_camel_case(changes)
        if isinstance(changes.get("chart"), list | tuple):
            changes["chart"] = _merge_chart(inherited["chart"], changes["chart"])
        return self.read(inherited | changes)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.number_form is NumberForm.FRACTION:
            if self.cards_per_hand % 2:
                raise InvalidError(
                    "cardsPerHand", "must be even for a fraction", self.cards_per_hand
                )
            if self.decimal_places:
                raise InvalidError("decimalPlaces", "must be 0 for a fraction", self.decimal_places)
        if self.decimal_places > self.cards_per_hand:
            allowed = f"must be at most cardsPerHand, {self.cards_per_hand}"
            raise InvalidError("decimalPlaces", allowed, self.decimal_places)
        if self.third_round_sum and len(self.presses) < SUM_ROUND:
            raise InvalidError("presses", "must cover three rounds for thirdRoundSum", self.presses)
        if 0 < self.suits * len(self.deck) < self.cards_per_hand:
            raise InvalidError("suits", "must give enough cards for one hand", self.suits)
        return self


def _merge_chart(
    inherited: list[dict[str, Any]], changes: Sequence[object]
) -> list[dict[str, Any]]:
    changed: dict[str, dict[str, Any]] = {}
    for index, written in enumerate(changes):
        with inside(f"chart[{index}]"):
            row = ChartRow.read(written)
            if row.combination is Combination.NONE:
                raise InvalidError("combination", "cannot be COMBINATION_NONE, which scores 0")
            if row.combination in changed:
                raise InvalidError("combination", "is given twice", row.combination.value)
        changed[row.combination] = row.to_dict()
    return [row | changed.get(row["combination"], {}) for row in inherited]
