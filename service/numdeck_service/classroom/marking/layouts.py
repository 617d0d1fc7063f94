"""A reader for each layout of export. Each gives the same record, an Attempt."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from numdeck_service.classroom.marking.cells import as_typed
from numdeck_service.classroom.marking.headers import Kind, plain, words
from numdeck_service.classroom.marking.register import Register, Rows
from numdeck_service.classroom.marking.table import Column, Table
from numdeck_service.classroom.marking.wording import read_wording

_CANVAS_QUESTION = re.compile(r"\d+:(.*)", re.DOTALL)
_CANVAS_POINTS = re.compile(r"\d+(?:[.,]\d+)?")
_ESSAY_LINE_BREAK = re.compile(" {6,}")
_CLOZE_BLANK = re.compile("_{5,}")
_CLOZE_PART = re.compile(r"(?:\A|; )(\w+) \d\d?\s?:")


class Question(NamedTuple):
    """A question as a pupil met it."""

    column: Column
    """That of its answers."""
    text: str
    place: tuple[int, ...] = ()
    """Its number in the quiz, where the layout has one."""
    part: tuple[int, int] = (0, 1)
    """Which blank of a Cloze question it is, from 0, and of how many."""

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
        return _canvas, [each for each in table.columns if _CANVAS_QUESTION.match(each.title)]
    asking = {Kind.QUESTION, Kind.RESPONSE}
    columns = [c for c in table.columns if c not in register.columns and c.kinds <= asking]
    responses = table.of_kind(Kind.RESPONSE)
    if not any(read_wording(column.title, 0).is_sure for column in columns):
        if responses and all(column.number for column in responses):
            return _numbered, responses
        if len(responses) == 1 >= len(chosen) and _about_the_question(table, responses):
            return _row_for_each_answer, responses
    return _form, columns


def _form(table: Table, register: Register, columns: Sequence[Column]) -> Iterator[Attempt]:
    """Google's and Microsoft's: a header is a question. A column may give each pupil's numbers."""
    beside = [each for each in table.of_kind(Kind.QUESTION_TEXT) if each not in columns]
    for row in register.rows:
        for column in columns:
            question = Question(column, _sentences(column.title, _text(beside, row)))
            yield Attempt((row,), row, question, as_typed(column.cells[row]))


def _canvas(table: Table, register: Register, columns: Sequence[Column]) -> Iterator[Attempt]:
    """Canvas's: a question has two columns, and both are blank if a pupil did not draw it."""
    points = _canvas_points(table)
    for column in columns:
        question = Question(column, _CANVAS_QUESTION.sub(r"\1", column.title))
        scores = points.get(column, column).cells
        is_for_all = column not in points or not any(scores)
        for row in register.rows:
            if is_for_all or column.cells[row] or scores[row]:
                yield Attempt((row,), row, question, as_typed(column.cells[row]))


def _canvas_points(table: Table) -> dict[Column, Column]:
    return {
        answers: points
        for answers, points in pairwise(table.columns)
        if _CANVAS_QUESTION.match(answers.title) and _CANVAS_POINTS.fullmatch(points.title)
    }


def _numbered(table: Table, register: Register, columns: Sequence[Column]) -> Iterator[Attempt]:
    """Moodle's and Blackboard's: "Response 2" answers any text under "Question 2"."""
    texts = {each.number: each.cells for each in table.of_kind(Kind.QUESTION) if any(each.cells)}
    submissions = list(_with_their_tries(table, register))
    for column in columns:
        place = (column.number,) if column.number else ()
        asked = texts.get(column.number) if place and Kind.RESPONSE in column.kinds else None
        attempts = defaultdict(list)
        for rows in submissions:
            for row in rows:
                text = as_typed(asked[row]) if asked else column.title
                answer = _ESSAY_LINE_BREAK.sub("\n", as_typed(column.cells[row]))
                if text or answer or not asked:
                    attempts[text].append(Attempt(rows, row, Question(column, text, place), answer))
        for alike in attempts.values():
            yield from _in_cloze_parts(alike)


def _with_their_tries(table: Table, register: Register) -> Iterator[Rows]:
    """With "all tries", only a submission's first row has the email, and only its last a status."""
    status, emails, started = map(table.cells, (Kind.STATUS, Kind.EMAIL, Kind.STARTED))
    has_tries = any(status) and not all(status[row] for row in register.rows)
    sittings = defaultdict(list)
    for row in register.rows:
        sittings[(register.names[row], started[row]) if has_tries else row].append(row)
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


def _in_cloze_parts(attempts: Sequence[Attempt]) -> Iterator[Attempt]:
    """Split the answers to one question, if they are all such as "part 1: 75*4; part 2: 6+4"."""
    split = [_CLOZE_PART.split(each.answer) for each in attempts]
    labels = {plain(label) for pieces in split for label in pieces[1::2]}
    if any(pieces[0] for pieces in split) or not labels <= words("header.part"):
        yield from attempts
        return
    blanks = _CLOZE_BLANK.findall(attempts[0].question.text)
    parts = max(map(len, split)) // 2 or len(blanks) or 1
    for attempt, pieces in zip(attempts, split, strict=True):
        for part, answer in zip_longest(range(parts), pieces[2::2]):
            question = attempt.question._replace(part=(part, parts))
            yield attempt._replace(question=question, answer=as_typed((answer or "").strip()))


def _row_for_each_answer(
    table: Table, register: Register, columns: Sequence[Column]
) -> Iterator[Attempt]:
    """Brightspace's. It puts a short answer under "Answer Match", and a long one under "Answer"."""
    about = _about_the_question(table, columns)
    numbering = [each for each in about if _numbers_questions(each)]
    worded = [each for each in about if each not in numbering]
    texts = {row: _text(worded, row) or columns[0].title for row in register.rows}
    short = {texts[r]: c for c in table.of_kind(Kind.SHORT_ANSWER) for r in texts if c.cells[r]}

    attempt_numbers, seen = table.cells(Kind.ATTEMPT), Counter[object]()
    submissions: dict[object, dict[int, Question]] = defaultdict(dict)
    for row, text in texts.items():
        sitting = register.who([row]), attempt_numbers[row]
        place = tuple(int(each.cells[row] or 0) for each in numbering)
        seen[sitting, place or text] += 1  # the same question again starts another submission
        own = submissions[sitting, seen[sitting, place or text]]
        own[row] = Question(short.get(text, columns[0]), text, place or (len(own) + 1,))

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


def _text(columns: Sequence[Column], row: int) -> str:
    """Cells of a row with their headers: "Numbers: 3 3 8 8. Target: 24"."""
    return _sentences(*(f"{c.title}: {as_typed(c.cells[row])}" for c in columns if c.cells[row]))


def _sentences(*texts: str) -> str:
    return ". ".join(filter(None, texts))
