"""The geometry of line charts. Places are percentages of the plot, so that it fits any width."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

Point = tuple[float, float | None]
"""A point without a value is a gap in its line."""

_MOST_INTERVALS = 5
_MOST_DECADES_WITH_STEPS = 2
_MOST_DOTS = 60


@dataclass(frozen=True)
class Axis:
    """A scale from its first tick to its last."""

    label: str
    ticks: Sequence[float]
    is_logarithmic: bool = False

    @classmethod
    def linear(cls, label: str, values: Iterable[float]) -> Self:
        """From zero, in steps of 1, 2 or 5 times a power of ten."""
        highest = max([*values, 1])
        step = _round_numbers(highest / _MOST_INTERVALS, highest / _MOST_INTERVALS)[-1]
        return cls(label, [step * index for index in range(math.ceil(highest / step) + 1)])

    @classmethod
    def logarithmic(cls, label: str, values: Iterable[float]) -> Self:
        positive = [value for value in values if value > 0] or [1]
        lowest, highest = min(positive), max(positive)
        is_wide = highest / lowest > 10**_MOST_DECADES_WITH_STEPS
        ticks = _round_numbers(lowest / 1.01, highest * 1.01, (1,) if is_wide else (1, 2, 5))
        return cls(label, ticks, is_logarithmic=True)

    def place(self, value: float) -> float:
        """How far along the axis a value is, in percent."""
        scale = math.log if self.is_logarithmic else float
        first, last, at = map(scale, (self.ticks[0], self.ticks[-1], max(value, self.ticks[0])))
        return round(100 * (at - first) / (last - first), 2)


class Rule(NamedTuple):
    """A dashed line across a chart, at a value of one axis."""

    label: str
    value: float


@dataclass(frozen=True)
class Chart:
    """Named lines over two axes."""

    title: str
    x: Axis
    y: Axis
    lines: Mapping[str, Sequence[Point]]
    x_rules: Sequence[Rule] = ()
    y_rules: Sequence[Rule] = ()

    def path(self, name: str) -> str:
        """A line's SVG path, in a square of side 100."""
        return "".join(
            "M" + " ".join(f"{self.x.place(x):g},{100 - self.y.place(y or 0):g}" for x, y in points)
            for is_gap, points in groupby(self.lines[name], lambda point: point[1] is None)
            if not is_gap
        )

    def dots(self, name: str) -> list[Point]:
        """A line's points, unless they are too many to tell apart."""
        points = self.lines[name]
        return [] if len(points) > _MOST_DOTS else [p for p in points if p[1] is not None]


def _round_numbers(low: float, high: float, digits: Sequence[int] = (1, 2, 5)) -> list[float]:
    """The shortest run of numbers, each a digit times a power of ten, that spans the two."""
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    numbers = [float(f"{digit}e{power}") for power in powers for digit in digits]
    first, last = max(n for n in numbers if n <= low), min(n for n in numbers if n >= high)
    return [number for number in numbers if first <= number <= last]
