"""Calculator Poker: order the cards, turn them over, take the root, fill in the sheet."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import ValidationInfo, field_validator

from numdeck_service.classroom.activity import Multiplier
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.forms import Form, between, not_allowed
from numdeck_service.classroom.games.poker.dealing import (
    Seats,
    deal_poker,
    neighbor_seat,
    score_poker,
)
from numdeck_service.classroom.games.poker.progress import PokerProgress, SheetRow
from numdeck_service.classroom.games.poker.recording_sheet import claim_in, tally
from numdeck_service.classroom.games.poker.unfinished import earlier_rows
from numdeck_service.classroom.play.controller import Controller, Move, PartialReply, View, require
from numdeck_service.errors import InvalidError
from numdeck_service.poker import Arrangement, Claim, Mark, PokerGame, ScoredGame
from numdeck_service.poker.options import MAX_PRESSES

_WHAT_IF_ROWS = 24


class MultiplierForm(Form):
    multiplier: Multiplier = None


class OrderForm(Form):
    """The order of the player's cards. Its context is their places as dealt: "012"."""

    unstripped = frozenset({"order"})

    order: str = ""

    @field_validator("order")
    @classmethod
    def _has_each_place_once(cls, order: str, info: ValidationInfo) -> str:
        if "".join(sorted(order)) != info.context:
            raise not_allowed(places=info.context)
        return order


class RootForm(Form):
    """What was keyed into the calculator, and the presses of the root key that followed."""

    unstripped = frozenset({"keyed"})

    keyed: str = ""
    presses: Annotated[int, between(1, MAX_PRESSES)] = 1


