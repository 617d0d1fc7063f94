"""Hints. Each level gives away a little more of the way on from the pupil's working."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from numdeck_service import messages
from numdeck_service.budget import Budget
from numdeck_service.numbers_game import scoring, way_on
from numdeck_service.numbers_game.answers.pool import largest_first
from numdeck_service.numbers_game.answers.problems import MAX_CHARACTERS
from numdeck_service.numbers_game.answers.progress import line_at
from numdeck_service.numbers_game.models import Hint, TakeBack
from numdeck_service.numbers_game.operations import Number
from numdeck_service.numbers_game.options import Notation, NumbersOptions
from numdeck_service.numbers_game.way_on import Obstacle, WayBack, WayOn

LEVELS = 4
LEVELS_WITHOUT_STEPS = 2
"""The levels that show no step."""

_LONGEST_QUOTATION = 40
_INT32 = range(-(2**31), 2**31)

_Message: TypeAlias = tuple[str, dict[str, object]]


def hint(
    options: NumbersOptions,
    numbers: Sequence[int],
    target: int,
    level: int,
    working: str,
    budget: Budget,
) -> Hint:
    """The hint of this level for a pupil who has written this much."""
    way = way_on.find(working, numbers, target, options.step_rules, budget)
    if way is None:
        return _hint(level, ("hint.no_value", {}), target, 0)
    if isinstance(way, WayBack):
        return _going_back(way, working, target, level)
    has_begun = way.position_size < len(numbers)
    hint = _going_on(way, target, level, options.step_rules.use_all, has_begun)
    if way.rest.operation or not (has_begun or way.is_done):
        return hint
    # The goal is made, so all that may be left is to write it as the marker wants it.
    solved = way.is_done and scoring.mark(options, working, numbers, target).valid
    message_id, values = _closing(way, target, solved, options.notation is Notation.STRICT)
    arguments = messages.arguments(**values)
    return hint._replace(message_id=message_id, arguments=arguments, solved=solved, is_last=True)


def _hint(level: int, message: _Message, target: int, value: int) -> Hint:
    """A hint that is its sentence, and no part of a solution."""
    message_id, values = message
    arguments = messages.arguments(**values)
    return Hint(level, LEVELS, message_id, arguments, value == target, value, 0, is_last=True)


def _going_on(way: WayOn, target: int, level: int, use_all: bool, has_begun: bool) -> Hint:
    value, numbers, steps = int(way.rest.value), largest_first(way.rest.cards), way.rest.steps
    # Where every number is needed, a hint that counts or names them would say nothing.
    last_operator = steps[-1].operator if use_all and steps and value == target else ""
    first_numbers: tuple[Number, ...] = ()
    if level >= 2 and len(numbers) == way.position_size > 2:
        first = next(part for part in way.rest.parts() if part.operation)
        first_numbers = largest_first(first.cards)
    message: _Message
    if level == 1 and way.is_early:
        message = "hint.use_all", {"target": target, "value": value}
    elif level == 1:
        message = _opening(target, value, len(numbers), last_operator, has_begun)
    elif level == 2:
        message = _naming(numbers, first_numbers, has_begun)
    else:
        message = _working(way, level, has_begun)
    named = numbers if level >= 2 else ()
    return _hint(level, message, target, value)._replace(
        numbers_used=len(numbers),
        numbers=_as_cards(named),
        numbers_as_text=tuple(map(str, named)),
        first_numbers=_as_cards(first_numbers),
        first_numbers_as_text=tuple(map(str, first_numbers)),
        last_operator=last_operator,
        next_step=steps[0] if steps and level >= 3 else None,
        last_step=steps[-1] if steps and level >= 3 else None,
        steps=steps if level >= 4 else (),
        expression=way.answer.text if level >= 4 else "",
        is_last=level >= min(len(steps) + 2, LEVELS),
    )


def _going_back(way: WayBack, working: str, target: int, level: int) -> Hint:
    line, _, end = line_at(working, way.at)
    end = way.problem.end if way.problem and way.obstacle is Obstacle.WRONG_RESULT else end
    end = max(end, way.at)
    message = _obstacle(way, target, line, _quoted(working[way.at : end]))
    take_back = TakeBack(line, way.at, end, way.problem)
    return _hint(level, message, target, way.value)._replace(take_back=take_back)


def _opening(target: int, value: int, count: int, last_operator: str, has_begun: bool) -> _Message:
    match last_operator:
        case "+":
            return "hint.ends_adding", {"target": target}
        case "-":
            return "hint.ends_subtracting", {"target": target}
        case "*":
            return "hint.ends_multiplying", {"target": target}
        case "/":
            return "hint.ends_dividing", {"target": target}
        case _ if has_begun and value == target:
            return "hint.steps_left", {"target": target, "count": count - 1}
        case _ if has_begun:
            return "hint.steps_to_nearest", {"target": target, "value": value, "count": count - 1}
        case _ if value == target:
            return "hint.exact", {"target": target, "count": count}
        case _:
            return "hint.nearest", {"target": target, "value": value, "count": count}


def _naming(numbers: Sequence[Number], first: Sequence[Number], has_begun: bool) -> _Message:
    if first and has_begun:
        return "hint.next_numbers", {"numbers": _spaced(first)}
    if first:
        return "hint.first_numbers", {"numbers": _spaced(first)}
    return "hint.numbers", {"numbers": _spaced(numbers)}


def _working(way: WayOn, level: int, has_begun: bool) -> _Message:
    steps, answer = way.rest.steps, way.answer
    match level:
        case 3 if steps and has_begun:
            return "hint.next_step", {"step": steps[0]}
        case 3 if steps:
            return "hint.first_step", {"step": steps[0]}
        case 3:
            return "hint.no_step", {}
        case _ if steps:
            lines = "; ".join(map(str, steps))
            return "hint.working", {"steps": lines, "expression": answer, "value": answer.value}
        case _:
            return "hint.one_card", {"value": answer.value}


def _closing(way: WayOn, target: int, solved: bool, is_strict: bool) -> _Message:
    value = way.answer.value
    if solved and value == target:
        return "hint.solved", {"target": target}
    if solved:
        return "hint.solved_nearest", {"target": target, "value": value}
    if is_strict or way.is_done:  # done, yet not legal as it is written
        return "hint.write_strictly", {"value": value, "answer": way.answer}
    return "hint.write_last", {"value": value}


def _obstacle(way: WayBack, target: int, line: int, text: str) -> _Message:
    match way.obstacle:
        case Obstacle.MISTAKE:
            return "hint.mistake", {"line": line, "text": text}
        case Obstacle.WRONG_RESULT:
            return "hint.wrong_result", {"line": line, "text": text}
        case _ if way.is_early:
            return "hint.use_all_take_back", {
                "target": target,
                "value": way.value,
                "line": line,
                "text": text,
            }
        case Obstacle.CLOSED:
            return "hint.closed", {"line": line, "text": text}
        case _ if way.value == target:
            return "hint.dead_end", {"target": target, "line": line, "text": text}
        case _:
            return "hint.dead_end_nearest", {
                "target": target,
                "value": way.value,
                "line": line,
                "text": text,
            }


def _as_cards(numbers: Sequence[Number]) -> tuple[int, ...]:
    """The numbers, if the API's fields for cards can hold them all."""
    fitting = tuple(each for each in numbers if isinstance(each, int) and each in _INT32)
    return fitting if len(fitting) == len(numbers) else ()


def _spaced(numbers: Iterable[Number]) -> str:
    return " ".join(map(str, numbers))


def _quoted(written: str) -> str:
    """The pupil's own text, fit to stand in a sentence."""
    text = "".join(filter(str.isprintable, " ".join(written[:MAX_CHARACTERS].split())))
    return text if len(text) <= _LONGEST_QUOTATION else text[: _LONGEST_QUOTATION - 3] + "..."
