"""The search for one round of the numbers game. A seed keeps its deal, so each step is fixed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards, SeededRandom
from numdeck_service.classroom.activity import STAR_LEVELS
from numdeck_service.classroom.errors import PageError
from numdeck_service.errors import InvalidError, NoSuchDealError
from numdeck_service.numbers_game import NumbersDeal, NumbersGame, Pile, hands
from numdeck_service.numbers_game.options import Difficulty

_MOST_REDEALS = 50
_MOST_HANDS_TRIED = 5


class NoDealError(PageError):
    """The dealer found no round."""


@dataclass(frozen=True)
class Dealer:
    """Deals round `number` of a seed."""

    game: NumbersGame
    level: str
    seed: str
    number: int
    budget: Budget
    split: Mapping[str, int] = field(default_factory=dict)
    numbers: Sequence[int] = ()
    """The hand, if it is settled."""
    piles: Sequence[Pile] = ()
    """As the last round left them, if they are not to be shuffled."""

    def deal(self, avoid_hands: Sequence[Sequence[int]] = ()) -> NumbersDeal:
        """Deal, passing over any round in which nothing can be scored."""
        return next(self._deals(avoid_hands))

    def deal_unmet_target(self, met: Sequence[int]) -> NumbersDeal:
        """Deal a settled hand a first target that it has not met, or the one met longest ago."""
        deals = self._deals()
        found = [next(deals)]
        with suppress(NoDealError):
            while found[-1].targets[0] in met:
                found.append(next(deals))
            return found[-1]
        return min(found, key=lambda dealt: met.index(dealt.targets[0]))

    def deal_unmet(self, met: Sequence[Cards]) -> NumbersDeal:
        """Deal a hand that has not been met, or if none is left, the one met longest ago."""
        if self.numbers or not met:
            return self.deal()
        usual = self._try()
        if usual and usual.numbers not in met:
            return usual
        # Unshuffled piles go round in a cycle. A search that has just failed would fail again.
        shuffled = replace(self, piles=())
        if (usual or self.piles) and (dealt := shuffled._try(met)):
            return dealt
        for hand in islice(self._hands_in_turn(met), _MOST_HANDS_TRIED):
            if dealt := replace(shuffled, numbers=hand)._try():
                return dealt
        if not usual:
            why = "error.no_deal.difficulty" if self.level else "error.no_deal.points"
            raise NoDealError(400, "error.no_deal.title", why)
        return usual

    def _deals(self, avoid_hands: Sequence[Sequence[int]] = ()) -> Iterator[NumbersDeal]:
        """The round's deals in which something can be scored, and then NoDealError."""
        piles = self.piles
        for redeals in range(_MOST_REDEALS):
            dealt = self._turn(redeals, piles, () if self.numbers else avoid_hands)
            if can_score(self.game, dealt.numbers, dealt.targets, self.budget):
                yield dealt
            if piles:
                piles = dealt.piles
        raise NoDealError(400, "error.no_deal.title", "error.no_deal.points")

    def _try(self, avoid_hands: Sequence[Cards] = ()) -> NumbersDeal | None:
        try:
            return self.deal(avoid_hands)
        except NoDealError:
            return None

    def _hands_in_turn(self, met: Sequence[Cards]) -> Iterator[Cards]:
        """The hands that may suit, if the variant has few: the unmet, then the met in order."""
        options = self.game.options
        every = SeededRandom(self._seed(0)).shuffle(hands.every_hand(options, self.split))
        last_met = {hand: at for at, hand in enumerate(met)}
        in_turn = sorted(every, key=lambda hand: last_met.get(hand, -1))
        return hands.may_suit(options, self._difficulty, in_turn, self.budget)

    @property
    def _difficulty(self) -> Difficulty | None:
        if stars := STAR_LEVELS.get(self.level):
            return Difficulty.read({"min_stars": stars, "max_stars": stars})
        return Difficulty.read({"level": self.level}) if self.level else None

    def _seed(self, redeals: int) -> str:
        is_first = (self.number, redeals) == (1, 0)
        return self.seed if is_first else f"{self.seed}#{self.number}.{redeals}"

    def _turn(
        self, redeals: int, piles: Sequence[Pile], avoid_hands: Sequence[Sequence[int]]
    ) -> NumbersDeal:
        try:
            return self.game.deal(
                self._seed(redeals),
                draw=self.split,
                numbers=self.numbers,
                piles=piles,
                difficulty=self._difficulty,
                avoid_hands=avoid_hands,
                budget=self.budget,
            )
        except NoSuchDealError:
            raise NoDealError(400, "error.no_deal.title", "error.no_deal.difficulty") from None
        except InvalidError as error:
            if not error.field.startswith("draw"):
                raise
            count = self.game.options.hand_size
            raise PageError(400, "error.call.title", "error.call", count=count) from None


def can_score(
    game: NumbersGame, numbers: Sequence[int], targets: Sequence[int], budget: Budget
) -> bool:
    # The first target nearly always settles it.
    return any(
        solution.points
        for some in filter(None, [targets[:1], targets[1:]])
        for solution in game.solve(numbers, some, budget=budget)
    )