class PokerController(Controller[PokerGame, PokerProgress]):
    def moves(self) -> Mapping[str, Move]:
        if self.progress.handed_in:
            return {}
        if self._awaits_multiplier:
            return {"multiply": self._choose_multiplier}
        if len(self.progress.orders) < self.progress.round:
            return {"turn": self._turn}
        if len(self.progress.rows) < self.progress.round:
            return {"save": self.save, "root": self._press_root, "record": self._record}
        return {"next": self._next_round} if self.progress.round < self._rounds else {}

    def save_sheet(self) -> None:
        if len(self.progress.rows) < len(self.progress.orders):
            row = SheetRow.from_fields(self.fields)
            for name, text in self.progress.open_row or ():
                if not getattr(row, name).startswith(text):
                    self.keep_erased(name, text)
            self.progress.open_row = row

    def keep_erased(self, name: str, text: str) -> None:
        erased = dict(self.progress.erased)
        if name in erased and not erased[name].startswith(text):
            self.progress.erased = SheetRow.from_fields(erased | {name: text})

    def close_sheet(self, is_cut_short: bool) -> None:
        progress = self.progress
        if last := progress.open_row:
            row = self._best(last) if is_cut_short else last
            progress.rows = [*progress.rows, row]
            progress.restored = [at for at, column in enumerate(row) if column not in last]
        progress.open_row, progress.erased = None, SheetRow()

    def view(self) -> View:
        moves, number = self.moves(), self.progress.round
        if "multiply" in moves:
            return View("poker/multiplier.html")
        if "turn" in moves:
            return View("poker/order.html", self._face_up(number - 1))
        if "record" in moves:
            return View("poker/record.html", self._face_up(number))
        return View("poker/review.html", self._face_up(number, what_if_from=number))

    def result(self) -> View:
        if self._awaits_multiplier:
            return self.view()
        return View("poker/result.html", self._face_up(self._rounds, what_if_from=1))

    @property
    def _rounds(self) -> int:
        return self.game.options.rounds

    @property
    def _multiplier(self) -> int | None:
        return self.attempt.activity.multiplier or self.progress.multiplier

    @property
    def _awaits_multiplier(self) -> bool:
        return self.game.options.multiples and not self._multiplier

    def _seats(self, rounds: int) -> Seats:
        """The cards of the first rounds, with the player's in the order chosen."""
        rows, orders = len(self.progress.rows), len(self.progress.orders)
        require(self.progress.round - 1 <= rows <= orders <= self.progress.round <= self._rounds)
        seats = deal_poker(self.game, self.attempt.ticket.seed)
        for at, order in enumerate(self.progress.orders):
            cards = seats[0][at]
            require(sorted(order) == list(range(len(cards))))
            seats[0][at] = tuple(cards[place] for place in order)
        return [hands[:rounds] for hands in seats]

    def _score(self, seats: Seats, *further: SheetRow) -> ScoredGame:
        claims = [claim_in(row) for row in (*self.progress.rows, *further)]
        return score_poker(self.game, seats, self._multiplier, self.budget, claims)

    def _best(self, row: SheetRow) -> SheetRow:
        """The row, with each column that is wrong in any earlier state that was right."""
        seats = self._seats(self.progress.round)
        right: dict[str, str] = {}
        for version in [*earlier_rows(row, self.progress.erased), row]:
            marked = self._score(seats, version).players[0].claim_checks[len(self.progress.rows)]
            checks = zip(version, marked, strict=True)
            right |= {name: text for (name, text), check in checks if check.mark is Mark.RIGHT}
        return row.model_copy(update=right)

    def _marks(self, scored: ScoredGame) -> tuple[int, int]:
        """The columns that are right, and those of a whole sheet. The cards' luck plays no part."""
        checks = scored.players[0].claim_checks
        right = sum(column.mark is Mark.RIGHT for check in checks for column in check)
        return right, self._rounds * len(Claim._fields)

    def _face_up(self, rounds: int, what_if_from: int | None = None) -> dict[str, object]:
        """The templates' values for the first rounds, whose cards are all face up."""
        seats = self._seats(rounds)
        scored = self._score(seats)
        neighbor = neighbor_seat(self.game, seats)
        what_if = {}
        if what_if_from and self.attempt.shows_solutions:
            for number in range(what_if_from, rounds + 1):
                if not self.game.options.is_sum(number):
                    what_if[number] = self._what_if(seats, neighbor, number)
        return {
            "multiplier": self._multiplier,
            "seats": seats,
            "neighbor": neighbor,
            "scored": scored,
            "marks": self._marks(scored),
            "tally": tally(self.progress.rows, scored),
            "what_if": what_if,
        }

    def _what_if(self, seats: Seats, neighbor: int | None, number: int) -> Sequence[Arrangement]:
        """The best orders of the player's cards, and the one that was played."""
        cards = seats[0][number - 1]
        neighbor_cards = () if neighbor is None else seats[neighbor][number - 1]
        self.budget.check()
        explored = self.game.explore(
            cards, round=number, multiplier=self._multiplier, neighbor_cards=neighbor_cards
        )
        orders = enumerate(explored.arrangements)
        return [order for at, order in orders if at < _WHAT_IF_ROWS or order.cards == cards]

    def _choose_multiplier(self) -> None:
        self.progress.multiplier = MultiplierForm.from_fields(self.fields).multiplier
        if not self.progress.multiplier:
            raise PageError(400, "error.no_multiplier.title", "error.no_multiplier")
        # Better to hear now than in the last round that it overflows the calculator.
        seats = self._seats(self._rounds)
        seats[0] = [tuple(sorted(cards, reverse=True)) for cards in seats[0]]
        try:
            self._score(seats)
        except InvalidError:
            raise PageError(400, "error.large_multiplier.title", "error.large_multiplier") from None

    def _turn(self) -> None:
        as_dealt = "".join(map(str, range(self.game.options.cards_per_hand)))
        order = OrderForm.from_fields(self.fields, as_dealt).order or as_dealt
        self.progress.orders = [*self.progress.orders, [int(place) for place in order]]
        self.attempt.start_clock()

    def _press_root(self) -> PartialReply:
        """The display after some presses on whatever was keyed in, right or wrong."""
        pressed = RootForm.from_fields(self.fields)
        return {"display": self.game.press_root(pressed.keyed, pressed.presses)}

    def _record(self) -> None:
        self.save_sheet()
        self.close_sheet(is_cut_short=False)

    def _next_round(self) -> None:
        self.progress.round += 1
        if self.game.options.is_sum(self.progress.round):
            self.progress.orders = [*self.progress.orders, []]
