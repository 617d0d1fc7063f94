"""Going through every hand of a small variant, where a random search would miss the rare ones."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards, SeededRandom
from numdeck_service.numbers_game.criteria import Criteria
from numdeck_service.numbers_game.draw import random_splits
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions, TargetSource
from numdeck_service.numbers_game.solving import load_solver

MAX_HANDS = 2_000
_MOST_CANDIDATES = 1_000


def descending(numbers: Sequence[int]) -> Cards:
    return tuple(sorted(numbers, reverse=True))


class HandList:
    """A small variant's hands, and which of them have turned out not to suit a difficulty."""

    def __init__(
        self,
        options: NumbersOptions,
        draw: Mapping[str, int],
        difficulty: Difficulty | None,
        budget: Budget,
    ) -> None:
        self._options, self._draw = options, draw
        self._difficulty, self._budget = difficulty, budget
        self._candidates: set[Cards] = set()
        """The hands not yet found unsuitable. It is empty until the hands are gone through."""

    def has_run_out(self, seen: Sequence[Cards]) -> bool:
        """Whether it is already known that a search for any other hand would fail."""
        # Two sets of target cards may share a target, and `_may_suit` counts it only once.
        is_sure = self._options.target_source is not TargetSource.CARDS
        return is_sure and bool(self._candidates) and self._candidates.issubset(seen)

    def in_turn(self, seed: str, seen: Sequence[Cards]) -> Iterator[Cards]:
        """The hands that may suit: the unseen in the seed's order, then the seen in theirs."""
        self._candidates = self._candidates or set(self._every)
        last_seen = {hand: at for at, hand in enumerate(seen)}
        hands = self._candidates if self.has_run_out(seen) else self._shuffled(seed)
        for hand in sorted(hands, key=lambda hand: last_seen.get(hand, -1)):
            self._budget.check()
            if hand in self._candidates and self._may_suit(hand):
                yield hand
            else:
                self._candidates.discard(hand)

    def _shuffled(self, seed: str) -> Sequence[Cards]:
        return SeededRandom(seed).shuffle(self._every)

    def _may_suit(self, hand: Cards) -> bool:
        """Whether enough targets fit. A deal from any other hand would be slow to fail."""
        criteria, targets = self._criteria, self._options.possible_targets
        max_card = criteria.difficulty.max_card
        if max_card and hand[0] > max_card:
            return False
        if len(targets) > _MOST_CANDIDATES:
            return True
        fit, _ = criteria.classify(hand, targets, self._budget)
        return sum(target in fit for target in targets) >= criteria.min_targets

    @cached_property
    def _every(self) -> list[Cards]:
        """The hands that can be dealt, in a fixed order, or none if they are too many."""
        hands = list(islice(_hands(self._options, self._draw), MAX_HANDS + 1))
        return sorted(set(hands)) if len(hands) <= MAX_HANDS else []

    @cached_property
    def _criteria(self) -> Criteria:
        return Criteria.of(self._options, self._difficulty, (), frozenset())


def build_tables(options: NumbersOptions) -> None:
    """Build the solver's tables for a preset's deck now, or its first hands would be slower."""
    deck = sorted(card for pile in options.piles for card in pile.cards)
    load_solver().build_tables(list(_draws(deck, 5)), options.step_rules)


def _hands(options: NumbersOptions, draw: Mapping[str, int]) -> Iterator[Cards]:
    for split in random_splits(options.piles, options.hand_size, draw or options.draw):
        from_each_pile = [
            islice(_draws(sorted(pile.cards), count), MAX_HANDS + 1)
            for pile, count in zip(options.piles, split, strict=True)
        ]
        for drawn in product(*from_each_pile):
            yield descending(sum(drawn, start=()))


def _draws(cards: Sequence[int], count: int) -> Iterator[Cards]:
    """The different ways to take so many of these sorted cards."""
    if not count:
        yield ()
        return
    for at, card in enumerate(cards[: len(cards) - count + 1]):
        if not at or card != cards[at - 1]:
            yield from ((card, *rest) for rest in _draws(cards[at + 1 :], count - 1))
