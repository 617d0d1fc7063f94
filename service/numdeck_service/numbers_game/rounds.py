"""A seed's rounds, each following from the one before. Links rely on every step here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.errors import InvalidError, NoSuchDealError
from numdeck_service.numbers_game.dealer import Dealer, can_score
from numdeck_service.numbers_game.dealing import Given
from numdeck_service.numbers_game.draw import legal_splits
from numdeck_service.numbers_game.hands import HandList, descending
from numdeck_service.numbers_game.limits import MAX_SEEN
from numdeck_service.numbers_game.models import DealtRound, NumbersDeal, NumbersHand
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions, TargetSource
from numdeck_service.numbers_game.solving import check_within_limits

_FALLBACK_SEED = "checked"

Item = TypeVar("Item")


class OwnPuzzleError(NoSuchDealError):
    """The caller's own numbers or targets give no round in which points can be scored."""


@dataclass(frozen=True)
class Rounds:
    """The rounds of one seed.

    The caller's own `numbers`, or `targets`, are half a puzzle, and stay in every round. A whole
    puzzle is only the first round, and the variant's usual deals follow it.
    """

    options: NumbersOptions
    seed: str
    budget: Budget
    numbers: Cards = ()
    targets: tuple[int, ...] = ()
    difficulty: Difficulty | None = None
    draw: Mapping[str, int] = field(default_factory=dict)
    keep_numbers: bool = False

    def check_arguments(self) -> None:
        """Raise InvalidError if the variant cannot deal such rounds."""
        check_within_limits(self.numbers, self.options.step_rules)
        if self.draw and self._has_own_hand:
            raise InvalidError("draw", "cannot go with numbers that stay in every round")
        legal_splits(self.options.piles, self.options.hand_size, self.draw)

    def deal(self, number: int, after: DealtRound | None = None) -> DealtRound:
        """Deal each round from the first, or from the one `after`, and give round `number`."""
        dealt = after or _remembered(self.deal_avoiding((), 1))
        while dealt.round < number:
            dealt = self._next(dealt)
        return dealt

    def deal_avoiding(
        self, hands: Sequence[Cards], number: int, after: DealtRound | None = None
    ) -> DealtRound:
        """Deal round `number` with none of these hands, for a caller that remembers them itself."""
        if self._is_whole_puzzle and number == 1:
            return self._whole_puzzle()
        dealer = self._dealer(number, after)
        try:
            dealt = dealer.deal(hands)
        except NoSuchDealError:
            if hands or not self._may_fall_back:
                raise
            dealt = self._fallback()
        return self._as_round(dealer, dealt)

    def check_own_puzzle(self) -> DealtRound | NumbersDeal:
        """A deal that proves that every seed has a first round. Raises OwnPuzzleError if none."""
        return self._whole_puzzle() if self._is_whole_puzzle else self._fallback()

    def _next(self, after: DealtRound) -> DealtRound:
        dealer = self._dealer(after.round + 1, after)
        seen_hands = [tuple(hand.numbers) for hand in after.seen_hands]
        seen_targets: list[int] = []
        try:
            if dealer.given.numbers:
                # A link with its own hand keeps its rounds, which differ in their first targets.
                compared = slice(1 if self._has_own_hand else None)
                seen_targets = _ending_with(after.seen_targets, after.targets[compared])
                dealt = dealer.deal_unseen_targets(seen_targets, compared)
            else:
                dealt = dealer.deal_unseen_hand(seen_hands, self._hands)
        except NoSuchDealError:
            if not self._may_fall_back:
                raise
            dealt = self._fallback()
        except InvalidError as error:
            if error.field.startswith(("numbers", "piles")):
                error.move_under("after")
            raise
        if self._gets_new_targets and set(dealt.targets) <= set(seen_targets):
            return replace(self, keep_numbers=False)._next(after)  # the kept hand is played out
        return _remembered(self._as_round(dealer, dealt), seen_hands, seen_targets)

    def _dealer(self, number: int, after: DealtRound | None) -> Dealer:
        kept = after.numbers if after and self.keep_numbers else ()
        hand = self.numbers if self._has_own_hand else kept
        if self.numbers and hand:
            options = self._options if self._has_own_hand else _with_hand(self.options, hand)
            given = Given({}, hand, ())
        else:
            piles = after.piles if after and not self.difficulty else ()
            options, given = self._options, Given(self.draw, hand, (), piles)
        return Dealer(options, self.seed, number, given, self.difficulty, self.budget)

    def _as_round(self, dealer: Dealer, dealt: NumbersDeal) -> DealtRound:
        numbers, piles = dealt.numbers, dealt.piles
        if self.numbers and dealer.given.numbers:
            # The order is the caller's, and the piles were not the variant's.
            numbers, piles = tuple(dealer.given.numbers), ()
        return DealtRound(
            dealer.number, numbers, dealt.targets, dealt.target_sets, piles, dealt.time_limit
        )

    def _whole_puzzle(self) -> DealtRound:
        targets = self.targets or self.options.fixed_targets
        if not can_score(self.options, self.numbers, targets, self.budget):
            raise OwnPuzzleError("these numbers come near no target: name other numbers or targets")
        return DealtRound(1, self.numbers, targets, time_limit=self.options.duration)

    def _fallback(self) -> NumbersDeal:
        """One fixed deal of half a puzzle, for any seed that finds no other."""
        given = Given({}, self.numbers, ())
        dealer = Dealer(self._options, _FALLBACK_SEED, 1, given, self.difficulty, self.budget)
        try:
            return dealer.deal()
        except NoSuchDealError:
            own, dealt = ("numbers", "targets") if self.numbers else ("targets", "numbers")
            advice = f"name other {own}" + (", or another difficulty" if self.difficulty else "")
            raise OwnPuzzleError(f"found no {dealt} that suit these {own}: {advice}") from None

    @property
    def _is_whole_puzzle(self) -> bool:
        return bool(self.numbers and (self.targets or self.options.fixed_targets))

    @property
    def _has_own_hand(self) -> bool:
        """Whether the caller's numbers are the hand of every round."""
        return bool(self.numbers) and not self._is_whole_puzzle

    @property
    def _gets_new_targets(self) -> bool:
        """Whether a dealt hand is kept for the sake of other targets."""
        return self.keep_numbers and not (self._has_own_hand or self._options.fixed_targets)

    @property
    def _may_fall_back(self) -> bool:
        is_half_puzzle = bool(self.numbers or self.targets) and not self._is_whole_puzzle
        return is_half_puzzle and not (self.draw or self.keep_numbers)

    @cached_property
    def _options(self) -> NumbersOptions:
        """The variant, changed to take any half of a puzzle."""
        if self._has_own_hand:
            return _with_hand(self.options, self.numbers)
        if self.targets and not self.numbers:
            fixed = {"target_source": TargetSource.FIXED, "fixed_targets": list(self.targets)}
            return self.options.overridden(fixed)
        return self.options

    @cached_property
    def _hands(self) -> HandList:
        return HandList(self._options, self.draw, self.difficulty, self.budget)


def _remembered(
    dealt: DealtRound, hands: Sequence[Cards] = (), targets: Sequence[int] = ()
) -> DealtRound:
    """The round with what was seen before it, and its own hand."""
    seen = map(NumbersHand, _ending_with(hands, [descending(dealt.numbers)]))
    return dealt._replace(seen_hands=tuple(seen), seen_targets=tuple(targets))


def _ending_with(seen: Iterable[Item], latest: Sequence[Item]) -> list[Item]:
    """Each item once, in the order last seen, as far back as is remembered."""
    latest_first = dict.fromkeys(reversed([*seen, *latest]))
    return list(latest_first)[:MAX_SEEN][::-1]


def _with_hand(options: NumbersOptions, numbers: Sequence[int]) -> NumbersOptions:
    """The variant with one pile, of just these numbers, and any pile that its targets come from."""
    piles: list[dict[str, object]] = [{"name": "hand", "cards": list(numbers)}]
    if options.target_source is TargetSource.PILES:
        piles += [{"name": "deck", "cards": list(options.piles[-1].cards), "max_draw": 0}]
    return options.overridden({"piles": piles, "hand_size": len(numbers), "draw": {}})
