"""From a table to each pupil's marks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from numdeck_service.budget import Budget
from numdeck_service.classroom.games.numbers.marked import MarkedAnswer
from numdeck_service.classroom.games.numbers.summary import Summary, summarise
from numdeck_service.classroom.marking import cells, pupils, submissions
from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.doubts import find_doubts
from numdeck_service.classroom.marking.errors import Choice, FileError, UnclearError
from numdeck_service.classroom.marking.headers import Kind
from numdeck_service.classroom.marking.layouts import Attempt, Question, read_attempts
from numdeck_service.classroom.marking.limits import Limits
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.puzzles import Quiz, settle
from numdeck_service.classroom.marking.questions import read_questions
from numdeck_service.classroom.marking.register import Register
from numdeck_service.classroom.marking.table import Table

_READ_FOR_EACH_MARKED = 5  # a form may ask other things too


@dataclass(frozen=True)
class Marks:
    """A class's marks, and how they were read."""

    choices: Choices
    table: Table
    register: Register
    quiz: Quiz
    passed_over: Sequence[Question]
    """The questions that were answered, but are not the game's."""
    pupils: Sequence[pupils.Pupil]
    unfinished: Sequence[str]
    """Who did not finish or never began, with the row."""
    doubts: Sequence[str]
    """Those that the teacher has confirmed."""

    @cached_property
    def summary(self) -> Summary:
        return summarise((each.label, answer) for each in self.pupils for answer in each.sheet)

    @cached_property
    def hands(self) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(each.numbers for each in self.quiz.puzzles.values()))

    @cached_property
    def best_possible(self) -> int | None:
        """The best total, if it is the same for every pupil."""
        totals = {pupil.sheet.best_possible for pupil in self.pupils}
        return totals.pop() if len(totals) == 1 else None


def mark_table(table: Table, choices: Choices, limits: Limits, budget: Budget) -> Marks:
    """Raises UnclearError where the teacher must choose, or confirm."""
    register = Register(table, choices)
    every = _read(table, register, choices, limits, budget)
    wordings = read_questions(every, choices, budget)
    finished = submissions.finished(table, every, {question.column for question in wordings})
    has_questions = every or table.of_kind(Kind.RESPONSE)  # Moodle has no text until one begins
    if has_questions and not finished:
        raise FileError("mark.file.none_finished")
    attempts = [each for each in every if each.question in wordings and each.submission in finished]
    if not attempts:
        raise UnclearError(Choice.ANSWER, "mark.answers.none", columns=first_few(table.columns))
    _check_size(attempts, limits)

    quiz = settle({each.question: wordings[each.question] for each in attempts}, choices, budget)
    marked = list(zip(attempts, _mark(attempts, quiz, table, choices, budget), strict=True))
    sheets = pupils.sheets_of(marked, quiz.positions, choices.counts)
    doubts = find_doubts(quiz, marked, sheets.values(), choices, budget)
    if doubts and not choices.is_confirmed:
        raise UnclearError(Choice.CONFIRM, "mark.doubt", doubts=" ".join(doubts))

    others = (each.question for each in every if each.answer and each.question not in wordings)
    submitted = {each.submission for each in every}
    absent = {(row,) for row in set(register.rows).difference(*submitted)}
    left = sorted(absent | submitted.difference(sheets))
    return Marks(
        choices,
        table,
        register,
        quiz,
        passed_over=list(dict.fromkeys(others)),
        pupils=pupils.gather(sheets, table, register, choices),
        unfinished=[pupils.with_row(register.label(rows), table.rows[rows[0]]) for rows in left],
        doubts=doubts,
    )


def _read(
    table: Table, register: Register, choices: Choices, limits: Limits, budget: Budget
) -> list[Attempt]:
    chosen = dict.fromkeys(table.find(Choice.ANSWER, each) for each in choices.answer_columns)
    attempts = []
    for attempt in read_attempts(table, register, list(chosen)):
        budget.check()
        attempts.append(attempt)
        if len(attempts) > _READ_FOR_EACH_MARKED * limits.answers:
            raise FileError("mark.file.too_many_answers", limit=limits.answers)
    return attempts


def _check_size(attempts: Sequence[Attempt], limits: Limits) -> None:
    if len(attempts) > limits.answers:
        raise FileError("mark.file.too_many_answers", limit=limits.answers)
    different = {(each.question, each.answer) for each in attempts}
    if sum(len(answer) for _, answer in different) > limits.characters:
        raise FileError("mark.file.too_much_text", limit=limits.characters)


def _mark(
    attempts: Iterable[Attempt], quiz: Quiz, table: Table, choices: Choices, budget: Budget
) -> Iterator[MarkedAnswer]:
    game, may_be_garbled = choices.game, table.encoding and not choices.encoding
    solutions = {
        puzzle: game.solve(puzzle.numbers, [puzzle.target], budget=budget)[0]
        for puzzle in set(quiz.puzzles.values())
    }
    verdict_on = cache(game.mark)  # many pupils give the same answer
    for _, row, question, text in attempts:
        budget.check()
        puzzle, cell = quiz.puzzles[question], f"{question.column.letter}{table.rows[row]}"
        verdict = verdict_on(text, *puzzle)
        answer = MarkedAnswer(puzzle.numbers, solutions[puzzle], text, verdict, cell)
        # With a card of 2000, 10/2/2000 is working. But 2 Nov is more than a card and a remark.
        is_converted = not verdict.steps and cells.looks_converted(text)
        if is_converted or (may_be_garbled and not text.isascii() and answer.is_unread):
            answer = answer._replace(verdict=verdict_on("", *puzzle), is_damaged=True)
        elif verdict.distance and not verdict.points and not quiz.wordings[question].target:
            answer = answer._replace(is_stray=int(verdict.result) in quiz.targets)
        yield answer
