"""The deal on each printed sheet, and its answers. A seed keeps its sheets in every release."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Any, Generic, Self

from numdeck_service.budget import Budget
from numdeck_service.classroom.adapters import GameType, Part
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.printing.order import PrintOrder
from numdeck_service.classroom.site import Site
from numdeck_service.variants import AnyGame

MOST_REPEATS = 20

Sheet = Sequence[Any]
"""The rounds on one pupil's paper."""
Key = Sequence[tuple[object, object]]
"""Each round of a sheet, beside its answers."""
Hands = list[Sequence[int]]


@dataclass(frozen=True)
class Printer(ABC, Part, Generic[GameType]):
    """Deals and solves an order's sheets, for a game's sheets.html and key.html."""

    game: GameType
    order: PrintOrder

    @classmethod
    def of(cls, order: PrintOrder) -> Self:
        printer = cls.class_for(order.activity.game)
        return printer(printer.game_for(order), order)

    @staticmethod
    def game_for(order: PrintOrder) -> Any:
        """The activity's game, with any rule that the order changes."""
        return order.activity.game

    @property
    def set_mark(self) -> str:
        """A code that pairs sheets with their key, and does not tell a pupil the seed."""
        activity = self.order.activity
        made_from = [self.order.seed, activity.game.name, activity.level, activity.multiplier]
        made_from += [self.order.form, self.order.fill]
        if activity.has_own_puzzle:
            made_from += [str(activity.numbers), str(activity.targets)]
        if self.game.options != activity.game.options:
            made_from += [self.order.calculator]
        return sha256("\n".join(map(str, made_from)).encode()).hexdigest()[:4].upper()

    @abstractmethod
    def deal(self, seed: str, met: Hands, budget: Budget) -> tuple[Sheet, Hands]:
        """A sheet, and the hands that later sheets are to avoid."""

    @abstractmethod
    def solve(self, seed: str, sheet: Sheet, budget: Budget) -> Key: ...


async def deal_sheets(site: Site, printer: Printer[AnyGame]) -> list[Sheet]:
    return [sheet for _, sheet in await _deal_set(site, printer)]


async def solve_sheets(site: Site, printer: Printer[AnyGame]) -> list[Key]:
    return [
        await site.run(partial(printer.solve, *dealt), own_budget=True)
        for dealt in await _deal_set(site, printer)
    ]


async def _deal_set(site: Site, printer: Printer[AnyGame]) -> list[tuple[str, Sheet]]:
    """Each pupil's seed and sheet. The first is the deal that a link with this seed plays."""
    order = printer.order
    dealt: list[tuple[str, Sheet]] = []
    met: Hands = []
    for tried in range(order.sheet_count + MOST_REPEATS):
        seed = f"{order.seed}/{tried + 1}" if tried else order.seed
        sheet, met = await site.run(partial(printer.deal, seed, met), own_budget=True)
        if all(sheet != other for _, other in dealt):
            dealt.append((seed, sheet))
        if len(dealt) == order.sheet_count:
            return dealt
    raise PageError(400, "error.few_deals.title", "error.few_deals", count=len(dealt))
