"""The numbers game on paper: how many rounds go on a sheet."""

from collections.abc import Hashable
from functools import partial

from numdeck_service.budget import Budget
from numdeck_service.classroom.games.numbers.dealing import refusals_as_pages, rounds_of
from numdeck_service.classroom.printing.deals import Hands, Key, Printer, Sheet
from numdeck_service.classroom.printing.order import Fill, Layout
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.options import TargetSource
from numdeck_service.numbers_game.sheets import deal_sheet
from numdeck_service.numbers_game.targets import CARDS_IN_SET, TARGETS_IN_SET

_PRACTICE_FRAMES = 4
_TARGETS_IN_A_PRACTICE_FRAME = 6
_LINES_ON_A_PAGE = 20
_LINES_OF_A_FRAMES_HEAD = 2


class NumbersPrinter(Printer[NumbersGame]):
    @property
    def hand_size(self) -> int:
        return len(self.order.activity.numbers) or self.game.options.hand_size

    @property
    def targets_in_frame(self) -> int:
        """A teacher's own puzzle keeps all of its targets. Practice takes the first few dealt."""
        targets = len(self.order.activity.targets) or self.game.options.targets_in_round
        is_cut = self.is_in_quarters and not self.order.activity.targets
        return min(targets, _TARGETS_IN_A_PRACTICE_FRAME) if is_cut else targets

    @property
    def is_in_quarters(self) -> bool:
        """Whether a sheet has four small frames, and not frames as wide as the page."""
        activity = self.order.activity
        fits = len(activity.targets) <= _TARGETS_IN_A_PRACTICE_FRAME
        return self.order.form is Layout.PRACTICE and fits and not activity.is_whole_puzzle

    @property
    def frames(self) -> int:
        """The frames on one sheet."""
        if self.order.activity.is_whole_puzzle:
            return 1
        if self.is_in_quarters:
            return _PRACTICE_FRAMES
        return max(1, _LINES_ON_A_PAGE // (self.targets_in_frame + _LINES_OF_A_FRAMES_HEAD))

    @property
    def target_card_places(self) -> list[int]:
        """The cards in each set that a blank frame's targets are read from."""
        if (
            self.order.fill is not Fill.BLANK
            or self.game.options.target_source is not TargetSource.CARDS
        ):
            return []
        return [CARDS_IN_SET] * (self.targets_in_frame // TARGETS_IN_SET)

    def deal(self, seed: str, seen: Hands, budget: Budget) -> tuple[Sheet, Hands]:
        activity = self.order.activity
        with refusals_as_pages(activity):
            rounds = rounds_of(activity, seed, budget)
            return deal_sheet(rounds, self.frames, self.targets_in_frame, seen)

    def work_on(self, sheet: Sheet) -> Hashable:
        return frozenset(frame.puzzle for frame in sheet)

    def solve(self, seed: str, sheet: Sheet, budget: Budget) -> Key:
        # A key shows no steps, and they would be most of its memory.
        solve = partial(self.game.solve, gentle=True, budget=budget)
        return [(frame, [each._replace(steps=()) for each in solve(*frame)]) for frame in sheet]
