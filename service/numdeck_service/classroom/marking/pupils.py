"""From rows to pupils: whose attempt each row is, and which attempt counts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from numdeck_service import messages
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.marking import cells
from numdeck_service.classroom.marking.choices import Choices, Round
from numdeck_service.classroom.marking.columns import Identity, ids_in
from numdeck_service.classroom.marking.layout import Table
from numdeck_service.classroom.marking.questions import Question


class Attempt(NamedTuple):
    """One row of answers."""

    row: int
    name: str
    id: str
    answers: Sequence[str]
    """One for each question. That of a cell which became a date is blank."""
    dates: dict[int, str]
    """The cells that became dates, by the question's index."""


class Pupil(NamedTuple):
    """One pupil, with the attempt that counts."""

    label: str
    """The name, with the ID or the row if another pupil has it too."""
    attempt: Attempt
    attempts: Sequence[Attempt]
    has_namesake: bool


def read_attempts(
    table: Table, identity: Identity, questions: Sequence[Question], round_: Round
) -> Iterator[Attempt]:
    ids = ids_in(identity.id) if identity.id else [""] * len(table.rows)
    for at, row in enumerate(table.rows):
        name = cells.as_label(" ".join(column.cells[at] for column in identity.names))
        typed = [question.column.cells[at] for question in questions]
        dates = {index: cell for index, cell in enumerate(typed) if _is_date(cell, round_)}
        answers = ["" if index in dates else cell for index, cell in enumerate(typed)]
        if name or ids[at] or any(typed):
            yield Attempt(row, name, cells.as_label(ids[at]), answers, dates)


def gather(
    attempts: Sequence[Attempt], choices: Choices, points: Callable[[Attempt], int]
) -> list[Pupil]:
    """The pupils, in the order in which they first appear."""
    groups: dict[object, list[Attempt]] = {}
    for attempt in attempts:
        name = attempt.name.casefold() if choices.merges_names else ""
        key = ("id", attempt.id.casefold()) if attempt.id else name or attempt.row
        groups.setdefault(key, []).append(attempt)
    counted = [_counted(group, choices.counts, points) for group in groups.values()]
    names = Counter(attempt.name.casefold() for attempt in counted)
    pupils = []
    for attempt, group in zip(counted, groups.values(), strict=True):
        has_namesake = bool(attempt.name) and names[attempt.name.casefold()] > 1
        pupils.append(Pupil(_label(attempt, has_namesake), attempt, group, has_namesake))
    return pupils


def _is_date(cell: str, round_: Round) -> bool:
    # With a card of 2000, 10/2/2000 can be working.
    return cells.looks_like_date(cell) and not round_.game.mark(cell, round_.numbers, 1).valid


def _counted(
    attempts: Sequence[Attempt], counts: CountedAttempt, points: Callable[[Attempt], int]
) -> Attempt:
    if counts is CountedAttempt.BEST and attempts[1:]:
        return max(attempts, key=points)
    return attempts[-1 if counts is CountedAttempt.LAST else 0]


def _label(attempt: Attempt, has_namesake: bool) -> str:
    if not attempt.name:
        return attempt.id or messages.word("mark.pupil.nameless", row=attempt.row)
    if not has_namesake:
        return attempt.name
    if attempt.id:
        return messages.word("mark.pupil.with_id", name=attempt.name, id=attempt.id)
    return messages.word("mark.pupil.with_row", name=attempt.name, row=attempt.row)
