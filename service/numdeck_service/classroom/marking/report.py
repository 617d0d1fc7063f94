"""The sentences of a report, which the command and the page share."""

from collections.abc import Iterator

from babel.numbers import format_decimal

from numdeck_service.classroom import wording
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.marking.cells import as_label
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.marks import Marks
from numdeck_service.classroom.marking.pupils import Attempt, Pupil
from numdeck_service.classroom.marking.summary import Mistake, TargetResult
from numdeck_service.messages import language, school_notation, word
from numdeck_service.numbers_game import Verdict


def taken(marks: Marks) -> Iterator[str]:
    """The hand and the columns that were used."""
    yield word(
        "mark.took.hand",
        hand=first_few(marks.round.numbers),
        variant=wording.variant(marks.round.game),
    )
    if marks.sheet:
        yield word("mark.took.sheet", sheet=as_label(marks.sheet))
    if names := marks.identity.names:
        yield word("mark.took.names", count=len(names), columns=first_few(names))
    if marks.identity.id:
        yield word("mark.took.id", column=marks.identity.id)
    for column, target in marks.questions:
        yield word("mark.took.answers", target=target, column=column)


def warnings(marks: Marks) -> Iterator[str]:
    """What the teacher should check before trusting the marks."""
    asked = {question.target for question in marks.questions}
    if left := [target for target in marks.round.dealt_targets if target not in asked]:
        yield word("mark.note.unasked", count=len(left), targets=first_few(left))
    for pupil in marks.pupils:
        if pupil.attempts[1:]:
            yield _attempts(pupil, marks.choices.counts)
        names = {each.name.casefold(): each.name for each in pupil.attempts if each.name}
        if len(names) > 1:
            yield word("mark.note.shared_id", names=first_few(names.values()), id=pupil.attempt.id)
    if namesakes := [pupil.label for pupil in marks.pupils if pupil.has_namesake]:
        yield word("mark.note.namesakes", names=first_few(namesakes))
    dates = [
        word(
            "mark.note.date.cell",
            cell=f"{marks.questions[at].column.letter}{attempt.row}",
            name=pupil.label,
            date=as_label(date),
        )
        for pupil in marks.pupils
        for attempt in pupil.attempts
        for at, date in attempt.dates.items()
    ]
    if dates:
        yield word("mark.note.dates", count=len(dates), cells=first_few(dates))


def shown_mark(attempt: Attempt, index: int, verdict: Verdict) -> str:
    """A cell of the table of marks."""
    if index in attempt.dates:
        return word("mark.cell.date")
    return str(verdict.points) if attempt.answers[index] else "-"


def target_result(result: TargetResult) -> str:
    solution = result.solution
    return word(
        "mark.hardest.target",
        target=solution.target,
        solved=result.solved,
        count=result.players,
        mean=format_decimal(result.mean_points, "0.#", locale=language().locale),
        best=solution.points,
        solution=f"{school_notation(solution.expression)} = {solution.value}",
    )


def mistake(common: Mistake) -> str:
    """The sentence that leads into a mistake's example."""
    name, target, _, _ = common.example
    return word("mark.mistakes.example", count=common.answers, name=name, target=target)


def _attempts(pupil: Pupil, counts: CountedAttempt) -> str:
    name, row = pupil.label, pupil.attempt.row
    rows = first_few(attempt.row for attempt in pupil.attempts)
    if counts is CountedAttempt.BEST:
        return word("mark.note.attempts.best", name=name, rows=rows, row=row)
    if counts is CountedAttempt.FIRST:
        return word("mark.note.attempts.first", name=name, rows=rows, row=row)
    return word("mark.note.attempts.last", name=name, rows=rows, row=row)
