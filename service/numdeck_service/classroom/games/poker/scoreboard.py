"""Calculator Poker on the scoreboard: the cards that each team turned over, in seat order."""

import re
from collections.abc import Sequence
from contextlib import suppress

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.board.scoreboard import DealEntries, RoundScore, Scorer, Team
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.poker.dealing import Seats
from numdeck_service.classroom.games.poker.play import MultiplierForm
from numdeck_service.errors import InvalidError
from numdeck_service.poker import Hand, PlayedHand, PokerGame, PokerPlayer, playing_number
from numdeck_service.poker.options import SUM_ROUND, Neighbor

_BETWEEN_CARDS = re.compile(r"[\s,;./-]")
_NOTHING = RoundScore(None, {})


class PokerScorer(Scorer[PokerGame]):
    @property
    def rounds_in_deal(self) -> int:
        return self.game.options.rounds

    @property
    def teams_interact(self) -> bool:
        return self.game.options.neighbor is not Neighbor.NONE

    def mark(
        self, activity: Activity, entries: DealEntries, budget: Budget
    ) -> list[list[RoundScore]]:
        rounds = range(self.rounds_in_deal)
        seats = [[self._cards(team, at) for at in rounds] for team in entries.teams]
        marked = []
        for seat, team in enumerate(entries.teams):
            hands: Sequence[Hand | PageError]
            try:
                hands = self._score(seats, seat, self._multiplier(activity, team), budget)
            except PageError as error:
                hands = [error for _ in rounds]
            marked.append([self._round_score(team, seats, seat, at, hands[at]) for at in rounds])
        return marked

    def _cards(self, team: Team, at: int) -> Cards:
        """A hand as it was typed: "382", "3 8 2", "A2/43". It is empty if it cannot be played."""
        typed = playing_number.tidy(team.entry(at).answers.get(0, "")).upper().replace("A", "1")
        if not self.game.options.is_sum(at + 1):
            with suppress(ValueError, InvalidError):
                cards = tuple(map(int, _BETWEEN_CARDS.sub("", typed)))
                playing_number.form(self.game.options, cards)
                return cards
        return ()

    def _multiplier(self, activity: Activity, team: Team) -> int | None:
        if not self.game.options.multiples:
            return None
        multiplier = activity.multiplier or MultiplierForm.from_fields(team.fields).multiplier
        if not multiplier:
            raise PageError(400, "error.no_multiplier.title", "board.poker.no_multiplier")
        return multiplier

    def _score(
        self, seats: Seats, seat: int, multiplier: int | None, budget: Budget
    ) -> Sequence[Hand]:
        """One seat's hands. The others multiply by 1, so that no fault of theirs can stop it."""
        absent: list[Cards] = [()] * self.rounds_in_deal  # a neighbour even for a lone team
        players = [
            PokerPlayer(
                multiplier=multiplier and (multiplier if other == seat else 1),
                hands=[PlayedHand(cards) for cards in hands],
            )
            for other, hands in enumerate([*seats, absent])
        ]
        try:
            return self.game.score_game(players, budget=budget).players[seat].hands
        except InvalidError:
            raise PageError(400, "error.large_multiplier.title", "board.poker.too_large") from None

    def _round_score(
        self, team: Team, seats: Seats, seat: int, at: int, hand: Hand | PageError
    ) -> RoundScore:
        options, own = self.game.options, seats[seat]
        is_sum = options.is_sum(at + 1)
        if is_sum:
            # A round that was given points, or nothing yet, has a number that is not known here.
            if not all(own[part] or team.entry(part).points == 0 for part in range(SUM_ROUND - 1)):
                return _fault(messages.word("board.poker.no_sum"))
        elif not team.entry(at).answers.get(0, "").strip():
            return _NOTHING
        elif not own[at]:
            deck = messages.listed(sorted(set(options.deck)), "or")
            return _fault(
                messages.word("board.poker.bad_cards", count=options.cards_per_hand, deck=deck)
            )
        if isinstance(hand, PageError):
            return _fault(hand.message)
        if not hand.number:
            return _NOTHING
        neighbor = next(options.neighbors_of(seat, len(seats)), None)
        lacks_neighbor = neighbor is None or not seats[neighbor][at]
        passes_over = options.neighbor is not Neighbor.NONE and not is_sum and lacks_neighbor
        return RoundScore(hand.points, {0: {"hand": hand, "passes_over": passes_over}})


def _fault(message: str) -> RoundScore:
    return RoundScore(None, {0: {"fault": message}})
