"""A text that has been edited, and knows where each character was in the text as sent."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from numdeck_service.numbers_game.answers.advice import Advice
from numdeck_service.numbers_game.answers.problems import Problem

Span: TypeAlias = tuple[int, int]
Edits: TypeAlias = Mapping[Span, str]
"""What takes the place of each span. The spans are not empty, and do not overlap."""
Placed = TypeVar("Placed", Problem, Advice)


class Edited(NamedTuple):
    text: str
    sources: Sequence[Span] | None = None
    """The span that each character stands for, unless each is still in its place."""

    def replace(self, edits: Edits) -> "Edited":
        if not edits:
            return self
        before = self.sources or [(at, at + 1) for at in range(len(self.text))]
        text, sources, done = "", list[Span](), 0
        for (start, end), new in sorted(edits.items()):
            text += self.text[done:start] + new
            sources += before[done:start]
            sources += [(before[start][0], before[end - 1][1])] * len(new)
            done = end
        return Edited(text + self.text[done:], [*sources, *before[done:]])

    def place(self, found: list[Placed]) -> list[Placed]:
        """Move problems or advice from their places in this text to those in the text as sent."""
        if not (sources := self.sources):
            return found
        return [p._replace(start=sources[p.start][0], end=sources[p.end - 1][1]) for p in found]
