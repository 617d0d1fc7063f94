"""The points for an answer, and the totals and ranks of a round."""

from collections.abc import Sequence
from itertools import zip_longest

from numdeck_service import standings
from numdeck_service.budget import Budget
from numdeck_service.numbers_game import answers, solving
from numdeck_service.numbers_game.limits import MAX_DISTANCE
from numdeck_service.numbers_game.models import MarkedSheet, NumbersPlayer, ScoredRound, Verdict
from numdeck_service.numbers_game.options import Notation, NumbersOptions


def mark(options: NumbersOptions, answer: str, numbers: Sequence[int], target: int) -> Verdict:
    is_strict = options.notation is Notation.STRICT
    marking = answers.mark(answer, numbers, options.step_rules, is_strict, target)
    result, used, steps, problems, advice = marking
    if result is None:
        return Verdict(problems=problems, advice=advice)
    if not isinstance(result, int) or (distance := abs(result - target)) > MAX_DISTANCE:
        return Verdict(
            valid=True, result=str(result), numbers_used=used, steps=steps, advice=advice
        )
    points = options.points(distance)
    return Verdict(True, not distance, str(result), distance, points, used, steps, (), advice)


def score_round(
    options: NumbersOptions,
    numbers: Sequence[int],
    targets: Sequence[int],
    players: Sequence[NumbersPlayer],
    budget: Budget,
    gentle: bool,
) -> ScoredRound:
    solutions = solving.solve(options, numbers, targets, budget, gentle=gentle)
    marked = []
    for player in players:
        verdicts = []
        for target, answer in zip_longest(targets, player.expressions):
            budget.check()
            verdicts.append(mark(options, answer or "", numbers, target))
        marked.append(tuple(verdicts))
    if options.closest_only:
        marked = list(zip(*map(only_the_closest, zip(*marked, strict=True)), strict=True))
    names = [player.name for player in players]
    totals = [sum(verdict.points for verdict in verdicts) for verdicts in marked]
    sheets = tuple(map(MarkedSheet, names, marked, totals, standings.ranks(totals)))
    best_possible = sum(solution.points for solution in solutions)
    return ScoredRound(sheets, standings.winners(totals), best_possible, solutions)


def only_the_closest(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Every player's verdict on one target, with no points for any but the nearest."""
    nearest = min((each.distance for each in verdicts if each.distance is not None), default=None)
    return [each if each.distance == nearest else each._replace(points=0) for each in verdicts]
