"""SolveTarget, ValidateExpression, ScoreRound and GetHint."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, cast

from numdeck import v1
from numdeck_service import standings
from numdeck_service.api.errors import CallError
from numdeck_service.api.limits import (
    MAX_ALTERNATIVES,
    MAX_MESSAGE_BYTES,
    MAX_PLAYERS,
    check_results,
    check_text,
)
from numdeck_service.api.work import Work
from numdeck_service.checks import check_list, check_range
from numdeck_service.errors import InvalidError, inside
from numdeck_service.numbers_game import answers, hints, limits
from numdeck_service.numbers_game.options import Notation, NumbersOptions

if TYPE_CHECKING:
    from numdeck_service.numbers_game.solver import Solution

_PROBLEM_CODES = {c: v1.ProblemCode.Value(f"PROBLEM_CODE_{c.name}") for c in answers.ProblemCode}
_LARGEST_DISTANCE = 2**31 - 1
_MOST_NUMBERS_IN_A_LIGHT_HAND = 6
_MOST_RESULTS_IN_A_LIGHT_CALL = 40

SolvingRequest = v1.SolveTargetRequest | v1.ScoreRoundRequest | v1.GetHintRequest


def solve_target(request: v1.SolveTargetRequest, work: Work) -> v1.SolveTargetResponse:
    options = work.numbers(request)
    numbers, targets = _numbers(request.numbers), _targets(request.targets)
    limit = request.max_alternatives
    if limit:
        check_range("maxAlternatives", limit, 0, MAX_ALTERNATIVES)
        check_results("maxAlternatives", solve_results(request))

    best = _solve(options, numbers, targets, work)
    response = v1.SolveTargetResponse()
    _add_solutions(response, options, targets, best)
    if limit:
        from numdeck_service.numbers_game.solver.alternatives import alternatives

        found = alternatives(numbers, best, options.step_rules, limit, work.budget)
        for solution, others in zip(response.solutions, found, strict=True):
            for other in others:
                added = solution.alternatives.add(
                    numbers_used=other.numbers_used, expression=other.expression
                )
                _add_steps(added, other.steps)
        if response.ByteSize() > MAX_MESSAGE_BYTES:
            raise CallError.too_large("response")
    return response


def validate_expression(
    request: v1.ValidateExpressionRequest, work: Work
) -> v1.ValidateExpressionResponse:
    options = work.numbers(request)
    numbers, target = _numbers(request.numbers), _target(request.target)
    response = v1.ValidateExpressionResponse()
    _mark(response.verdict, options, numbers, target, request.expression)
    return response


def score_round(request: v1.ScoreRoundRequest, work: Work) -> v1.ScoreRoundResponse:
    options = work.numbers(request)
    numbers, targets = _numbers(request.numbers), _targets(request.targets)
    check_list("players", request.players, 1, MAX_PLAYERS)
    check_results("players", round_results(request))
    for seat, player in enumerate(request.players):
        with inside(f"players[{seat}]"):
            check_text("name", player.name)
            check_list("expressions", player.expressions, 0, len(targets))

    response = v1.ScoreRoundResponse()
    _add_solutions(response, options, targets, _solve(options, numbers, targets, work))
    response.best_possible = sum(solution.points for solution in response.solutions)
    for player in request.players:
        sheet = response.players.add(name=player.name)
        for target, expression in zip_longest(targets, player.expressions):
            work.budget.check()
            _mark(sheet.verdicts.add(), options, numbers, target, expression or "")
        sheet.total = sum(verdict.points for verdict in sheet.verdicts)
    totals = [sheet.total for sheet in response.players]
    for sheet, rank in zip(response.players, standings.ranks(totals), strict=True):
        sheet.rank = rank
    response.winners.extend(standings.winners(totals))
    _fit_in_one_message(response)
    return response


def get_hint(request: v1.GetHintRequest, work: Work) -> v1.GetHintResponse:
    options = work.numbers(request)
    numbers, target = _numbers(request.numbers), _target(request.target)
    level = check_range("level", request.level, 1, hints.LEVELS) if request.HasField("level") else 1
    [best] = _solve(options, numbers, [target], work)
    return v1.GetHintResponse(text=hints.ladder(target, best)[level - 1], levels=hints.LEVELS)


def solve_results(request: v1.SolveTargetRequest) -> int:
    if not 0 <= request.max_alternatives <= MAX_ALTERNATIVES:
        return 0
    return len(request.targets) * (1 + request.max_alternatives)


def round_results(request: v1.ScoreRoundRequest) -> int:
    return len(request.targets) * (1 + len(request.players))


def hand_is_heavy(request: SolvingRequest, work: Work) -> bool:
    return len(request.numbers) > _MOST_NUMBERS_IN_A_LIGHT_HAND


def solve_is_heavy(request: v1.SolveTargetRequest, work: Work) -> bool:
    many = len(request.targets) > _MOST_RESULTS_IN_A_LIGHT_CALL
    return many or request.max_alternatives > 0 or hand_is_heavy(request, work)


def round_is_heavy(request: v1.ScoreRoundRequest, work: Work) -> bool:
    return round_results(request) > _MOST_RESULTS_IN_A_LIGHT_CALL or hand_is_heavy(request, work)


def _numbers(sent: Sequence[int]) -> list[int]:
    return _whole_numbers("numbers", sent, limits.MAX_NUMBERS, limits.MAX_NUMBER)


def _targets(sent: Sequence[int]) -> list[int]:
    return _whole_numbers("targets", sent, limits.MAX_TARGETS, limits.MAX_TARGET)


def _target(sent: int) -> int:
    return check_range("target", sent, 1, limits.MAX_TARGET)


def _whole_numbers(field: str, sent: Sequence[int], most: int, largest: int) -> list[int]:
    values = cast("list[int]", sent[: most + 1])  # a slice is a list, and quicker than iterating
    if not 0 < len(values) <= most:
        check_list(field, sent, 1, most)
    for value in values:
        if not 1 <= value <= largest:
            check_range(f"{field}[{values.index(value)}]", value, 1, largest)
    return values


@cache
def _solver() -> Callable[..., list["Solution"]]:
    from numdeck_service.numbers_game import solver  # loads Numba, which marking never needs

    return solver.solve


def _solve(
    options: NumbersOptions, numbers: list[int], targets: list[int], work: Work
) -> list["Solution"]:
    if not limits.can_solve(len(numbers), max(numbers), options.step_rules):
        raise InvalidError(
            "numbers", f"must suit the solver, which {limits.FRACTION_LIMITS}", numbers
        )
    return _solver()(numbers, targets, options.step_rules, work.budget)


def _add_solutions(
    response: v1.SolveTargetResponse | v1.ScoreRoundResponse,
    options: NumbersOptions,
    targets: list[int],
    found: list["Solution"],
) -> None:
    for target, best in zip(targets, found, strict=True):
        solution = response.solutions.add()
        solution.value, solution.numbers_used, solution.expression, steps = best
        distance = abs(best.value - target)
        solution.target, solution.distance, solution.exact = target, distance, not distance
        solution.points = options.points(distance)
        _add_steps(solution, steps)


def _add_steps(
    owner: v1.Solution | v1.Alternative | v1.Verdict, steps: Iterable[tuple[str, str, str, str]]
) -> None:
    for step in steps:
        added = owner.steps.add()  # setting fields is quicker than passing keywords
        added.left, added.operator, added.right, added.result = step


def _mark(
    verdict: v1.Verdict, options: NumbersOptions, numbers: list[int], target: int, text: str
) -> None:
    marking = answers.mark(text, numbers, options.step_rules, options.notation is Notation.STRICT)
    verdict.numbers_used = marking.numbers_used
    if marking.result is None:
        for p in marking.problems:
            code = _PROBLEM_CODES[p.code]
            verdict.problems.add(code=code, message=p.message, start=p.start, end=p.end)
        return
    verdict.valid = True
    verdict.result = str(marking.result)
    _add_steps(verdict, marking.steps)
    if isinstance(marking.result, int):
        distance = abs(marking.result - target)
        verdict.exact = not distance
        verdict.points = options.points(distance)
        if distance <= _LARGEST_DISTANCE:
            verdict.distance = distance


def _fit_in_one_message(response: v1.ScoreRoundResponse) -> None:
    """A class of bad answers must not cost the marks: keep each one's first problem instead."""
    if response.ByteSize() <= MAX_MESSAGE_BYTES:
        return
    for sheet in response.players:
        for verdict in sheet.verdicts:
            del verdict.problems[1:]
    if response.ByteSize() > MAX_MESSAGE_BYTES:
        raise CallError.too_large("response")
