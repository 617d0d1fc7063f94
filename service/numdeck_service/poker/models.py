"""The frozen values that PokerGame takes and returns. Their fields are named as in the API."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from numdeck_service import messages
from numdeck_service.cards import Cards
from numdeck_service.poker.options import Combination


class Claim(NamedTuple):
    """A row of the recording sheet as a pupil filled it in. None is a blank column."""

    number: str | None = None
    display: str | None = None
    """The Root column."""
    combination: Combination | str | None = None
    points: int | None = None


class PlayedHand(NamedTuple):
    """One player's cards in one round. With no cards and no card number, the player was absent."""

    cards: Sequence[int] = ()
    """In the order that they were turned over."""
    card_number: str | None = None
    """In place of the cards, the number that they form: "382", "38.2", "12/43"."""
    claim: Claim | Mapping[str, Any] | None = None


class PokerPlayer(NamedTuple):
    """One seat at the table, as `deal` returns it and `score_game` takes it."""

    name: str | None = None
    multiplier: int | None = None
    hands: Sequence[PlayedHand] = ()
    """One for each round so far. A last round that is a sum needs none, unless it has a claim."""


class PokerDeal(NamedTuple):
    """The cards of a whole game, for the table or for one seat."""

    seed: str
    """Empty in one seat's deal, since it would reveal the others."""
    presses: tuple[int, ...]
    """The presses of the square-root key in each round."""
    players: tuple[PokerPlayer, ...]
    seat: int | None = None
    """Where `players` holds one seat alone: which, counted from 0."""


class Mark(StrEnum):
    """How a column was filled in, spelt as in the API."""

    RIGHT = "MARK_RIGHT"
    WRONG = "MARK_WRONG"
    BLANK = "MARK_BLANK"


class ColumnCheck(NamedTuple):
    """One column of a claim, marked."""

    mark: Mark
    message_id: str
    arguments: messages.Arguments = messages.NO_ARGUMENTS

    @property
    def message(self) -> str:
        """A sentence for the pupil. For a wrong column it names the mistake and the right entry."""
        return messages.word(self.message_id, **self.arguments)


class ClaimCheck(NamedTuple):
    """A claim, marked column by column."""

    number: ColumnCheck
    display: ColumnCheck
    combination: ColumnCheck
    points: ColumnCheck

    @property
    def correct(self) -> bool:
        """Whether at least one column is filled in, and none is wrong."""
        marks = {column.mark for column in self}
        return Mark.RIGHT in marks and Mark.WRONG not in marks


class Hand(NamedTuple):
    """A scored hand: the right row of the recording sheet."""

    number: str
    """The playing number as formed: "745", "12/43". Empty for an absent player."""
    display: str
    """What the calculator shows after the round's presses."""
    combination: Combination
    base_points: int
    bonus_points: int
    points: int
    positions: tuple[int, ...]
    """Indexes into `display` of the digits that make the combination."""
    claim_check: ClaimCheck | None = None
    """The pupil's claim for this hand, marked, if there was one."""


class RecordingSheet(NamedTuple):
    """One player's game."""

    name: str
    hands: tuple[Hand, ...]
    claim_checks: tuple[ClaimCheck, ...]
    """One for each hand, with every column blank where there was no claim."""
    total: int
    rank: int
    """1 for the highest total. Equal totals share a rank, and the next ranks are skipped."""


class ScoredGame(NamedTuple):
    """The recording sheets and the standings of a table."""

    players: tuple[RecordingSheet, ...]
    winners: tuple[int, ...]
    """The seats with the highest total: the leaders, until the game is complete."""
    complete: bool
    """Whether every player has played every round."""


class Arrangement(NamedTuple):
    """One order of some cards, and what it scores."""

    cards: Cards
    hand: Hand


class Exploration(NamedTuple):
    """What some cards score in every distinct order, best first."""

    arrangements: tuple[Arrangement, ...]
    mean_points: float
