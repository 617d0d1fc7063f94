"""A reader for each layout of export. Each gives the same record, an Attempt."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from numdeck_service.classroom.marking.cells import as_typed
from numdeck_service.classroom.marking.files.sheets import MAX_CELL
from numdeck_service.classroom.marking.headers import Kind, plain, words
from numdeck_service.classroom.marking.register import Register, Rows
from numdeck_service.classroom.marking.table import Column, Table
from numdeck_service.classroom.marking.wording import read_wording

_CANVAS_ID = re.compile(r"\A\d+:")
_CANVAS_POINTS = re.compile(r"\d+(?:[.,]\d+)?")
_ESSAY_LINE_BREAK = re.compile(" {6,}")
_CLOZE_BLANK = re.compile("_{5,}")
_CLOZE_PART = re.compile(r"(?:\A|; )([^\W\d]{1,20}) \d\d?\s?:")


class Question(NamedTuple):
    """A question as a pupil met it."""

    column: Column
    """That of its answers."""
    cells: tuple[str, ...]
    """Those that word it: a header, or cells of the pupil's row."""
    place: tuple[int, ...] = ()
    """Its number in the quiz, where the layout has one."""
    part: tuple[int, int] = (0, 1)
    """Which blank of a Cloze question it is, from 0, and of how many."""

    @property
    def text(self) -> str:
        return as_typed(": ".join(self.cells)[:MAX_CELL])

    @property
    def pattern(self) -> str:
        """What questions that are worded alike have in common."""
        return re.sub(r"\d", "", self.text)

    @property
    def is_unworded(self) -> bool:
        """Whether it has only a header such as "Response 2"."""
        return bool(self.column.kinds) and self.cells == (self.column.title,)

    def __str__(self) -> str:
        return self.column.named(self.text)


class Attempt(NamedTuple):
    """A pupil's attempt at a question."""

    submission: Rows
    """All the rows that the pupil handed in together."""
    row: int
    question: Question
    answer: str


Reader = Callable[[Table, Register, Sequence[Column]], Iterator[Attempt]]


def read_attempts(table: Table, register: Register, chosen: Sequence[Column]) -> Iterator[Attempt]:
    """The attempts in the chosen columns, or else in every column that could hold answers."""
    reader, columns = _layout(table, register, chosen)
    return reader(table, register, chosen or columns)


def _layout(
    table: Table, register: Register, chosen: Sequence[Column]
) -> tuple[Reader, Sequence[Column]]:
    if _canvas_points(table):
        return _canvas, [each for each in table.columns if _CANVAS_ID.match(each.title)]
    asking = {Kind.QUESTION, Kind.RESPONSE}
    columns = [c for c in table.columns if c not in register.columns and c.kinds <= asking]
    responses = table.of_kind(Kind.RESPONSE)
    if not any(read_wording(column.title, 0).is_sure for column in columns):
        if responses and all(column.number for column in responses):
            return _numbered, responses
        if len(chosen or responses) == 1 and _about_the_question(table, chosen):
            return _row_for_each_answer, responses
    return _form, columns


def _form(table: Table, register: Register, columns: Sequence[Column]) -> Iterator[Attempt]:
    """Google's and Microsoft's: a header is a question. A column may give each pupil's numbers."""
    beside = [each for each in table.of_kind(Kind.QUESTION_TEXT) if each not in columns][:2]
    for row in register.rows:
        own = _headed(beside, row)
        for column in columns:
            question = Question(column, (column.title, *own))
            yield Attempt((row,), row, question, as_typed(column.cells[row]))


def _canvas(table: Table, register: Register, columns: Sequence[Column]) -> Iterator[Attempt]:
    """Canvas's: a question has two columns, and both are blank if a pupil did not draw it."""
    points = _canvas_points(table)
    worthless = [column for column in points if not points[column].title.strip("0.,")]
    for column in columns:
        if column in worthless and len(worthless) < len(points) and not any(column.cells):
            continue  # a text, which asks nothing
        question = Question(column, (_CANVAS_ID.sub("", column.title),))
        is_for_all = column not in points or not any(points[column].cells)
        for row in register.rows:
            if is_for_all or column.cells[row] or points[column].cells[row]:
                yield Attempt((row,), row, question, as_typed(column.cells[row]))


def _canvas_points(table: Table) -> dict[Column, Column]:
    return {
        answers: points
        for answers, points in pairwise(table.columns)
        if _CANVAS_ID.match(answers.title) and _CANVAS_POINTS.fullmatch(points.title)
    }


