"""The deal on each printed sheet, and its answers. A seed keeps its sheets in every release."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom import dealing
from numdeck_service.classroom.activity import STAR_LEVELS
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.printing.order import PrintOrder
from numdeck_service.classroom.site import Site
from numdeck_service.poker import PokerGame

_MOST_REPEATS = 20


class Frame(NamedTuple):
    """One round of the numbers game on paper."""

    numbers: Sequence[int]
    targets: Sequence[int]


class PokerLine(NamedTuple):
    """One round of Calculator Poker on paper."""

    cards: Sequence[int]
    neighbor_cards: Sequence[int]


Sheet = Sequence[Frame] | Sequence[PokerLine]
Key = Sequence[tuple[object, object]]
"""Each round of a sheet, beside its right row or its solutions."""
Hands = list[Sequence[int]]


async def deal_sheets(site: Site, order: PrintOrder) -> list[Sheet]:
    return [sheet for _, sheet in await _deal_set(site, order)]


async def solve_sheets(site: Site, order: PrintOrder) -> list[Key]:
    return [
        await site.run(partial(_solve, order, *dealt), own_budget=True)
        for dealt in await _deal_set(site, order)
    ]


async def _deal_set(site: Site, order: PrintOrder) -> list[tuple[str, Sheet]]:
    """Each pupil's seed and sheet. The first is the deal that a link with this seed plays."""
    dealt: list[tuple[str, Sheet]] = []
    met: Hands = []
    for tried in range(order.sheet_count + _MOST_REPEATS):
        seed = f"{order.seed}/{tried + 1}" if tried else order.seed
        sheet, met = await site.run(partial(_deal, order, seed, met), own_budget=True)
        if all(sheet != other for _, other in dealt):
            dealt.append((seed, sheet))
        if len(dealt) == order.sheet_count:
            return dealt
    raise PageError(400, "error.few_deals.title", "error.few_deals", count=len(dealt))


def _deal(order: PrintOrder, seed: str, met: Hands, budget: Budget) -> tuple[Sheet, Hands]:
    """A sheet, and the hands that the class has then met. By stars, it meets none twice."""
    game, level = order.activity.game, order.activity.level
    if isinstance(game, PokerGame):
        seats = dealing.deal_poker(game, seed)
        seat = dealing.neighbor_seat(game, seats)
        return [
            PokerLine(cards, () if seat is None else seats[seat][at])
            for at, cards in enumerate(seats[0])
        ], met
    frames: list[Frame] = []
    round_ = None
    for number in range(1, order.frames + _MOST_REPEATS):
        deal = partial(dealing.deal_round, order.activity, seed, number, budget)
        try:
            round_ = deal(after=round_, avoid_hands=met)
        except PageError:
            if not (met or round_):
                raise
            # The hands have run out, or the piles go round without one that scores: start afresh.
            round_, met = deal(avoid_hands=[]), []
        if level in STAR_LEVELS:
            met = [*met, round_.numbers]
        frame = Frame(round_.numbers, round_.targets[: order.targets_in_frame])
        if frame not in frames:
            frames.append(frame)
        if len(frames) == order.frames:
            break
    return frames, met


def _solve(order: PrintOrder, seed: str, sheet: Sheet, budget: Budget) -> Key:
    game = order.game
    if isinstance(game, PokerGame):
        seats = dealing.deal_poker(game, seed)
        scored = dealing.score_poker(game, seats, order.activity.multiplier, budget)
        return list(zip(sheet, scored.players[0].hands, strict=True))
    # A key shows no steps, and they would be most of its memory.
    solve = partial(game.solve, gentle=True, budget=budget)
    return [(frame, [each._replace(steps=()) for each in solve(*frame)]) for frame in sheet]
