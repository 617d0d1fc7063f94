"""Calculator Poker: order the cards, turn them over, take the root, fill in the sheet."""

from collections.abc import Mapping, Sequence

from numdeck import v1
from numdeck_service.api import CallError
from numdeck_service.classroom.activity import bad_choice, whole_number
from numdeck_service.classroom.dealing import deal_poker, neighbour_seat, score_poker
from numdeck_service.classroom.play.game import Aside, Game, Move
from numdeck_service.classroom.play.sitting import Row, View, require
from numdeck_service.classroom.site import PageError
from numdeck_service.poker.options import MAX_MULTIPLIER, MAX_PRESSES, SUM_ROUND

_KEPT_OF_A_COLUMN = 40
_NO_HANDS_POINTS = -1
"""Stands for points that are not a number, so that they are marked wrong and not blank."""
_WHAT_IF_ROWS = 24

Seats = list[list[list[int]]]


class PokerGame(Game):
    def moves(self) -> Mapping[str, Move]:
        if self.progress.handed_in:
            return {}
        if self._config.multiples and not self._multiplier:
            return {"multiply": self._choose_multiplier}
        if len(self.progress.orders) < self.progress.round:
            return {"turn": self._turn}
        if len(self.progress.rows) < self.progress.round:
            return {"root": self._press_root, "record": self._record}
        return {"next": self._next_round} if self.progress.round < self._rounds else {}

    def take_sheet(self) -> None:
        if len(self.progress.rows) < len(self.progress.orders):
            row = {name: self.fields.get(name, "")[:_KEPT_OF_A_COLUMN] for name in Row.model_fields}
            self.progress.rows.append(Row(**row))

    async def grade(self) -> tuple[int, int]:
        """One mark for each column of each row, so the luck of the cards plays no part."""
        game = await self._score(await self._seats(self._rounds))
        return _columns_right(game), self._rounds * len(Row.model_fields)

    async def view(self) -> View:
        moves = self.moves()
        if "multiply" in moves:
            return View("poker/multiplier.html")
        if "turn" in moves:
            return View("poker/order.html", await self._table(self.progress.round - 1))
        if "record" in moves:
            return View("poker/record.html", await self._table(self.progress.round))
        table = await self._table(self.progress.round, what_if_from=self.progress.round)
        return View("poker/review.html", table)

    async def result(self) -> View:
        if self._config.multiples and not self._multiplier:
            return await self.view()
        return View("poker/result.html", await self._table(self._rounds, what_if_from=1))

    @property
    def _config(self) -> v1.PokerConfig:
        return self.sitting.variant.config.poker

    @property
    def _rounds(self) -> int:
        return len(self._config.presses)

    @property
    def _multiplier(self) -> int | None:
        return self.sitting.activity.multiplier or self.progress.multiplier

    async def _seats(self, rounds: int) -> Seats:
        """The cards of the first rounds, with the player's in the order chosen."""
        rows, orders = len(self.progress.rows), len(self.progress.orders)
        require(self.progress.round - 1 <= rows <= orders <= self.progress.round <= self._rounds)
        seats = await deal_poker(self.site.call, self.sitting.variant, self.sitting.ticket.seed)
        for cards, order in zip(seats[0], self.progress.orders, strict=False):
            require(sorted(order) == list(range(len(cards))))
            cards[:] = [cards[place] for place in order]
        return [hands[:rounds] for hands in seats]

    async def _score(self, seats: Seats) -> v1.ScoreGameResponse:
        claims = [_claim(row) for row in self.progress.rows]
        return await score_poker(self.site.call, self.variant, seats, self._multiplier, claims)

    async def _table(self, rounds: int, what_if_from: int | None = None) -> dict[str, object]:
        """What the templates show of the first rounds, which are all face up."""
        seats = await self._seats(rounds)
        game = await self._score(seats)
        neighbour = neighbour_seat(self._config, len(seats))
        what_if = {}
        if what_if_from and self.sitting.shows_solutions:
            for number in range(what_if_from, rounds + 1):
                if seats[0][number - 1]:
                    what_if[number] = await self._what_if(seats, neighbour, number)
        return {
            "config": self._config,
            "multiplier": self._multiplier,
            "seats": seats,
            "neighbour": neighbour,
            "game": game,
            "columns_right": _columns_right(game),
            "what_if": what_if,
        }

    async def _what_if(
        self, seats: Seats, neighbour: int | None, number: int
    ) -> Sequence[v1.Arrangement]:
        """The best orders of the player's cards, and the one that was played."""
        cards = seats[0][number - 1]
        request = v1.ExploreHandRequest(
            variant=self.variant,
            cards=cards,
            round=number,
            multiplier=self._multiplier,
            neighbor_cards=None if neighbour is None else seats[neighbour][number - 1],
        )
        table = (await self.site.call(request)).arrangements
        return [row for at, row in enumerate(table) if at < _WHAT_IF_ROWS or row.cards == cards]

    async def _choose_multiplier(self) -> None:
        self.progress.multiplier = whole_number(self.fields, "multiplier", MAX_MULTIPLIER)
        if not self.progress.multiplier:
            raise PageError(400, "Choose a multiplier", "Type a whole number, such as your age.")
        # Better to hear now than in the last round that it overflows the calculator.
        seats = await self._seats(self._rounds)
        seats[0] = [sorted(cards, reverse=True) for cards in seats[0]]
        try:
            await self._score(seats)
        except CallError as error:
            if not error.fault:
                raise
            message = "Your numbers would not fit on the calculator."
            raise PageError(400, "Choose a smaller multiplier", message) from None

    async def _turn(self) -> None:
        as_dealt = "".join(map(str, range(self._config.cards_per_hand)))
        order = self.fields.get("order") or as_dealt
        if sorted(order) != list(as_dealt):
            raise bad_choice("The order", f"the places {as_dealt}, each once", order)
        self.progress.orders.append([int(place) for place in order])
        self.sitting.start_clock()

    async def _press_root(self) -> Aside:
        """The display after some presses on whatever was keyed in, right or wrong."""
        presses = whole_number(self.fields, "presses", MAX_PRESSES) or 1
        config = v1.Config(poker=v1.PokerConfig(presses=[presses], third_round_sum=False))
        keyed = self.fields.get("keyed", "")
        request = v1.ScoreHandRequest(variant=self.variant, config=config, number=keyed)
        return {"display": (await self.site.call(request)).hand.display}

    async def _record(self) -> None:
        self.take_sheet()

    async def _next_round(self) -> None:
        self.progress.round += 1
        if self._config.third_round_sum and self.progress.round == SUM_ROUND:
            self.progress.orders.append([])


def _claim(row: Row) -> v1.Claim:
    claim = v1.Claim(number=row.number, display=row.root)
    if row.combination:
        try:
            claim.combination = v1.Combination.Value(row.combination)
        except ValueError:
            raise bad_choice("The combination", "one on the chart", row.combination) from None
    if points := row.points.strip():
        claim.points = int(points) if points.isdecimal() and len(points) < 9 else _NO_HANDS_POINTS
    return claim


def _columns_right(game: v1.ScoreGameResponse) -> int:
    return sum(
        column.mark == v1.Mark.MARK_RIGHT
        for check in game.players[0].claim_checks
        for column in (check.number, check.display, check.combination, check.points)
    )
