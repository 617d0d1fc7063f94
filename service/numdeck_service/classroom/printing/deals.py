"""The deal on each printed sheet, and its answers. A seed keeps its sheets in every release."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Any, Generic, Self

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards
from numdeck_service.classroom.adapters import GameType, Part
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.printing.order import PrintOrder
from numdeck_service.classroom.site import Site
from numdeck_service.variants import AnyGame

_MOST_REPEATS = 20

Sheet = Sequence[Any]
"""The rounds on one pupil's paper."""
Key = Sequence[tuple[object, object]]
"""Each round of a sheet, beside its answers."""
Hands = Sequence[Cards]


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
    def deal(self, seed: str, seen: Hands, budget: Budget, /) -> tuple[Sheet, Hands]:
        """A sheet, and the hands that later sheets are to avoid."""

    def work_on(self, sheet: Sheet) -> Hashable:
        """What a sheet asks of a pupil. Two who have the same could copy from each other."""
        return tuple(sheet)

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
    sheet_count = printer.order.sheet_count
    most_tries = sheet_count + _MOST_REPEATS
    dealer = _SheetDealer(site, printer)
    dealt: list[tuple[str, Sheet]] = []
    while len(dealt) < sheet_count:
        if dealer.tries == most_tries:
            raise PageError(400, "error.few_deals.title", "error.few_deals", count=len(dealt))
        seed, sheet = await dealer.deal()
        if all(sheet != other for _, other in dealt):
            dealt.append((seed, sheet))

    # A sheet that only reorders another is replaced in its place, so that the rest keep their
    # numbers. Where the variant has too few deals for that, it stays.
    work = [printer.work_on(sheet) for _, sheet in dealt]
    places = [at for at, each in enumerate(work) if each in work[:at]]
    while places and dealer.tries < 2 * most_tries:
        seed, sheet = await dealer.deal()
        if printer.work_on(sheet) not in work:
            work.append(printer.work_on(sheet))
            dealt[places.pop(0)] = seed, sheet
    return dealt


@dataclass
class _SheetDealer:
    """Deals a set's sheets in turn, each from a seed of its own."""

    site: Site
    printer: Printer[AnyGame]
    tries: int = 0
    seen: Hands = ()

    async def deal(self) -> tuple[str, Sheet]:
        self.tries += 1
        first_seed = self.printer.order.seed
        seed = first_seed if self.tries == 1 else f"{first_seed}/{self.tries}"
        work = partial(self.printer.deal, seed, self.seen)
        sheet, self.seen = await self.site.run(work, own_budget=True)
        return seed, sheet
