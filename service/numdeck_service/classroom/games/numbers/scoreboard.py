"""The numbers game on the scoreboard: each team's working for each target of a round."""

from collections.abc import Sequence

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.board.scoreboard import DealEntries, RoundScore, Scorer
from numdeck_service.classroom.games.numbers.board import Dealt
from numdeck_service.numbers_game import NumbersGame, Verdict
from numdeck_service.numbers_game.scoring import only_the_closest


class NumbersScorer(Scorer[NumbersGame]):
    @property
    def teams_interact(self) -> bool:
        return self.game.options.closest_only

    def mark(
        self, activity: Activity, entries: DealEntries, budget: Budget
    ) -> list[list[RoundScore]]:
        round_ = Dealt.model_validate_json(limits.check_json(entries.progress.encode())).round
        points: dict[int, int] = {}
        notes: list[dict[int, dict[str, object]]] = [{} for _ in entries.teams]
        for index, target in enumerate(round_.targets):
            written = (team.entry(0).answers.get(index, "") for team in entries.teams)
            answers = {seat: answer for seat, answer in enumerate(written) if answer.strip()}
            alone = []
            for answer in answers.values():
                budget.check()
                alone.append(self.game.mark(answer, round_.numbers, target))
            for seat, own, verdict in zip(answers, alone, self._compared(alone), strict=True):
                points[seat] = points.get(seat, 0) + verdict.points
                notes[seat][index] = {
                    "answer": answers[seat],
                    "verdict": verdict,
                    "is_beaten": verdict.points < own.points,
                }
        return [[RoundScore(points.get(seat), each)] for seat, each in enumerate(notes)]

    def _compared(self, verdicts: Sequence[Verdict]) -> Sequence[Verdict]:
        return only_the_closest(verdicts) if self.game.options.closest_only else verdicts
