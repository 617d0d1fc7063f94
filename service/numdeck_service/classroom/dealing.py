"""The deals behind a seed. Links and printed keys rely on them, so each step here is fixed."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from numdeck import v1
from numdeck_service.api import CallError
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.site import Call, PageError

_SEATS = 3
_PASSES_OVER_WORTHLESS = 50

Card = Annotated[int, Field(ge=0, le=1_000_000)]


class Round(BaseModel):
    """One round of the numbers game."""

    numbers: list[Card]
    targets: list[Card]
    target_cards: list[list[Card]]
    piles: dict[str, list[Card]]


async def deal_round(
    call: Call,
    activity: Activity,
    seed: str,
    number: int = 1,
    *,
    after: Round | None = None,
    split: Mapping[str, int] | None = None,
    keep_numbers: bool = False,
) -> Round:
    """Round `number` of an evening, passing over any deal in which nothing can be scored."""
    request = v1.DealRequest(variant=activity.variant, draw=split)
    if activity.level:
        request.difficulty.level = v1.Level.Value(f"LEVEL_{activity.level.upper()}")
    elif after:
        request.piles.extend(v1.Pile(name=name, cards=cards) for name, cards in after.piles.items())
    if after and keep_numbers:
        request.numbers.extend(after.numbers)

    for passed in range(_PASSES_OVER_WORTHLESS):
        request.seed = seed if (number, passed) == (1, 0) else f"{seed}#{number}.{passed}"
        dealt = await _deal(call, request)
        if await _can_score(call, activity.variant, dealt):
            return Round(
                numbers=dealt.numbers[:],
                targets=dealt.targets[:],
                target_cards=[each.cards[:] for each in dealt.target_sets],
                piles={pile.name: pile.cards[:] for pile in dealt.piles},
            )
        if request.piles:
            del request.piles[:]
            request.piles.extend(dealt.piles)
    raise _no_deal("in which points can be scored")


async def deal_poker(call: Call, variant: v1.Variant, seed: str) -> list[list[list[int]]]:
    """Each seat's cards for each round; a round that is a sum has none. The player is seat 0."""
    config = variant.config.poker
    room = config.suits * len(config.deck) // config.cards_per_hand if config.suits else _SEATS
    request = v1.DealRequest(variant=variant.name, seed=seed, player_count=min(room, _SEATS))
    dealt = (await call(request)).poker_deal
    return [
        [hand.cards[:] for hand in player.hands] + [[]] * (len(dealt.presses) - len(player.hands))
        for player in dealt.players
    ]


async def score_poker(
    call: Call,
    variant: str,
    seats: Sequence[Sequence[Sequence[int]]],
    multiplier: int | None,
    claims: Sequence[v1.Claim] = (),
) -> v1.ScoreGameResponse:
    """Score a table at which everyone has the same multiplier, and check seat 0's claims."""
    request = v1.ScoreGameRequest(variant=variant)
    for hands in seats:
        played = [v1.PlayedHand(cards=cards) for cards in hands]
        request.players.add(multiplier=multiplier, hands=played)
    for hand, claim in zip(request.players[0].hands, claims, strict=False):
        hand.claim.CopyFrom(claim)
    game: v1.ScoreGameResponse = await call(request)
    return game


def neighbour_seat(config: v1.PokerConfig, seats: int) -> int | None:
    """The seat whose number the player adds."""
    steps = {v1.Neighbor.NEIGHBOR_NEXT: 1, v1.Neighbor.NEIGHBOR_PREVIOUS: -1}
    return steps[config.neighbor] % seats if config.neighbor in steps else None


async def _deal(call: Call, request: v1.DealRequest) -> v1.NumbersDeal:
    try:
        response: v1.DealResponse = await call(request)
    except CallError as error:
        if error.reason == v1.ErrorReason.ERROR_REASON_NO_SUCH_DEAL:
            raise _no_deal("of this difficulty") from None
        if error.fault and error.fault.field.startswith("draw"):
            raise PageError(400, "Call again", f"Your call {error.fault.allowed}.") from None
        raise
    return response.numbers_deal


async def _can_score(call: Call, variant: str, dealt: v1.NumbersDeal) -> bool:
    # The first target nearly always settles it.
    for targets in filter(None, [dealt.targets[:1], dealt.targets[1:]]):
        request = v1.SolveTargetRequest(variant=variant, numbers=dealt.numbers, targets=targets)
        if any(solution.points for solution in (await call(request)).solutions):
            return True
    return False


def _no_deal(kind: str) -> PageError:
    message = f"The dealer found no round {kind}. Try other numbers, or another difficulty."
    return PageError(400, "No such deal", message)
