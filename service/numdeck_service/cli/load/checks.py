"""Whether a server's answer is right: its facts are this release's, and its working is legal."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load.mixes import answer_here
from numdeck_service.errors import echo
from numdeck_service.numbers_game.steps import Step

_WORDING = {"expression", "steps", "alternatives", "message", "text"}
"""What another release may put differently."""


def fault_in(request: Message, answer: object) -> str | None:
    """The first thing wrong with an answer, which is given as its JSON."""
    fault = next(_differences("", to_dict(answer_here(request)), answer), None)
    if not fault and isinstance(request, v1.SolveTargetRequest | v1.ScoreRoundRequest):
        assert isinstance(answer, dict)
        return next(_faulty_solutions(request, answer["solutions"]), None)
    return fault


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
    """A message's fields, less the parts of its wording, which an older server does not send."""
    if "levels" in fields:  # a hint
        return {key: fields[key] for key in ("text", "levels")}
    return {key: value for key, value in fields.items() if key not in ("messageId", "arguments")}


def _faulty_solutions(
    request: v1.SolveTargetRequest | v1.ScoreRoundRequest, solutions: list[dict[str, Any]]
) -> Iterator[str]:
    marking = v1.ValidateExpressionRequest(
        variant=request.variant, config=request.config, numbers=request.numbers
    )
    for index, solution in enumerate(solutions):
        lines = "\n".join(str(Step(*map(step.get, Step._fields))) for step in solution["steps"])
        for written in filter(None, (solution["expression"], lines)):
            marking.target, marking.expression = solution["target"], written
            verdict = answer_here(marking).verdict
            if (
                verdict.result != str(solution["value"])
                or verdict.numbers_used != solution["numbersUsed"]
            ):
                yield f"solutions[{index}] does not make {solution['value']}: {echo(written)}"
