"""Whether a server's answer is right: it is the one given here, but for what a server chooses."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api import CallError
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load.mixes import answer_here
from numdeck_service.errors import echo, echo_name
from numdeck_service.numbers_game.steps import Step
from numdeck_service.variants import Catalogue

_Solving = v1.SolveTargetRequest | v1.ScoreRoundRequest

_DRAWN = {"numbersDeal": ("numbers", "targets", "targetSets"), "pokerDeal": ("players",)}
"""What a deal's seed decides."""
_OUT_OF_TIME = {f"ERROR_REASON_{why}" for why in ("TOO_MUCH_WORK", "OVERLOADED", "DEADLINE_PASSED")}


def fault_in(request: Message, answer: Any, catalogue: Catalogue | None = None) -> str | None:
    """The first thing wrong with an answer, which is given as its JSON."""
    request = copy(request)
    for call, result in _calls(request, answer):
        if isinstance(call, v1.DealRequest) and not call.seed:  # the server chose one
            call.seed = result["seed"]
    try:
        right = to_dict(answer_here(request, catalogue))
    except CallError as error:
        return f"the request should be refused: {error}"
    for call, result, expected in _calls(request, answer, right):
        if isinstance(call, v1.DealRequest) and call.for_players and not call.seed:
            _accept_cards(expected, result)
        elif isinstance(call, _Solving) and not call.gentle:
            _accept_working(expected, result)
    if isinstance(request, v1.BatchRequest):
        _accept_running_out(right["results"], answer["results"])
    if fault := next(_differences("", right, answer), None):
        return fault
    for call, result in _calls(request, answer):
        if isinstance(call, _Solving) and (
            fault := next(_faulty_solutions(call, result["solutions"], catalogue), None)
        ):
            return fault
    return None


def _calls(request: Message, *answers: Any) -> Iterator[tuple[Any, ...]]:
    """The request with its answers, or else each call of a batch that has them."""
    if not isinstance(request, v1.BatchRequest):
        yield request, *answers
        return
    for call, *results in zip(request.calls, *(a["results"] for a in answers), strict=False):
        for field, inner in call.ListFields():
            if all(field.json_name in result for result in results):
                yield inner, *(result[field.json_name] for result in results)


def _accept_running_out(expected: list[Any], results: list[Any]) -> None:
    """A batch whose time ends has errors in the place of its last results."""
    for place, result in reversed([*enumerate(results[: len(expected)])]):
        if result.get("error", {}).get("reason") not in _OUT_OF_TIME:
            return
        expected[place] = result


def _accept_cards(expected: dict[str, Any], deal: dict[str, Any]) -> None:
    """Expect the server's cards if there are as many, since only it knows their seed."""
    for game in _DRAWN.keys() & expected.keys() & deal.keys():
        for field in _DRAWN[game]:
            if _shape(expected[game][field]) == _shape(deal[game][field]):
                expected[game][field] = deal[game][field]


def _shape(value: object) -> object:
    if isinstance(value, dict):
        return {key: _shape(inner) for key, inner in value.items()}
    return list(map(_shape, value)) if isinstance(value, list) else type(value)


def _accept_working(expected: dict[str, Any], result: dict[str, Any]) -> None:
    """Expect the server's choice among equally simple solutions. It is marked afterwards."""
    for ours, theirs in zip(expected["solutions"], result["solutions"], strict=False):
        if ours["steps"]:
            ours.update(expression=theirs["expression"], steps=theirs["steps"])


def _differences(path: str, right: object, got: object) -> Iterator[str]:
    if right == got:
        return
    if isinstance(right, dict) and isinstance(got, dict):
        for key in right | got:
            yield from _differences(f"{path}.{echo_name(key)}", right.get(key), got.get(key))
    elif isinstance(right, list) and isinstance(got, list) and len(right) == len(got):
        for index, pair in enumerate(zip(right, got, strict=True)):
            yield from _differences(f"{path}[{index}]", *pair)
    else:
        yield f"{path.lstrip('.') or 'the response'} is {echo(got)}, not {echo(right)}"


def _faulty_solutions(
    request: _Solving, solutions: list[dict[str, Any]], catalogue: Catalogue | None
) -> Iterator[str]:
    as_given = v1.ValidateExpressionRequest(
        variant=request.variant, config=request.config, numbers=request.numbers
    )
    in_lines = copy(as_given)
    in_lines.config.numbers.notation = v1.Notation.NOTATION_LENIENT  # strict takes no lines
    for index, solution in enumerate(solutions):
        if solution["numbersUsed"] < 2:  # it has no working
            continue
        lines = "\n".join(str(Step(*map(step.get, Step._fields))) for step in solution["steps"])
        for marking, written in (as_given, solution["expression"]), (in_lines, lines):
            marking.target, marking.expression = solution["target"], written
            verdict = answer_here(marking, catalogue).verdict
            if (
                verdict.result != str(solution["value"])
                or verdict.numbers_used != solution["numbersUsed"]
            ):
                yield f"solutions[{index}] does not make {solution['value']}: {echo(written)}"
