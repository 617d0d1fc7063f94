"""The sentences of a report, which the command and the page share."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from babel.numbers import format_decimal

from numdeck_service.classroom import wording
from numdeck_service.classroom.games.numbers.marked import MarkedAnswer
from numdeck_service.classroom.games.numbers.summary import Mistake, TargetResult
from numdeck_service.classroom.marking.cells import as_label, looks_converted
from numdeck_service.classroom.marking.lists import MOST_LISTED, first_few
from numdeck_service.classroom.marking.marks import Marks
from numdeck_service.classroom.marking.pupils import Pupil
from numdeck_service.messages import language, listed, school_notation, word

_MOST_FAULTS = 3


def taken(marks: Marks) -> Iterator[str]:
    """The hands and the columns that were used."""
    variant, hands = wording.variant(marks.choices.game), marks.hands
    if hands[1:]:
        yield word("mark.took.hands", hands=len(hands), variant=variant)
    else:
        yield word("mark.took.hand", hand=first_few(hands[0]), variant=variant)
    if marks.table.sheet:
        yield word("mark.took.sheet", sheet=as_label(marks.table.sheet))
    if marks.table.encoding and marks.choices.encoding:
        yield word("mark.took.encoding", encoding=marks.table.encoding)
    if names := marks.register.name_columns:
        yield word("mark.took.names", count=len(names), columns=first_few(names))
    for kind, column in marks.register.id_columns.items():
        yield word(f"mark.took.{kind.name.lower()}", column=column)
    asked = defaultdict(list)
    for question in sorted(marks.quiz.puzzles, key=marks.quiz.positions.__getitem__):
        asked[question.column].append(marks.quiz.puzzles[question])
    for column, puzzles in asked.items():
        if len(set(puzzles)) > 1:
            yield word("mark.took.own_questions", column=column)
        else:
            yield word("mark.took.answers", target=_target(marks, *puzzles[0]), column=column)
    if marks.passed_over:
        yield word("mark.took.passed_over", columns=first_few(marks.passed_over))


def warnings(marks: Marks) -> Iterator[str]:
    """What the teacher should check before trusting the marks."""
    yield from marks.doubts
    if marks.table.encoding and not marks.choices.encoding:
        yield word("mark.note.encoding", encoding=marks.table.encoding)
    asked = {puzzle.target for puzzle in marks.quiz.puzzles.values()}
    if left := [target for target in marks.quiz.dealt_targets if target not in asked]:
        yield word("mark.note.unasked", count=len(left), targets=first_few(left))
    if marks.unfinished:
        yield word("mark.note.unfinished", names=listed(marks.unfinished))
    if shared := sorted(marks.register.shared_ids):
        yield word("mark.note.shared_ids", ids=first_few(shared))
    if namesakes := [each.label for each in marks.pupils if each.name not in ("", each.label)]:
        yield word("mark.note.namesakes", names=first_few(namesakes))
    yield from _attempts(marks)
    if marks.best_possible is None:
        yield word("mark.note.own_totals")
    answers = [(p.label, answer) for p in marks.pupils for sheet in p.rivals for answer in sheet]
    if strays := [_cell(name, answer) for name, answer in answers if answer.is_stray]:
        yield word("mark.note.strays", cells=first_few(strays))
    if dates := [_cell(name, a) for name, a in answers if a.is_damaged and looks_converted(a.text)]:
        yield word("mark.note.dates", count=len(dates), cells=first_few(dates))


def headings(marks: Marks) -> Iterator[str]:
    """Over each column of the table of marks: its target, or else the question's number."""
    for at, answers in enumerate(zip_longest(*(pupil.sheet for pupil in marks.pupils)), 1):
        targets = {answer.target for answer in answers if answer}
        yield str(*targets) if len(targets) == 1 else word("mark.question", number=at)


def total_heading(marks: Marks) -> str:
    best = marks.best_possible
    return word("mark.total.own") if best is None else word("mark.total", best=best)


def total(marks: Marks, pupil: Pupil) -> str:
    sheet = pupil.sheet
    return (
        f"{sheet.total}/{sheet.best_possible}" if marks.best_possible is None else str(sheet.total)
    )


def shown_mark(answer: MarkedAnswer) -> str:
    return "?" if answer.is_unread else str(answer.verdict.points) if answer.text else "-"


def question(answer: MarkedAnswer) -> str:
    hand = " ".join(map(str, answer.numbers))
    return word("mark.reason.question", target=answer.target, hand=hand, cell=answer.cell)


def reasons(marks: Marks, answer: MarkedAnswer) -> Iterator[str]:
    """Why an answer has its mark."""
    verdict = answer.verdict
    if answer.is_damaged:
        yield word(
            "mark.reason.converted" if looks_converted(answer.text) else "mark.reason.garbled"
        )
    elif not answer.text:
        yield word("mark.reason.blank")
    elif verdict.exact:
        yield word("mark.reason.exact", count=verdict.points)
    elif verdict.distance:
        result, distance = verdict.result, verdict.distance
        yield word("mark.reason.near", result=result, distance=distance, count=verdict.points)
        if verdict.points < marks.choices.game.options.points(distance):
            yield word("mark.reason.beaten")
    elif verdict.valid:
        yield word("mark.reason.far", result=verdict.result)
    yield from (fault.message for fault in answer.faults[:_MOST_FAULTS])


def target_result(marks: Marks, result: TargetResult) -> str:
    solution = result.solution
    return word(
        "mark.hardest.target",
        target=_target(marks, result.numbers, solution.target),
        solved=result.solved,
        count=result.players,
        mean=format_decimal(result.mean_points, "0.#", locale=language().locale),
        best=solution.points,
        solution=f"{school_notation(solution.expression)} = {solution.value}",
    )


def mistake(common: Mistake) -> str:
    """The sentence that leads into a mistake's example."""
    name, answer, _ = common.example
    return word("mark.mistakes.example", count=common.answers, name=name, target=answer.target)


def unread(name: str, answer: MarkedAnswer) -> str:
    """The words that lead into an answer that could not be read."""
    return word("mark.unread.answer", name=name, target=answer.target, cell=answer.cell)


def _target(marks: Marks, hand: tuple[int, ...], target: int) -> str:
    if not marks.hands[1:]:
        return str(target)
    return word("mark.puzzle", target=target, hand=" ".join(map(str, hand)))


def _attempts(marks: Marks) -> Iterator[str]:
    repeating = [pupil for pupil in marks.pupils if pupil.rows[1:]]
    for pupil in repeating[:MOST_LISTED]:
        name, rows = pupil.label, first_few(pupil.rows)
        yield word(
            f"mark.note.attempts.{marks.choices.counts}", name=name, rows=rows, row=pupil.row
        )
    if more := repeating[MOST_LISTED:]:
        yield word("mark.note.more_attempts", count=len(more))


def _cell(name: str, answer: MarkedAnswer) -> str:
    return word("mark.note.cell", cell=answer.cell, name=name, text=as_label(answer.text))
