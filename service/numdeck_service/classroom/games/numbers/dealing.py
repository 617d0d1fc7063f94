"""The deals behind a seed. Links and printed keys rely on them, so each step here is fixed."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field

from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.numbers.dealer import Dealer, NoDealError, can_score
from numdeck_service.classroom.limits import BoundedInt, at_most
from numdeck_service.numbers_game import NumbersDeal, NumbersGame, Pile, TargetSet
from numdeck_service.numbers_game.hands import descending
from numdeck_service.numbers_game.limits import MAX_NUMBERS, MAX_PILES, MAX_TARGETS
from numdeck_service.numbers_game.options import TargetSource
from numdeck_service.numbers_game.targets import CARDS_IN_SET, MAX_SETS, targets_of

MAX_HANDS_MET = 200
_CHECKED_SEED = "checked"
_MOST_CARDS_IN_A_PILE = 200

Met = TypeVar("Met")
PileName = Annotated[str, Field(max_length=40)]
_PileCards = Annotated[list[BoundedInt], at_most(_MOST_CARDS_IN_A_PILE)]
_Hand = Annotated[tuple[BoundedInt, ...], at_most(MAX_NUMBERS)]
_Digit = Annotated[int, Field(ge=0, le=9)]
_TargetCards = Annotated[list[_Digit], at_most(CARDS_IN_SET), Field(min_length=CARDS_IN_SET)]


class NumbersRound(BaseModel):
    """One round of the numbers game, as a page's progress stores it."""

    numbers: Annotated[list[BoundedInt], at_most(MAX_NUMBERS)]
    targets: Annotated[list[BoundedInt], at_most(MAX_TARGETS)]
    target_cards: Annotated[list[_TargetCards], at_most(MAX_SETS)]
    piles: Annotated[dict[PileName, _PileCards], at_most(MAX_PILES + 1)]
    """The piles of numbers, and any pile of target cards."""
    hands_met: Annotated[list[_Hand], at_most(MAX_HANDS_MET)] = []
    """The different hands so far, each in descending order, and this round's last."""
    targets_met: Annotated[list[BoundedInt], at_most(MAX_HANDS_MET)] = []
    """The same for each round's first target, where the teacher's numbers stay."""

    @property
    def target_sets(self) -> list[TargetSet]:
        """The targets by the cards that gave them, or all together if no cards did."""
        sets = [TargetSet(cards, targets_of(cards)) for cards in map(tuple, self.target_cards)]
        return sets or [TargetSet((), tuple(self.targets))]


def deal_round(
    activity: Activity,
    seed: str,
    number: int,
    budget: Budget,
    *,
    after: NumbersRound | None = None,
    split: Mapping[str, int] | None = None,
    keep_numbers: bool = False,
    avoid_hands: Sequence[Sequence[int]] | None = None,
) -> NumbersRound:
    """Deal round `number` of a seed, passing over any deal in which nothing can be scored.

    A teacher's numbers, or targets, stay in every round. A whole puzzle is only the first round,
    and the variant's own deals follow it.

    A hand comes again only when it is kept, or no other is left. A caller that gives
    `avoid_hands`, even none, sees to that itself.
    """
    met = after.hands_met if after and avoid_hands is None else []
    keeps_hand = activity.is_half_puzzle and bool(activity.numbers)
    targets_met = after.targets_met if after else []
    if activity.is_whole_puzzle and number == 1:
        round_ = _whole_puzzle(activity, budget)
    else:
        dealer = _dealer(activity, seed, number, budget, after, split, keep_numbers)
        try:
            if keeps_hand and targets_met:
                dealt = dealer.deal_unmet_target(targets_met)
            else:
                dealt = dealer.deal(avoid_hands) if avoid_hands else dealer.deal_unmet(met)
        except NoDealError:
            if split or keep_numbers or avoid_hands or not activity.is_half_puzzle:
                raise
            dealt = _checked_deal(activity, budget)
        round_ = _as_round(dealt)
        if activity.numbers and dealer.numbers:
            # The order is the teacher's, and the piles were not the variant's.
            round_.numbers, round_.piles = list(dealer.numbers), {}
    if avoid_hands is None:
        round_.hands_met = _ending_with(met, descending(round_.numbers))
        round_.targets_met = _ending_with(targets_met, round_.targets[0]) if keeps_hand else []
    return round_


