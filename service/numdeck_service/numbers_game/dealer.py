"""The search for one of a seed's rounds. A seed keeps its rounds, so each step here is fixed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.errors import NoSuchDealError
from numdeck_service.numbers_game import dealing, solving
from numdeck_service.numbers_game.hands import HandList
from numdeck_service.numbers_game.models import NumbersDeal
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions

_MOST_DEALS = 50
_MOST_HANDS_TRIED = 5


@dataclass(frozen=True)
class Dealer:
    """Deals round `number` of a seed, passing over any deal in which nothing can be scored."""

    options: NumbersOptions
    seed: str
    number: int
    given: dealing.Given
    difficulty: Difficulty | None
    budget: Budget

    def deal(self, avoid_hands: Sequence[Cards] = ()) -> NumbersDeal:
        return next(self._deals(avoid_hands))

    def deal_unseen_targets(self, seen: Sequence[int], compared: slice) -> NumbersDeal:
        """Deal targets that the given hand has not had, or else the fewest and oldest repeats.

        Only the `compared` part of a deal's targets counts.
        """
        if self.options.fixed_targets:
            return self.deal()
        last_seen = {target: at for at, target in enumerate(seen)}

        def repeats(dealt: NumbersDeal) -> list[int]:
            """When each of its targets was last seen, the latest first."""
            targets = dealt.targets[compared]
            return sorted((last_seen[each] for each in targets if each in last_seen), reverse=True)

        deals = self._deals()
        found = [next(deals)]
        with suppress(NoSuchDealError):
            while repeats(found[-1]):
                found.append(next(deals))
        return min(found, key=lambda dealt: (len(repeats(dealt)), repeats(dealt)))

    def deal_unseen_hand(self, seen: Sequence[Cards], hands: HandList) -> NumbersDeal:
        """Deal a hand that has not been seen, or if none is left, the one seen longest ago."""
        shuffled = self._afresh()
        if not hands.has_run_out(seen):
            if self._usual and self._usual.numbers not in seen:
                return self._usual
            # Unshuffled piles go round in a cycle. A search that has just failed would fail again.
            if (self._usual or self.given.piles) and (dealt := shuffled._try(seen)):
                return dealt
        for hand in islice(hands.in_turn(self._seed(0), seen), _MOST_HANDS_TRIED):
            if dealt := self._afresh(hand)._try():
                return dealt
        if not self._usual:
            raise NoSuchDealError("found no further round: ask for another difficulty or draw")
        return self._usual

    @cached_property
    def _usual(self) -> NumbersDeal | None:
        """The deal, if there is one, that takes no notice of what has been seen."""
        return self._try()

    def _afresh(self, numbers: Cards = ()) -> "Dealer":
        return replace(self, given=self.given._replace(numbers=numbers, piles=()))

    def _try(self, avoid_hands: Sequence[Cards] = ()) -> NumbersDeal | None:
        try:
            return self.deal(avoid_hands)
        except NoSuchDealError:
            return None

    def _deals(self, avoid_hands: Sequence[Cards] = ()) -> Iterator[NumbersDeal]:
        """The round's deals in which something can be scored, and then NoSuchDealError."""
        options, given, budget = self.options, self.given, self.budget
        if not given.numbers:
            given = given._replace(avoid_hands=frozenset(avoid_hands))
        for passed_over in range(_MOST_DEALS):
            budget.check()
            dealt = dealing.deal(options, self._seed(passed_over), given, self.difficulty, budget)
            if can_score(options, dealt.numbers, dealt.targets, budget):
                yield dealt
            if given.piles:
                given = given._replace(piles=dealt.piles)
        raise NoSuchDealError("found no round in which points can be scored: choose easier targets")

    def _seed(self, passed_over: int) -> str:
        is_first = (self.number, passed_over) == (1, 0)
        return self.seed if is_first else f"{self.seed}#{self.number}.{passed_over}"


def can_score(
    options: NumbersOptions, numbers: Sequence[int], targets: Sequence[int], budget: Budget
) -> bool:
    # The first target nearly always settles it.
    return any(
        solution.points
        for some in filter(None, [targets[:1], targets[1:]])
        for solution in solving.solve(options, list(numbers), list(some), budget)
    )
