"""A way to make a value: one form for all the reorderings and regroupings of an expression.

A way is a card or a run: a sum of terms or a product of factors, flattened and sorted. A run is
written with all that is added (or multiplies) first, so no step is lower than its result and every
division is exact. Only a sum inside a product needs brackets.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from numdeck_service.numbers_game.answers.reading import read
from numdeck_service.numbers_game.answers.terms import Term
from numdeck_service.numbers_game.steps import Step

Value: TypeAlias = int | Fraction

# The kind of a way is the signs that join its operands.
CARD, SUM, PRODUCT = "", "+-", "*/"


class Way(NamedTuple):
    """Two ways are the same if their texts are. No value in a way is negative."""

    value: Value
    text: str
    kind: str = CARD
    direct: Sequence["Way"] = ()  # added, or multiplied by
    inverse: Sequence["Way"] = ()  # subtracted, or divided by


def card(number: int) -> Way:
    return Way(number, str(number))


def join(left: Way, sign: str, right: Way) -> Way:
    """The way that one step makes of two others."""
    kind = SUM if sign in SUM else PRODUCT
    direct, inverse = _operands(left, kind)
    same, opposite = _operands(right, kind)
    if sign == kind[1]:
        same, opposite = opposite, same
    return _run(
        calculate(left.value, sign, right.value),
        kind,
        sorted([*direct, *same], reverse=True),
        sorted([*inverse, *opposite], reverse=True),
    )


def calculate(left: Value, sign: str, right: Value) -> Value:
    """One exact step. A whole result is an int."""
    if sign == "+":
        result = left + right
    elif sign == "-":
        result = left - right
    elif sign == "*":
        result = left * right
    else:
        result = Fraction(left, right) if left % right else left // right
    return result.numerator if result.denominator == 1 else result


def regroupings(way: Way, allow_fractions: bool) -> Iterator[tuple[Way, str, Way]]:
    """Every last step that a way can be given by regrouping it."""
    for chosen, others in _selections(way.direct):
        for inverse, other_inverse in _selections(way.inverse):
            if not others or not (chosen or inverse):
                continue
            left = _group(way.kind, others, other_inverse, allow_fractions)
            if left is None:
                continue
            if right := _group(way.kind, chosen, inverse, allow_fractions):
                yield left, way.kind[0], right
            if right := _group(way.kind, inverse, chosen, allow_fractions):
                yield left, way.kind[1], right


def steps_of(way: Way) -> Iterator[Step]:
    """The steps of reading a way's text from left to right."""
    total: Value | None = None
    for sign, operands in zip(way.kind, (way.direct, way.inverse), strict=False):
        for operand in operands:
            yield from steps_of(operand)
            if total is None:
                total = operand.value
            else:
                left, total = total, calculate(total, sign, operand.value)
                yield Step(str(left), sign, str(operand.value), str(total))


def way_of(expression: str) -> Way:
    """The way of one of the solver's expressions, none of whose steps is negative."""
    (line,), _ = read(expression)
    return _way_of_terms(line.sides[0])


def _way_of_terms(terms: list[Term]) -> Way:
    for kind in (SUM, PRODUCT):
        for last in range(len(terms) - 1, 0, -1):
            if terms[last].sign in kind:
                left, right = _way_of_terms(terms[:last]), _way_of_terms(terms[last:])
                return join(left, terms[last].sign, right)
    operand = terms[0].operand
    if isinstance(operand, list):
        return _way_of_terms(operand)
    assert isinstance(operand, int)
    return card(operand)


def _operands(way: Way, kind: str) -> tuple[Sequence[Way], Sequence[Way]]:
    return (way.direct, way.inverse) if way.kind == kind else ((way,), ())


def _selections(ways: Sequence[Way]) -> list[tuple[list[Way], list[Way]]]:
    """Every choice of some of the ways, with the others. Both keep their order."""
    found: list[tuple[list[Way], list[Way]]] = [([], [])]
    for way in ways:
        found = [
            choice
            for chosen, others in found
            for choice in (([*chosen, way], others), (chosen, [*others, way]))
        ]
    return found


def _group(kind: str, direct: list[Way], inverse: list[Way], allow_fractions: bool) -> Way | None:
    """Some of a run's operands as a way of their own, if they can stand alone."""
    if not direct:
        return None
    if len(direct) == 1 and not inverse:
        return direct[0]
    ups, downs = [way.value for way in direct], [way.value for way in inverse]
    if kind == SUM:
        value = calculate(sum(ups), "-", sum(downs))
        return _run(value, kind, direct, inverse) if value >= 0 else None
    top, bottom = math.prod(ups), math.prod(downs)
    if top % bottom and not allow_fractions:
        return None
    return _run(calculate(top, "/", bottom), kind, direct, inverse)


def _run(value: Value, kind: str, direct: list[Way], inverse: list[Way]) -> Way:
    texts = [f"({way.text})" if way.kind == SUM else way.text for way in direct + inverse]
    start = f" {kind[0]} ".join(texts[: len(direct)])
    return Way(value, f" {kind[1]} ".join([start, *texts[len(direct) :]]), kind, direct, inverse)
