"""Marking a table of answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.choices import Choices, Round
from numdeck_service.classroom.marking.columns import Identity, find_identity
from numdeck_service.classroom.marking.errors import FileError
from numdeck_service.classroom.marking.layout import Table
from numdeck_service.classroom.marking.pupils import Attempt, Pupil, gather, read_attempts
from numdeck_service.classroom.marking.questions import Question, find_questions
from numdeck_service.classroom.marking.summary import PlayedRound, Summary, summarise
from numdeck_service.numbers_game import NumbersPlayer, ScoredRound
from numdeck_service.numbers_game.limits import MAX_RESULTS


@dataclass(frozen=True)
class Marks:
    """A class's marks, and how they were read. The pupils are the scored round's players."""

    round: Round
    choices: Choices
    sheet: str
    identity: Identity
    questions: Sequence[Question]
    pupils: Sequence[Pupil]
    scored: ScoredRound

    @property
    def summary(self) -> Summary:
        answers = [pupil.attempt.answers for pupil in self.pupils]
        return summarise(PlayedRound(self.round.numbers, self.scored, answers))


def mark_table(table: Table, round_: Round, choices: Choices, budget: Budget) -> Marks:
    """Raises UnclearError where the teacher must choose."""
    identity = find_identity(table, choices)
    taken = [*identity.names, *filter(None, [identity.id])]
    questions = find_questions(table, taken, round_, choices, budget)
    game, numbers, targets = round_.game, round_.numbers, [each.target for each in questions]
    if len(table.rows) > (most := MAX_RESULTS // len(targets) - 1):
        raise FileError("mark.file.too_many_answers", count=len(targets), limit=most)
    attempts = list(read_attempts(table, identity, questions, round_))
    if not attempts:
        raise FileError("mark.file.no_answers")

    def points(attempt: Attempt) -> int:
        budget.check()
        answers = zip(attempt.answers, targets, strict=True)
        return sum(game.mark(answer, numbers, target).points for answer, target in answers)

    pupils = gather(attempts, choices, points)
    players = [NumbersPlayer(pupil.label, pupil.attempt.answers) for pupil in pupils]
    scored = game.score_round(numbers, targets, players, budget=budget)
    return Marks(round_, choices, table.sheet, identity, questions, pupils, scored)
