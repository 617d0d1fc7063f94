"""What a teacher gives beside the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from starlette.datastructures import QueryParams

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.board import short_address
from numdeck_service.classroom.games.numbers.dealing import deal_round
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.play.open import MAX_ROUNDS, Link
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.variants import AnyGame, Catalogue


class Round(NamedTuple):
    """A hand and the targets that were dealt with it. Either may be unknown."""

    numbers: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    number: int = 0
    """In a link, from 1."""


@dataclass(frozen=True)
class Choices:
    """How to mark the file. A column is its letter or its header. What is empty is found."""

    game: NumbersGame
    source: Round | Link
    other_games: Sequence[AnyGame] = ()
    """The variants that may have been meant, where none was chosen."""
    targets: Sequence[int] = ()
    sheet: str = ""
    encoding: str = ""
    name_columns: Sequence[str] = ()
    id_column: str = ""
    answer_columns: Sequence[str] = ()
    counts: CountedAttempt = CountedAttempt.BEST
    merges_names: bool = False
    """Whether rows that have one name and no ID are one pupil's."""
    is_confirmed: bool = False
    """Whether to mark in spite of doubts."""

    @property
    def hand_size(self) -> int:
        return len(self._given_hand) or self.game.options.hand_size

    @property
    def has_zeros(self) -> bool:
        """Whether a card may be 0."""
        return 0 in self._given_hand or any(0 in pile.cards for pile in self.game.options.piles)

    @property
    def _given_hand(self) -> Sequence[int]:
        return (self.source if isinstance(self.source, Round) else self.source.activity).numbers

    def rounds(self, budget: Budget) -> Iterator[Round]:
        """The one round that was given, or those of a link from its `round` on."""
        if isinstance(given := self.source, Round):
            yield given._replace(targets=given.targets or self.game.options.fixed_targets)
            return
        dealt = None
        for number in range(1, MAX_ROUNDS + 1):
            dealt = deal_round(given.activity, given.seed, number, budget, after=dealt)
            if number >= (given.round or 1):
                yield Round(tuple(dealt.numbers), tuple(dealt.targets), number)


def read_link(address: str, games: Catalogue) -> Link:
    """A link to play or to the board, or a short address. It is only read, and never followed."""
    address = address.strip().partition("#")[0]
    limits.check_address(address.encode(errors="replace"))
    code = short_address.code_in(address)
    query = address.split("?", 1)[-1] if code is None else short_address.read(code)
    link = Link.from_fields(QueryParams(query), games)
    game = numbers_game(link.activity.game)
    if link.activity.players_call:
        raise UnclearError(Choice.NUMBERS, "mark.hand.players_call", variant=game.name)
    return link


def numbers_game(game: AnyGame) -> NumbersGame:
    if not isinstance(game, NumbersGame):
        raise UnclearError(Choice.NUMBERS, "mark.hand.poker", variant=game.name)
    return game
