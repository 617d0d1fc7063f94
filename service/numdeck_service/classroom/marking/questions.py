"""Choosing the columns of answers, and the target of each."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.marking.choices import Choices, Round
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.headers import Header, Kind
from numdeck_service.classroom.marking.layout import Column, Table
from numdeck_service.classroom.marking.lists import first_few

_CELLS_TRIED = 20


class Question(NamedTuple):
    """A column of answers, and the target that they aim at."""

    column: Column
    target: int


def find_questions(
    table: Table, identity: Sequence[Column], round_: Round, choices: Choices, budget: Budget
) -> list[Question]:
    """The questions, in the order of the targets if those were given, and else in the form's."""
    columns = list(dict.fromkeys(table.find(Choice.ANSWER, c) for c in choices.answer_columns))
    if not columns:
        others = [column for column in table.columns if column not in identity]
        columns = _find_answers(table, others, round_, choices.targets or round_.targets, budget)
    headers = [_wording(table, column) for column in columns]
    for column, header in zip(columns, headers, strict=True):
        if len(header.hand) == len(round_.numbers) and header.hand != sorted(round_.numbers):
            hand = first_few(round_.numbers)
            raise UnclearError(Choice.NUMBERS, "mark.hand.differs", column=column, hand=hand)
    named = [header.target for header in headers]
    if choices.targets or None in named:
        return _pair(columns, named, choices.targets or round_.targets)
    questions = [Question(c, t) for c, t in zip(columns, named, strict=True) if t is not None]
    for column, target in questions:
        if round_.targets and target not in round_.targets:
            raise _differs(column, target, round_.targets)
    return questions


def _find_answers(
    table: Table, columns: Sequence[Column], round_: Round, targets: Sequence[int], budget: Budget
) -> list[Column]:
    """The columns whose headers say that they are answers. Any other with working is in doubt."""
    unknown = [each for each in columns if each.header.kinds <= {Kind.QUESTION}]
    working = [
        column
        for column in unknown
        if not column.header.is_sure and _holds_working(column, round_, budget)
    ]
    aimed = [column for column in unknown if column.header.target is not None]
    found = [c for c in aimed if c.header.is_sure or c in working or c.header.target in targets]
    found = [column for column in found if not _holds_only_words(column)]
    responses = table.of_kind(Kind.RESPONSE)
    numbered = [column for column in table.of_kind(Kind.QUESTION) if column.header.number]
    if found:
        doubtful = [*aimed, *working, *(c for c in responses if _holds_working(c, round_, budget))]
    else:
        found = responses or (numbered if _numbers_run_on(numbered) else [])
        doubtful = [*aimed, *working]
    if not found:
        raise UnclearError(Choice.ANSWER, "mark.answers.none", columns=first_few(table.columns))
    if doubtful := [column for column in columns if column in doubtful and column not in found]:
        raise UnclearError(
            Choice.ANSWER,
            "mark.answers.doubtful",
            found=first_few(found),
            columns=first_few(doubtful),
        )
    return _in_order(found, targets)


def _in_order(columns: list[Column], targets: Sequence[int]) -> list[Column]:
    numbers = {column.header.number for column in columns}
    if None not in numbers and len(numbers) == len(columns):
        return sorted(columns, key=lambda column: column.header.number or 0)
    named = Counter(column.header.target for column in columns)
    # A deal may repeat a target.
    spare = {each for each, count in named.items() if count > max(1, targets.count(each))}
    if repeated := [column for column in columns if column.header.target in spare]:
        raise UnclearError(Choice.ANSWER, "mark.answers.alike", columns=first_few(repeated))
    return columns


def _numbers_run_on(columns: Sequence[Column]) -> bool:
    """Puzzle 1 and Puzzle 2 count the questions, but Puzzle 7 and Puzzle 3 may name targets."""
    return {column.header.number for column in columns} == set(range(1, len(columns) + 1))


def _holds_only_words(column: Column) -> bool:
    """As under "Did you get 10?", which is no target."""
    return any(column.cells) and not any(map(str.isdigit, "".join(column.cells)))


def _holds_working(column: Column, round_: Round, budget: Budget) -> bool:
    budget.check()
    tried = islice(filter(None, column.cells), _CELLS_TRIED)
    return any(round_.game.mark(cell, round_.numbers, 1).steps for cell in tried)


def _wording(table: Table, column: Column) -> Header:
    """A column's header, or else the question's text, which Moodle can put beside a response."""
    if Kind.RESPONSE in column.header.kinds:
        beside = [
            c for c in table.of_kind(Kind.QUESTION) if c.header.number == column.header.number
        ]
        texts = dict.fromkeys(cell for each in beside[:1] for cell in each.cells if cell)
        asked = [table.reader.read_question(text) for text in islice(texts, _CELLS_TRIED)]
        if len({each.target for each in asked if each.is_sure}) > 1:
            raise UnclearError(Choice.ANSWER, "mark.targets.vary", column=column)
        return next((each for each in asked if each.is_sure), column.header)
    return column.header


def _pair(
    columns: Sequence[Column], named: Sequence[int | None], targets: Sequence[int]
) -> list[Question]:
    """Each target with the column that names it, if all do, and else with the one in its place."""
    if not targets:
        unnamed = (column for column, target in zip(columns, named, strict=True) if target is None)
        raise UnclearError(Choice.TARGET, "mark.targets.none", columns=first_few(unnamed))
    if len(targets) != len(columns):
        raise UnclearError(
            Choice.TARGET,
            "mark.targets.miscounted",
            count=len(targets),
            targets=first_few(targets),
            columns=first_few(columns),
        )
    pairs = list(zip(columns, named, strict=True))
    if Counter(named) == Counter(targets):
        waiting = {t: iter([column for column, name in pairs if name == t]) for t in targets}
        return [Question(next(waiting[target]), target) for target in targets]
    misplaced = [(c, n) for (c, n), t in zip(pairs, targets, strict=True) if n not in (None, t)]
    if misplaced:
        raise _differs(*min(misplaced, key=lambda pair: pair[1] in targets), targets)
    return list(map(Question, columns, targets))


def _differs(column: Column, target: int | None, targets: Sequence[int]) -> UnclearError:
    return UnclearError(
        Choice.TARGET,
        "mark.targets.differ",
        column=column,
        target=target,
        targets=first_few(targets),
    )
