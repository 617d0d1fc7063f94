"""How a class did at the numbers game: its hardest targets, and its commonest mistakes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from numdeck_service.numbers_game import ScoredRound, Solution
from numdeck_service.numbers_game.answers import Problem, ProblemCode

MOST_LISTED = 5


class PlayedRound(NamedTuple):
    """One deal, and the sheets of those who played it."""

    numbers: Sequence[int]
    scored: ScoredRound
    answers: Sequence[Sequence[str]]
    """Each player's, in the order in which they were scored."""


class TargetResult(NamedTuple):
    """How the class did on one target."""

    numbers: Sequence[int]
    solution: Solution
    players: int
    solved: int
    """The players who came as near as can be."""
    mean_points: float

    @property
    def share(self) -> float:
        """Of the possible points, the part that was won."""
        return self.mean_points / self.solution.points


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


def summarise(*rounds: PlayedRound) -> Summary:
    """A class plays one round, or several where pupils have cards of their own."""
    results = [result for round_ in rounds for result in _results(round_)]
    results.sort(key=lambda each: (each.share, each.solved / each.players, -each.players))
    examples: dict[str, list[Example]] = {}
    for round_ in rounds:
        for example in _examples(round_):
            examples.setdefault(example.problem.message_id, []).append(example)
    mistakes = [
        Mistake(len(found), min(found, key=lambda example: len(example.answer)))
        for found in examples.values()
    ]
    mistakes.sort(key=lambda mistake: -mistake.answers)
    return Summary(results[:MOST_LISTED], mistakes[:MOST_LISTED])


def _results(round_: PlayedRound) -> Iterator[TargetResult]:
    """The targets on which points could be won."""
    numbers, scored, _ = round_
    for at, solution in enumerate(scored.solutions):
        verdicts = [sheet.verdicts[at] for sheet in scored.players]
        solved = sum(verdict.distance == solution.distance for verdict in verdicts)
        mean = sum(verdict.points for verdict in verdicts) / len(verdicts)
        if solution.points:
            yield TargetResult(numbers, solution, len(verdicts), solved, mean)


def _examples(round_: PlayedRound) -> Iterator[Example]:
    """An answer counts once for each kind of problem that it has. A blank is no mistake."""
    _, scored, answers = round_
    for sheet, written in zip(scored.players, answers, strict=True):
        for solution, verdict, answer in zip(
            scored.solutions, sheet.verdicts, written, strict=False
        ):
            firsts = {problem.message_id: problem for problem in reversed(verdict.problems)}
            for problem in firsts.values():
                if problem.code is not ProblemCode.EMPTY:
                    yield Example(sheet.name, solution.target, answer, problem)
