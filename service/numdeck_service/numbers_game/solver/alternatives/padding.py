"""Telling a way with a useless step from one in which every step counts."""

from collections.abc import Iterator

from numdeck_service.budget import Budget
from numdeck_service.numbers_game.solver.alternatives.ways import (
    SUM,
    Value,
    Way,
    join,
    regroupings,
)

_MAX_REMEMBERED = 10_000


class Detours:
    """Finds ways in which, however they are grouped, steps lead back to a value they had used."""

    def __init__(self, allow_fractions: bool, budget: Budget) -> None:
        self._allow_fractions = allow_fractions
        self._budget = budget
        self._known: dict[str, tuple[Value, ...]] = {}

    def found_in(self, way: Way) -> bool:
        return not self._values_in(way)

    def _values_in(self, way: Way) -> tuple[Value, ...]:
        """The values of a way and of all its parts, or none if it has a detour."""
        if not way.kind:
            return (way.value,)
        values = self._known.get(way.text)
        if values is None:
            if len(self._known) >= _MAX_REMEMBERED:
                self._known.clear()
            values = self._known[way.text] = self._collect(way)
        return values

    def _collect(self, way: Way) -> tuple[Value, ...]:
        self._budget.check()
        values = {way.value}
        for left, _, right in regroupings(way, self._allow_fractions):
            if way.value in (left.value, right.value):
                return ()
            for part in (left, right):
                inside = self._values_in(part)
                if not inside or way.value in inside:
                    return ()
                values.update(inside)
        return tuple(values)


def burns(way: Way) -> bool:
    """Whether some of a run's operands only add 0 or multiply by 1."""
    return any(_without_burnt(way))


def cores(way: Way, budget: Budget) -> set[str]:
    """The texts that can be left by crossing out all that adds 0 or multiplies by 1."""
    found, seen, waiting = set(), {way.text}, [way]
    while waiting:
        budget.check()
        way = waiting.pop()
        shorter = {crossed.text: crossed for crossed in _crossings(way)}
        if not shorter:
            found.add(way.text)
        waiting += [crossed for text, crossed in shorter.items() if text not in seen]
        seen.update(shorter)
    return found


def _without_burnt(way: Way) -> Iterator[Way]:
    neutral = 0 if way.kind == SUM else 1
    # A neutral group is whole, and so is what it leaves of a whole value.
    for left, _, right in regroupings(way, allow_fractions=way.value.denominator > 1):
        if right.value == neutral:
            yield left


def _crossings(way: Way) -> Iterator[Way]:
    """The way with one neutral group crossed out, at any depth."""
    yield from _without_burnt(way)
    operands = [*way.direct, *way.inverse]
    for index, operand in enumerate(operands):
        for crossed in _crossings(operand) if operand.value else ():
            changed = [*operands[:index], crossed, *operands[index + 1 :]]
            rebuilt = changed[0]
            for place, other in enumerate(changed[1:], start=1):
                rebuilt = join(rebuilt, way.kind[place >= len(way.direct)], other)
            yield rebuilt
