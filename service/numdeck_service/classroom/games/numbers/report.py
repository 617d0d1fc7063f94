"""A class's sheets of the numbers game, marked for the teacher's report."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from numdeck_service.budget import Budget
from numdeck_service.classroom.games.numbers.marked import MarkedAnswer
from numdeck_service.classroom.games.numbers.progress import NumbersProgress
from numdeck_service.classroom.games.numbers.summary import Summary, summarise
from numdeck_service.classroom.play.controller import Controller
from numdeck_service.classroom.play.report import Report
from numdeck_service.numbers_game import NumbersGame, NumbersPlayer
from numdeck_service.numbers_game.hands import descending


class NumbersReport(Report[NumbersGame]):
    def summarise(
        self, sheets: Sequence[Controller[NumbersGame, NumbersProgress]], budget: Budget
    ) -> Summary:
        return summarise(_marked(self.game, [sheet.progress for sheet in sheets], budget))


def _marked(
    game: NumbersGame, played: Iterable[NumbersProgress], budget: Budget
) -> Iterator[tuple[str, MarkedAnswer]]:
    """Every answer, with no name. All who played one deal are scored together."""
    by_deal: dict[tuple[tuple[int, ...], tuple[int, ...]], list[Sequence[str]]] = {}
    for progress in played:
        turned = progress.turned
        assert turned
        deal = descending(turned.numbers), tuple(turned.targets)
        by_deal.setdefault(deal, []).append(progress.answers)
    for (numbers, targets), sheets in by_deal.items():
        players = [NumbersPlayer(expressions=answers) for answers in sheets]
        scored = game.score_round(numbers, targets, players, budget=budget)
        for answers, marked in zip(sheets, scored.players, strict=True):
            for solution, text, verdict in zip_longest(scored.solutions, answers, marked.verdicts):
                yield "", MarkedAnswer(numbers, solution, text or "", verdict)
