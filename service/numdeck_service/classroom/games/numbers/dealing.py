"""An activity's rounds, as the numbers game deals them and as a page stores them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Self

from pydantic import AliasChoices, BaseModel, Field

from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import STAR_LEVELS, Activity
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.limits import BoundedInt, at_most
from numdeck_service.errors import InvalidError, NoSuchDealError
from numdeck_service.numbers_game import (
    DealtRound,
    Difficulty,
    NumbersGame,
    NumbersHand,
    Pile,
    TargetSet,
)
from numdeck_service.numbers_game.limits import MAX_NUMBERS, MAX_PILES, MAX_SEEN, MAX_TARGETS
from numdeck_service.numbers_game.rounds import OwnPuzzleError, Rounds
from numdeck_service.numbers_game.targets import CARDS_IN_SET, MAX_SETS, targets_of

_MOST_CARDS_IN_A_PILE = 200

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
    # Drafts in browsers may hold these two under their other names.
    seen_hands: Annotated[list[_Hand], at_most(MAX_SEEN)] = Field(
        default=[], validation_alias=AliasChoices("seen_hands", "hands_met")
    )
    seen_targets: Annotated[list[BoundedInt], at_most(MAX_SEEN)] = Field(
        default=[], validation_alias=AliasChoices("seen_targets", "targets_met")
    )

    @classmethod
    def of(cls, dealt: DealtRound) -> Self:
        return cls(
            numbers=list(dealt.numbers),
            targets=list(dealt.targets),
            target_cards=[list(each.cards) for each in dealt.target_sets],
            piles={pile.name: list(pile.cards) for pile in dealt.piles},
            seen_hands=[tuple(hand.numbers) for hand in dealt.seen_hands],
            seen_targets=list(dealt.seen_targets),
        )

    def as_dealt(self, number: int) -> DealtRound:
        """What the round after this one follows from."""
        return DealtRound(
            number,
            tuple(self.numbers),
            tuple(self.targets),
            piles=tuple(Pile(name, tuple(cards)) for name, cards in self.piles.items()),
            seen_hands=tuple(map(NumbersHand, self.seen_hands)),
            seen_targets=tuple(self.seen_targets),
        )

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
) -> NumbersRound:
    """Round `number` of a seed, which follows `after`, or else is reached from round 1."""
    with refusals_as_pages(activity):
        dealt = _game(activity).deal_round(
            seed,
            number,
            after=after.as_dealt(number - 1) if after else None,
            draw=split,
            keep_numbers=keep_numbers,
            numbers=activity.numbers,
            targets=activity.targets,
            difficulty=_difficulty(activity),
            budget=budget,
        )
    return NumbersRound.of(dealt)


def check_puzzle(activity: Activity, budget: Budget) -> None:
    """Refuse a teacher's numbers or targets unless every seed then has a round that can be scored.

    The round is also solved, so that one too slow to mark runs out of time now and not in a lesson.
    """
    if activity.has_own_puzzle:
        with refusals_as_pages(activity):
            dealt = rounds_of(activity, "", budget).check_own_puzzle()
        _game(activity).solve(dealt.numbers, dealt.targets, gentle=True, budget=budget)


def rounds_of(activity: Activity, seed: str, budget: Budget) -> Rounds:
    options, difficulty = _game(activity).options, _difficulty(activity)
    return Rounds(options, seed, budget, activity.numbers, activity.targets, difficulty)


@contextmanager
def refusals_as_pages(activity: Activity) -> Iterator[None]:
    """Turn the game's refusal to deal into a page's, which a teacher or a pupil can act on."""
    try:
        yield
    except OwnPuzzleError:
        if activity.is_whole_puzzle:
            raise PageError(400, "form.title", "form.own.no_points") from None
        why = "form.own.no_targets" if activity.numbers else "form.own.no_numbers"
        advice = ["form.own.try_level"] if activity.level else []
        raise PageError(400, "form.title", why, *advice) from None
    except NoSuchDealError:
        why = "error.no_deal.difficulty" if activity.level else "error.no_deal.points"
        raise PageError(400, "error.no_deal.title", why) from None
    except InvalidError as error:
        if not error.field.startswith("draw"):
            raise
        count = _game(activity).options.hand_size
        raise PageError(400, "error.call.title", "error.call", count=count) from None


def _game(activity: Activity) -> NumbersGame:
    assert isinstance(activity.game, NumbersGame)
    return activity.game


def _difficulty(activity: Activity) -> Difficulty | None:
    if stars := STAR_LEVELS.get(activity.level):
        return Difficulty.read({"min_stars": stars, "max_stars": stars})
    return Difficulty.read({"level": activity.level}) if activity.level else None
