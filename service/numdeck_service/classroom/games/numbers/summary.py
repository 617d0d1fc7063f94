"""How a class did at the numbers game: its hardest targets, and its commonest mistakes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from numdeck_service.classroom.games.numbers.marked import MarkedAnswer
from numdeck_service.classroom.play.report import MOST_LISTED
from numdeck_service.messages import word
from numdeck_service.numbers_game import Advice, Solution
from numdeck_service.numbers_game.answers import Problem


class TargetResult(NamedTuple):
    """How the class did on one target."""

    numbers: tuple[int, ...]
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
    """A pupil's answer that shows a mistake."""

    name: str
    answer: MarkedAnswer
    fault: Problem | Advice


class Mistake(NamedTuple):
    """One kind of mistake, with the count of answers that have it and the shortest of them."""

    answers: int
    example: Example

    @property
    def title(self) -> str:
        return word(f"mark.mistake.{_kind(self.example.fault)}")


class Summary(NamedTuple):
    """The hardest target and the commonest mistake come first."""

    hardest: Sequence[TargetResult]
    mistakes: Sequence[Mistake]
    unread: Sequence[tuple[str, MarkedAnswer]]
    """The answers that could not be read, which are not among the mistakes."""


def summarise(answers: Iterable[tuple[str, MarkedAnswer]]) -> Summary:
    """Sum up answers, each with its pupil's name. One counts once for each kind of its mistakes."""
    puzzles, examples, unread = defaultdict(list), defaultdict(list), []
    for name, answer in answers:
        puzzles[answer.puzzle].append(answer)
        if answer.is_unread:
            unread.append((name, answer))
            continue
        for kind, fault in {_kind(each): each for each in reversed(answer.faults)}.items():
            examples[kind].append(Example(name, answer, fault))
    results = [_result(each) for each in puzzles.values() if each[0].solution.points]
    results.sort(key=lambda each: (each.share, each.solved / each.players, -each.players))
    mistakes = [
        Mistake(len(found), min(found, key=lambda example: len(example.answer.text)))
        for found in sorted(examples.values(), key=len, reverse=True)
    ]
    return Summary(results[:MOST_LISTED], mistakes[:MOST_LISTED], unread)


def _result(answers: Sequence[MarkedAnswer]) -> TargetResult:
    numbers, solution = answers[0].numbers, answers[0].solution
    solved = sum(each.verdict.distance == solution.distance for each in answers)
    mean = sum(each.verdict.points for each in answers) / len(answers)
    return TargetResult(numbers, solution, len(answers), solved, mean)


def _kind(fault: Problem | Advice) -> str:
    if isinstance(fault, Problem):
        return fault.code.name.lower()
    return fault.message_id.removeprefix("advice.")
