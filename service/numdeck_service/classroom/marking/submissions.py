"""Whether a pupil's rows were handed in, and which came first."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from functools import cache

from babel.dates import get_month_names

from numdeck_service import messages
from numdeck_service.classroom.marking.headers import Kind, plain, words
from numdeck_service.classroom.marking.layouts import Attempt
from numdeck_service.classroom.marking.register import Rows
from numdeck_service.classroom.marking.table import Column, Table

_TIME = re.compile(r"(.{6,40}?)(?:[ ,t]+(\d\d?):(\d\d)(?::(\d\d))? ?([ap]\.? ?m)?.*)?")


def finished(table: Table, attempts: Iterable[Attempt], answers: Collection[Column]) -> set[Rows]:
    """The submissions that were handed in. The last row of each tells."""
    statuses, ends = table.cells(Kind.STATUS), table.cells(Kind.FINISHED)
    has_ends = any(re.search(r"\d", each) for each in ends)  # and not a teacher's own ticks
    unknown = [column for column in table.columns if not column.kinds and column not in answers]
    # In Moodle's "all tries" a last try has a status and no email, and an earlier one no status.
    emails = table.cells(Kind.EMAIL)
    has_tries = any(emails) and any(s and not e for s, e in zip(statuses, emails, strict=True))

    def is_finished(row: int) -> bool:
        if plain(statuses[row]) in words("header.unfinished") or "-" in (statuses[row], ends[row]):
            return False
        if has_ends:
            return bool(ends[row] and (statuses[row] or not has_tries))
        # In any language, Moodle has a dash for each answer, and for the end and the duration.
        is_blank = all(column.cells[row] == "-" for column in answers)
        return not is_blank or sum(column.cells[row] == "-" for column in unknown) < 2

    return {rows for rows in {each.submission for each in attempts} if is_finished(rows[-1])}


def order(table: Table) -> Sequence[int] | Sequence[datetime]:
    """What to sort by: the attempts' numbers, or else their times, or else the file's order."""
    numbers = table.cells(Kind.ATTEMPT)
    if any(numbers) and all(re.fullmatch(r"\d{0,9}", each) for each in numbers):
        return [int(each or 0) for each in numbers]
    for kind in (Kind.STARTED, Kind.FINISHED):
        readings = filter(None, (_times(table.cells(kind), each) for each in (True, False)))
        # Of 3/4 and 4/4, the days are likelier to differ than the months.
        if times := min(readings, key=lambda each: max(each) - min(each), default=None):
            return times
    return table.rows


def _times(cells: Sequence[str], day_first: bool) -> list[datetime]:
    """The cells as times, or none if one of them is not. A blank takes the earliest."""
    try:
        times = {cell: _time(plain(cell), day_first) for cell in cells if cell.strip("-")}
    except ValueError:
        return []
    earliest = min(times.values(), default=None)
    return [times.get(cell, earliest) for cell in cells] if earliest else []


def _time(text: str, day_first: bool) -> datetime:
    if not (found := _TIME.fullmatch(text)):
        raise ValueError(text)
    date, hour, minute, second, half = found.groups("")
    numbers = list(map(int, re.findall(r"\d{1,4}", date)))
    if named := [_months()[each] for each in re.findall("[a-z]+", date) if each in _months()]:
        month, (day, year) = named[-1], numbers
    elif numbers and numbers[0] > 31:
        year, month, day = numbers
    else:
        day, month, year = numbers
        day, month = (day, month) if day_first else (month, day)
    hours = int(hour) % 12 + 12 * half.startswith("p") if half else int(hour or 0)
    clock = timedelta(hours=hours, minutes=int(minute or 0), seconds=int(second or 0))
    return datetime(2000 + year % 100, month, day) + clock


@cache
def _months() -> dict[str, int]:
    return {
        plain(name): number
        for tag in messages.language_names()
        for names in (get_month_names(locale=tag), get_month_names("abbreviated", locale=tag))
        for number, name in names.items()
    }
