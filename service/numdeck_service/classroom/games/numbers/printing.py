"""The numbers game on paper: how many rounds go on a sheet, and which."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import STAR_LEVELS
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.numbers.dealing import deal_round
from numdeck_service.classroom.printing.deals import MOST_REPEATS, Hands, Key, Printer, Sheet
from numdeck_service.classroom.printing.order import Fill, Layout
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.options import TargetSource
from numdeck_service.numbers_game.targets import CARDS_IN_SET, TARGETS_IN_SET

_PRACTICE_FRAMES = 4
_TARGETS_IN_A_PRACTICE_FRAME = 6
_LINES_ON_A_PAGE = 20
_LINES_OF_A_FRAMES_HEAD = 2


class Frame(NamedTuple):
    """One round of the numbers game on paper."""

    numbers: Sequence[int]
    targets: Sequence[int]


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

    def deal(self, seed: str, met: Hands, budget: Budget) -> tuple[Sheet, Hands]:
        """By stars, a class meets no hand twice."""
        activity = self.order.activity
        frames: list[Frame] = []
        round_ = None
        for number in range(1, self.frames + MOST_REPEATS):
            deal = partial(deal_round, activity, seed, number, budget)
            try:
                round_ = deal(after=round_, avoid_hands=met)
            except PageError:
                if not (met or round_):
                    raise
                # The hands have run out, or the piles go round without one that scores.
                round_, met = deal(avoid_hands=[]), []
            if activity.level in STAR_LEVELS:
                met = [*met, round_.numbers]
            frame = Frame(round_.numbers, round_.targets[: self.targets_in_frame])
            if frame not in frames:
                frames.append(frame)
            if len(frames) == self.frames:
                break
        return frames, met

    def solve(self, seed: str, sheet: Sheet, budget: Budget) -> Key:
        # A key shows no steps, and they would be most of its memory.
        solve = partial(self.game.solve, gentle=True, budget=budget)
        return [(frame, [each._replace(steps=()) for each in solve(*frame)]) for frame in sheet]