def round_at(activity: Activity, seed: str, number: int, budget: Budget) -> NumbersRound:
    """Round `number` of a seed, where the dealer calls every split and no hand is kept."""
    round_ = deal_round(activity, seed, 1, budget)
    for later in range(2, number + 1):
        round_ = deal_round(activity, seed, later, budget, after=round_)
    return round_


def check_puzzle(activity: Activity, budget: Budget) -> None:
    """Refuse a teacher's numbers or targets unless every seed then has a round that can be scored.

    The round is also solved, so that one too slow to mark runs out of time now and not in a lesson.
    """
    if activity.has_own_puzzle:
        assert isinstance(activity.game, NumbersGame)
        dealt = (_whole_puzzle if activity.is_whole_puzzle else _checked_deal)(activity, budget)
        activity.game.solve(dealt.numbers, dealt.targets, gentle=True, budget=budget)


def _ending_with(met: Sequence[Met], latest: Met) -> list[Met]:
    return [*(each for each in met if each != latest), latest][-MAX_HANDS_MET:]


def _whole_puzzle(activity: Activity, budget: Budget) -> NumbersRound:
    game, numbers = activity.game, list(activity.numbers)
    assert isinstance(game, NumbersGame)
    targets = list(activity.targets or game.options.fixed_targets)
    if not can_score(game, numbers, targets, budget):
        raise PageError(400, "form.title", "form.own.no_points")
    return NumbersRound(numbers=numbers, targets=targets, target_cards=[], piles={})


def _checked_deal(activity: Activity, budget: Budget) -> NumbersDeal:
    """The deal that proves half a puzzle playable. A seed that finds no other is dealt this."""
    try:
        return _dealer(activity, _CHECKED_SEED, 1, budget).deal()
    except NoDealError:
        why = "form.own.no_targets" if activity.numbers else "form.own.no_numbers"
        advice = ["form.own.try_level"] if activity.level else []
        raise PageError(400, "form.title", why, *advice) from None


def _dealer(
    activity: Activity,
    seed: str,
    number: int,
    budget: Budget,
    after: NumbersRound | None = None,
    split: Mapping[str, int] | None = None,
    keep_numbers: bool = False,
) -> Dealer:
    """The dealer of a round, with the variant changed to take what the teacher gave."""
    game, level = activity.game, activity.level
    assert isinstance(game, NumbersGame)
    numbers: Sequence[int] = after.numbers if after and keep_numbers else ()
    if activity.is_half_puzzle:
        numbers = activity.numbers or numbers
        game = _with_targets(game, activity.targets) if activity.targets else game
    if activity.numbers and numbers:
        return Dealer(_with_hand(game, numbers), level, seed, number, budget, numbers=numbers)
    last_piles = after.piles if after and not level else {}
    piles = [Pile(name, tuple(cards)) for name, cards in last_piles.items()]
    return Dealer(game, level, seed, number, budget, split or {}, numbers, piles)


def _with_targets(game: NumbersGame, targets: Sequence[int]) -> NumbersGame:
    return game.with_options(target_source=TargetSource.FIXED, fixed_targets=list(targets))


def _with_hand(game: NumbersGame, numbers: Sequence[int]) -> NumbersGame:
    """The game with one pile, of just these numbers, and any pile that its targets come from."""
    piles: list[dict[str, object]] = [{"name": "hand", "cards": list(numbers)}]
    if game.options.target_source is TargetSource.PILES:
        piles += [{"name": "deck", "cards": list(game.options.piles[-1].cards), "max_draw": 0}]
    return game.with_options(piles=piles, hand_size=len(numbers), draw={})


def _as_round(dealt: NumbersDeal) -> NumbersRound:
    return NumbersRound(
        numbers=list(dealt.numbers),
        targets=list(dealt.targets),
        target_cards=[list(each.cards) for each in dealt.target_sets],
        piles={pile.name: list(pile.cards) for pile in dealt.piles},
    )
