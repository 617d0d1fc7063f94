"""The rounds on one printed sheet. A seed keeps its sheets, so each step here is fixed."""

from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service.cards import Cards
from numdeck_service.errors import NoSuchDealError
from numdeck_service.numbers_game.hands import descending
from numdeck_service.numbers_game.rounds import Rounds

_MOST_REPEATS = 20


class Frame(NamedTuple):
    """One round on paper."""

    numbers: Sequence[int]
    targets: Sequence[int]

    @property
    def puzzle(self) -> tuple[Cards, Cards]:
        """What it asks, which no order of its numbers or targets changes."""
        return descending(self.numbers), descending(self.targets)


def deal_sheet(
    rounds: Rounds, frame_count: int, most_targets: int, seen: Sequence[Cards]
) -> tuple[list[Frame], Sequence[Cards]]:
    """Up to so many different frames, and the hands that the class has then seen.

    A frame that only reorders another is used if there are too few. By stars, a class sees no
    hand twice until none is left.
    """
    frames: list[Frame] = []
    reordered: list[Frame] = []
    dealt = None
    for number in range(1, frame_count + _MOST_REPEATS):
        try:
            dealt = rounds.deal_avoiding(seen, number, dealt)
        except NoSuchDealError:
            if not (seen or dealt):
                raise
            # The hands have run out, or the piles go round without one that scores: start afresh.
            dealt, seen = rounds.deal_avoiding((), number), ()
        if rounds.difficulty and rounds.difficulty.stars:
            seen = (*seen, descending(dealt.numbers))
        frame = Frame(dealt.numbers, dealt.targets[:most_targets])
        if all(frame.puzzle != other.puzzle for other in frames):
            frames.append(frame)
        elif frame not in frames + reordered:
            reordered.append(frame)
        if len(frames) == frame_count:
            break
    return (frames + reordered)[:frame_count], seen