def _numbered(table: Table, register: Register, columns: Sequence[Column]) -> Iterator[Attempt]:
    """Moodle's and Blackboard's: "Response 2" answers any text under "Question 2"."""
    worded = {each.number: each.cells for each in table.of_kind(Kind.QUESTION) if any(each.cells)}
    submissions = {row: rows for rows in _with_their_tries(table, register) for row in rows}
    for column in columns:
        place = (column.number,) if column.number else ()
        texts = worded.get(column.number) if place and Kind.RESPONSE in column.kinds else None
        asked = defaultdict(list)
        for row in submissions:
            asked[texts[row] if texts else column.title].append(row)
        for text, rows in asked.items():
            parts = _cloze_parts(text, (column.cells[row] for row in rows))
            for row in rows:
                cell = _ESSAY_LINE_BREAK.sub("\n", column.cells[row])
                if texts and not (as_typed(cell) or text.strip("-")):
                    continue  # the pupil was asked nothing here
                answers = _CLOZE_PART.split(cell)[2::2] if parts else [cell]
                for part, answer in zip_longest(range(parts or 1), answers):
                    question = Question(column, (text,), place, (part, parts or 1))
                    yield Attempt(submissions[row], row, question, as_typed((answer or "").strip()))


def _with_their_tries(table: Table, register: Register) -> Iterator[Rows]:
    """With "all tries", only a submission's first row has the email, and only its last a status."""
    status, emails, started = map(table.cells, (Kind.STATUS, Kind.EMAIL, Kind.STARTED))
    has_tries = any(status) and not all(status[row] for row in register.rows)
    sittings = defaultdict(list)
    for row in register.rows:
        sittings[(plain(register.names[row]), started[row]) if has_tries else row].append(row)
    for rows in sittings.values():
        if emails[rows[-1]] and not status[rows[-1]]:
            rows.reverse()
        tries: list[int] = []
        for row in rows:
            if tries and (status[tries[-1]] or emails[row]):
                yield tuple(tries)
                tries = []
            tries.append(row)
        yield tuple(tries)


def _cloze_parts(text: str, answers: Iterable[str]) -> int:
    """A question's count of blanks, if every answer is such as "part 1: 75*4; part 2: 6+4"."""
    counts = []
    for answer in filter(lambda each: each.strip("-"), answers):
        label = _CLOZE_PART.match(answer)
        if not label or plain(label[1]) not in words("header.part"):
            return 0
        counts.append(len(_CLOZE_PART.findall(answer)))
    return max(counts, default=len(_CLOZE_BLANK.findall(text)))


def _row_for_each_answer(
    table: Table, register: Register, columns: Sequence[Column]
) -> Iterator[Attempt]:
    """Brightspace's. It puts a short answer under "Answer Match", and a long one under "Answer"."""
    about = _about_the_question(table, columns)
    numbering = [each for each in about if _numbers_questions(each)]
    worded = [each for each in about if each not in numbering]
    texts = {row: _headed(worded, row) or (columns[0].title,) for row in register.rows}
    types = [each or texts.get(row) for row, each in enumerate(table.cells(Kind.QUESTION_TYPE))]
    short = {types[r]: c for c in table.of_kind(Kind.SHORT_ANSWER) for r in texts if c.cells[r]}

    attempt_numbers, seen = table.cells(Kind.ATTEMPT), Counter[object]()
    submissions: dict[object, dict[int, Question]] = defaultdict(dict)
    previous = None
    for row, text in texts.items():
        sitting = register.who([row]), plain(attempt_numbers[row])
        place = tuple(int(each.cells[row] or 0) for each in numbering)
        asked = sitting, place or text
        # The same question again starts another submission, unless it has a row for each option.
        seen[asked] += not (attempt_numbers[row] and asked == previous)
        own, previous = submissions[sitting, seen[asked]], asked
        own[row] = Question(short.get(types[row], columns[0]), text, place or (len(own) + 1,))

    every = dict.fromkeys(each for own in submissions.values() for each in own.values())
    at_place = Counter(each.place for each in every)
    for_all = [each for each in every if numbering and at_place[each.place] == 1]
    for own in submissions.values():
        rows, met = tuple(own), set(own.values())
        for row, question in own.items():
            yield Attempt(rows, row, question, as_typed(question.column.cells[row]))
        yield from (Attempt(rows, rows[0], each, "") for each in for_all if each not in met)


def _about_the_question(table: Table, answers: Sequence[Column]) -> list[Column]:
    kinds = {Kind.QUESTION, Kind.QUESTION_TEXT}
    return [c for c in table.columns if c.kinds & kinds and not c.number and c not in answers]


def _numbers_questions(column: Column) -> bool:
    is_short = (re.fullmatch(r"\d?\d?", cell) for cell in column.cells)
    return Kind.QUESTION_TEXT not in column.kinds and all(is_short)


def _headed(columns: Sequence[Column], row: int) -> tuple[str, ...]:
    """Cells of a row, each after its header: "Numbers", "3 3 8 8", "Target", "24"."""
    return tuple(each for c in columns if c.cells[row] for each in (c.title, c.cells[row]))
