"""How a class did in a round: its hardest targets, and its commonest mistakes."""

from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service.numbers_game import ScoredRound, Solution
from numdeck_service.numbers_game.answers import Problem, ProblemCode

MOST_LISTED = 5


class TargetResult(NamedTuple):
    """How the class did on one target."""

    solution: Solution
    solved: int
    """The players who came as near as can be."""
    mean_points: float


class Example(NamedTuple):
    """An answer that shows a mistake."""

    name: str
    target: int
    answer: str
    problem: Problem


class Mistake(NamedTuple):
    """One kind of problem, with the count of answers that have it and the shortest of them."""

    answers: int
    example: Example


class Summary(NamedTuple):
    """The hardest target and the commonest mistake come first."""

    hardest: Sequence[TargetResult]
    mistakes: Sequence[Mistake]


def summarise(scored: ScoredRound, answers: Sequence[Sequence[str]]) -> Summary:
    """`answers` has each player's, in the order in which they were scored."""
    return Summary(_hardest(scored)[:MOST_LISTED], _mistakes(scored, answers)[:MOST_LISTED])


def _hardest(scored: ScoredRound) -> list[TargetResult]:
    """The targets on which points could be won, by the share of those that the class won."""
    results = []
    for at, solution in enumerate(scored.solutions):
        verdicts = [sheet.verdicts[at] for sheet in scored.players]
        solved = sum(verdict.distance == solution.distance for verdict in verdicts)
        mean = sum(verdict.points for verdict in verdicts) / len(verdicts)
        if solution.points:
            results.append(TargetResult(solution, solved, mean))
    return sorted(results, key=lambda each: (each.mean_points / each.solution.points, each.solved))


def _mistakes(scored: ScoredRound, answers: Sequence[Sequence[str]]) -> list[Mistake]:
    """An answer counts once for each kind of problem that it has. A blank is no mistake."""
    examples: dict[str, list[Example]] = {}
    for sheet, written in zip(scored.players, answers, strict=True):
        for solution, verdict, answer in zip(
            scored.solutions, sheet.verdicts, written, strict=False
        ):
            firsts = {problem.message_id: problem for problem in reversed(verdict.problems)}
            for kind, problem in firsts.items():
                if problem.code is not ProblemCode.EMPTY:
                    example = Example(sheet.name, solution.target, answer, problem)
                    examples.setdefault(kind, []).append(example)
    mistakes = [
        Mistake(len(found), min(found, key=lambda example: len(example.answer)))
        for found in examples.values()
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.answers)
