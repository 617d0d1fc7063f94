"""Whether a server's answer is right: its facts are this release's, and its working is legal."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api import CallError
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load.mixes import answer_here
from numdeck_service.errors import echo
from numdeck_service.numbers_game.steps import Step
from numdeck_service.variants import Catalogue

_WORDING = {"expression", "steps", "alternatives", "message", "text"}
"""What another release may put differently."""
_DRAWN = {"numbersDeal": ("numbers", "targets", "targetSets"), "pokerDeal": ("players",)}
"""What a deal's seed decides."""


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
    for call, result in _calls(request, right):
        if isinstance(call, v1.DealRequest) and call.for_players and not call.seed:
            _drop_the_cards(result)  # only the server knows their seed
    if fault := next(_differences("", right, answer), None):
        return fault
    for call, result in _calls(request, answer):
        if isinstance(call, v1.SolveTargetRequest | v1.ScoreRoundRequest) and (
            fault := next(_faulty_solutions(call, result["solutions"], catalogue), None)
        ):
            return fault
    return None


def _calls(request: Message, answer: Any) -> Iterator[tuple[Message, Any]]:
    """The request with its answer, or else each call of a batch that has one."""
    if not isinstance(request, v1.BatchRequest):
        yield request, answer
        return
    for call, result in zip(request.calls, answer["results"], strict=False):
        for field, inner in call.ListFields():
            if field.json_name in result:
                yield inner, result[field.json_name]


def _drop_the_cards(deal: dict[str, Any]) -> None:
    for game in _DRAWN.keys() & deal.keys():
        for field in _DRAWN[game]:
            del deal[game][field]


def _differences(path: str, right: object, got: object) -> Iterator[str]:
    if isinstance(right, dict) and isinstance(got, dict):
        for key, value in _in_every_release(right).items():
            if key not in _WORDING:
                yield from _differences(f"{path}.{key}", value, got.get(key))
            elif bool(value) != bool(got.get(key)):
                yield f"{path}.{key} is {echo(got.get(key))}".lstrip(".")
    elif isinstance(right, list) and isinstance(got, list) and len(right) == len(got):
        for index, pair in enumerate(zip(right, got, strict=True)):
            yield from _differences(f"{path}[{index}]", *pair)
    elif right != got:
        yield f"{path.lstrip('.') or 'the response'} is {echo(got)}, not {echo(right)}"


def _in_every_release(fields: dict[str, Any]) -> dict[str, Any]:
    """A message's fields, less its version and the parts of wording that an older server lacks."""
    if "levels" in fields:  # a hint
        return {key: fields[key] for key in ("text", "levels")}
    passed_over = ("messageId", "arguments", "version")
    return {key: value for key, value in fields.items() if key not in passed_over}


def _faulty_solutions(
    request: v1.SolveTargetRequest | v1.ScoreRoundRequest,
    solutions: list[dict[str, Any]],
    catalogue: Catalogue | None,
) -> Iterator[str]:
    marking = v1.ValidateExpressionRequest(
        variant=request.variant, config=request.config, numbers=request.numbers
    )
    for index, solution in enumerate(solutions):
        lines = "\n".join(str(Step(*map(step.get, Step._fields))) for step in solution["steps"])
        for written in filter(None, (solution["expression"], lines)):
            marking.target, marking.expression = solution["target"], written
            verdict = answer_here(marking, catalogue).verdict
            if (
                verdict.result != str(solution["value"])
                or verdict.numbers_used != solution["numbersUsed"]
            ):
                yield f"solutions[{index}] does not make {solution['value']}: {echo(written)}"
