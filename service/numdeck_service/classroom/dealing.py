"""The deals behind a seed. Links and printed keys rely on them, so each step here is fixed."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Annotated

from pydantic import BaseModel, Field

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.classroom.activity import STAR_LEVELS, Activity
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.limits import at_most
from numdeck_service.errors import InvalidError, NoSuchDealError
from numdeck_service.numbers_game import NumbersDeal, NumbersGame, Pile, TargetSet
from numdeck_service.numbers_game.limits import MAX_NUMBERS, MAX_PILES, MAX_TARGET, MAX_TARGETS
from numdeck_service.numbers_game.targets import CARDS_IN_SET, MAX_SETS, targets_of
from numdeck_service.poker import Claim, PlayedHand, PokerGame, PokerPlayer, ScoredGame

SEATS = 3
_MOST_REDEALS = 50
_MOST_CARDS_IN_A_PILE = 200

BoundedInt = Annotated[int, Field(ge=0, le=MAX_TARGET)]
PileName = Annotated[str, Field(max_length=40)]
_PileCards = Annotated[list[BoundedInt], at_most(_MOST_CARDS_IN_A_PILE)]
_Digit = Annotated[int, Field(ge=0, le=9)]
_TargetCards = Annotated[list[_Digit], at_most(CARDS_IN_SET), Field(min_length=CARDS_IN_SET)]
Seats = list[list[Cards]]
"""Each seat's cards in each round of poker. The player is seat 0, and a sum has no cards."""


class NumbersRound(BaseModel):
    """One round of the numbers game, as a page's progress stores it."""

    numbers: Annotated[list[BoundedInt], at_most(MAX_NUMBERS)]
    targets: Annotated[list[BoundedInt], at_most(MAX_TARGETS)]
    target_cards: Annotated[list[_TargetCards], at_most(MAX_SETS)]
    piles: Annotated[dict[PileName, _PileCards], at_most(MAX_PILES + 1)]
    """The piles of numbers, and any pile of target cards."""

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
    avoid_hands: Sequence[Sequence[int]] = (),
) -> NumbersRound:
    """Deal round `number` of a seed, passing over any deal in which nothing can be scored."""
    game, level = activity.game, activity.level
    assert isinstance(game, NumbersGame)
    last_piles = after.piles if after and not level else {}
    piles: Sequence[Pile] = [Pile(name, tuple(cards)) for name, cards in last_piles.items()]
    numbers = after.numbers if after and keep_numbers else []
    stars = STAR_LEVELS.get(level)
    difficulty = {"min_stars": stars, "max_stars": stars} if stars else level or None
    for redeals in range(_MOST_REDEALS):
        round_seed = seed if (number, redeals) == (1, 0) else f"{seed}#{number}.{redeals}"
        try:
            dealt = game.deal(
                round_seed,
                draw=split,
                numbers=numbers,
                piles=piles,
                difficulty=difficulty,
                avoid_hands=avoid_hands,
                budget=budget,
            )
        except NoSuchDealError:
            raise PageError(400, "error.no_deal.title", "error.no_deal.difficulty") from None
        except InvalidError as error:
            if not error.field.startswith("draw"):
                raise
            count = game.options.hand_size
            raise PageError(400, "error.call.title", "error.call", count=count) from None
        if _can_score(game, dealt, budget):
            return NumbersRound(
                numbers=list(dealt.numbers),
                targets=list(dealt.targets),
                target_cards=[list(each.cards) for each in dealt.target_sets],
                piles={pile.name: list(pile.cards) for pile in dealt.piles},
            )
        if piles:
            piles = dealt.piles
    raise PageError(400, "error.no_deal.title", "error.no_deal.points")


def deal_poker(game: PokerGame, seed: str) -> Seats:
    """Deal every round to the player and the computer's seats. So few seats are never heavy."""
    dealt = game.deal(seed, player_count=min(SEATS, game.options.most_players))
    return [
        [tuple(hand.cards) for hand in player.hands]
        + [()] * (game.options.rounds - len(player.hands))
        for player in dealt.players
    ]


def score_poker(
    game: PokerGame, seats: Seats, multiplier: int | None, claims: Sequence[Claim] = ()
) -> ScoredGame:
    """Score seats that all have the same multiplier, and check the player's claims."""
    players = []
    for seat, hands in enumerate(seats):
        claimed = zip_longest(hands, () if seat else claims[: len(hands)])
        played = [PlayedHand(cards, claim=claim) for cards, claim in claimed]
        players.append(PokerPlayer(multiplier=multiplier, hands=played))
    return game.score_game(players)


def neighbor_seat(game: PokerGame, seats: Seats) -> int | None:
    """The seat whose number the player adds, if the variant has one."""
    return next(game.options.neighbors_of(0, len(seats)), None)


def _can_score(game: NumbersGame, dealt: NumbersDeal, budget: Budget) -> bool:
    # The first target nearly always settles it.
    return any(
        solution.points
        for targets in filter(None, [dealt.targets[:1], dealt.targets[1:]])
        for solution in game.solve(dealt.numbers, targets, budget=budget)
    )
