"""SolveTarget, RatePuzzle, ValidateExpression, PlayMoves, ScoreRound and GetHint."""

from operator import attrgetter

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.api.errors import CallError
from numdeck_service.api.language import in_requested_language
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.api.requests import converted, keywords, listed
from numdeck_service.api.responses import fill
from numdeck_service.numbers_game import NumbersGame, Step
from numdeck_service.numbers_game.limits import MAX_ALTERNATIVES

_SOLVED = v1.SolveTargetResponse.DESCRIPTOR
_fields_of_step = attrgetter(*Step._fields)


def solve_target(
    request: v1.SolveTargetRequest, context: Context
) -> v1.SolveTargetResponse | bytes:
    game, most = context.game(request, NumbersGame), request.max_alternatives
    numbers, targets = listed(request.numbers), listed(request.targets)
    if not most:
        encoded = game.solve_encoded(numbers, targets, request.gentle, context.budget)
        return context.codec.from_protobuf(encoded, _SOLVED, context.budget)
    found = game.solve(
        numbers, targets, max_alternatives=most, gentle=request.gentle, budget=context.budget
    )
    response = v1.SolveTargetResponse()
    for solution in found:
        fill(response.solutions.add(), solution)
    if response.ByteSize() > MAX_MESSAGE_BYTES:
        raise CallError.too_large("response")
    return response


def rate_puzzle(request: v1.RatePuzzleRequest, context: Context) -> v1.RatePuzzleResponse:
    game, response = context.game(request, NumbersGame), v1.RatePuzzleResponse()
    for rating in game.rate(request.numbers, request.targets, budget=context.budget):
        fill(response.ratings.add(), rating)
    return response


@in_requested_language
def validate_expression(
    request: v1.ValidateExpressionRequest, context: Context
) -> v1.ValidateExpressionResponse:
    game = context.game(request, NumbersGame)
    response = v1.ValidateExpressionResponse()
    verdict = game.mark(request.expression, listed(request.numbers), request.target)
    fill(response.verdict, verdict)
    return response


@in_requested_language
def play_moves(request: v1.PlayMovesRequest, context: Context) -> v1.PlayMovesResponse:
    game, response = context.game(request, NumbersGame), v1.PlayMovesResponse()
    numbers, moves = listed(request.numbers), converted(_fields_of_step, request.moves)
    position = game.play(numbers, request.target, moves, hint=request.hint, budget=context.budget)
    fill(response.position, position)
    return response


@in_requested_language
def score_round(request: v1.ScoreRoundRequest, context: Context) -> v1.ScoreRoundResponse:
    game, players = context.game(request, NumbersGame), keywords(request).get("players", ())
    scored = game.score_round(
        request.numbers, request.targets, players, gentle=request.gentle, budget=context.budget
    )
    response = fill(v1.ScoreRoundResponse(), scored._replace(players=()))
    for sheet in scored.players:
        context.budget.check()
        fill(response.players.add(), sheet)
    _fit_in_one_message(response)
    return response


@in_requested_language
def get_hint(request: v1.GetHintRequest, context: Context) -> v1.GetHintResponse:
    game, level = context.game(request, NumbersGame), keywords(request).get("level", 1)
    hint = game.hint(
        request.numbers, request.target, level, working=request.working, budget=context.budget
    )
    return fill(v1.GetHintResponse(), hint)


def solve_results(request: v1.SolveTargetRequest) -> int:
    if not 0 <= request.max_alternatives <= MAX_ALTERNATIVES:
        return 0
    return len(request.targets) * (1 + request.max_alternatives)


def round_results(request: v1.ScoreRoundRequest) -> int:
    return len(request.targets) * (1 + len(request.players))


def _fit_in_one_message(response: v1.ScoreRoundResponse) -> None:
    """Keep only each answer's first problem, if the response would otherwise be too large."""
    if response.ByteSize() <= MAX_MESSAGE_BYTES:
        return
    for sheet in response.players:
        for verdict in sheet.verdicts:
            del verdict.problems[1:]
    if response.ByteSize() > MAX_MESSAGE_BYTES:
        raise CallError.too_large("response")
