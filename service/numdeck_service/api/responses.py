"""The library's results as responses, whose fields bear the same names."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.contract import is_duration, map_value
from numdeck_service.numbers_game import Solution, Step, Verdict
from numdeck_service.poker import Hand

AnyMessage = TypeVar("AnyMessage", bound=Message)
Writer = Callable[[Any, Any], object]
"""Takes a message, and the value to write into it."""


def fill(message: AnyMessage, result: object) -> AnyMessage:
    """Set each field of a message from the result's attribute of that name, unless it is None."""
    _writer(message.DESCRIPTOR)(message, result)
    return message


@cache
def _writer(descriptor: Descriptor) -> Writer:
    return FAST_WRITERS.get(descriptor) or derived_writer(descriptor)


def derived_writer(descriptor: Descriptor) -> Writer:
    fields = [(field.name, field.has_presence, _field_writer(field)) for field in descriptor.fields]

    def write(message: Message, result: object) -> None:
        for name, has_presence, write_field in fields:
            value = getattr(result, name)
            if value or (has_presence and value is not None):
                write_field(message, value)

    return write


def _field_writer(field: FieldDescriptor) -> Writer:
    name = field.name
    if map_value(field):
        return lambda message, entries: getattr(message, name).update(entries)
    if is_duration(field):
        return lambda message, duration: getattr(message, name).FromTimedelta(duration)
    if field.message_type and field.is_repeated:
        return lambda message, results: [fill(getattr(message, name).add(), r) for r in results]
    if field.message_type:
        return lambda message, result: fill(getattr(message, name), result)
    if field.enum_type:
        code = {value.name: value.number for value in field.enum_type.values}.__getitem__
        if field.is_repeated:
            return lambda message, members: getattr(message, name).extend(map(code, members))
        return lambda message, member: setattr(message, name, code(member))
    if field.is_repeated:
        return lambda message, items: getattr(message, name).extend(items)
    return lambda message, value: setattr(message, name, value)


# The commonest calls' messages are also written out, which takes half the time.

_COMBINATIONS = dict(v1.Combination.items())
_PROBLEM_CODES = dict(v1.ProblemCode.items())


def write_hand(message: v1.Hand, hand: Hand) -> None:
    message.number, message.display = hand.number, hand.display
    message.combination = _COMBINATIONS[hand.combination]
    message.base_points, message.bonus_points = hand.base_points, hand.bonus_points
    message.points = hand.points
    message.positions.extend(hand.positions)


def write_solution(message: v1.Solution, solution: Solution) -> None:
    (
        message.target,
        message.value,
        message.exact,
        message.distance,
        message.points,
        message.numbers_used,
        message.expression,
        steps,
        alternatives,
    ) = solution
    _add_steps(message, steps)
    for alternative in alternatives:
        fill(message.alternatives.add(), alternative)


def write_verdict(message: v1.Verdict, verdict: Verdict) -> None:
    message.valid = verdict.valid
    if verdict.valid:
        message.exact, message.result = verdict.exact, verdict.result
        message.points, message.numbers_used = verdict.points, verdict.numbers_used
        if verdict.distance is not None:
            message.distance = verdict.distance
        _add_steps(message, verdict.steps)
    for problem in verdict.problems:
        added = message.problems.add()
        added.code, added.message = _PROBLEM_CODES[problem.code], problem.message
        added.start, added.end, added.message_id = problem.start, problem.end, problem.message_id
        for name, argument in problem.arguments.items():
            added.arguments[name] = argument
    for advice in verdict.advice:
        fill(message.advice.add(), advice)


def _add_steps(message: v1.Solution | v1.Verdict, steps: Iterable[Step]) -> None:
    add = message.steps.add
    for step in steps:
        added = add()
        added.left, added.operator, added.right, added.result = step


FAST_WRITERS: dict[Descriptor, Writer] = {
    v1.Hand.DESCRIPTOR: write_hand,
    v1.Solution.DESCRIPTOR: write_solution,
    v1.Verdict.DESCRIPTOR: write_verdict,
}
