"""Choosing the columns that say who a pupil is."""

from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.headers import Kind
from numdeck_service.classroom.marking.layout import Column, Table
from numdeck_service.classroom.marking.lists import first_few


class Identity(NamedTuple):
    """The columns of a pupil's name, in order, and any by which a gradebook knows the pupil."""

    names: Sequence[Column]
    id: Column | None


def find_identity(table: Table, choices: Choices) -> Identity:
    id_column = table.find(Choice.ID, choices.id_column) if choices.id_column else _find_id(table)
    names = [table.find(Choice.NAME, each) for each in choices.name_columns] or _find_names(table)
    if not names and not id_column:
        raise UnclearError(Choice.NAME, "mark.name.none", columns=first_few(table.columns))
    return Identity(list(dict.fromkeys(names))[:2], id_column)


def ids_in(column: Column) -> list[str]:
    """A column's IDs. An email without an @ is none, such as Microsoft's "anonymous"."""
    is_email = Kind.EMAIL in column.header.kinds
    return [cell if "@" in cell or not is_email else "" for cell in column.cells]


def _find_id(table: Table) -> Column | None:
    """The column that tells most pupils apart, or the email if it is as good as any."""
    emails = [column for column in table.of_kind(Kind.EMAIL) if any(ids_in(column))]
    if len({tuple(map(str.casefold, column.cells)) for column in emails}) > 1:
        raise UnclearError(Choice.ID, "mark.id.several", columns=first_few(emails))
    found = [*emails, *_filled(table, Kind.USERNAME), *_filled(table, Kind.ID_NUMBER)]
    return max(found, key=lambda column: sum(map(bool, ids_in(column))), default=None)


def _find_names(table: Table) -> Sequence[Column]:
    firsts, lasts = _filled(table, Kind.FIRST_NAME), _filled(table, Kind.LAST_NAME)
    pairs = [[first, last] for first in firsts for last in lasts if first is not last]
    paired = {column for pair in pairs for column in pair}
    wholes = [[column] for column in _filled(table, Kind.NAME) if column not in paired]
    ways = pairs + wholes or [[column] for column in firsts + lasts]
    if any(_names(way) != _names(ways[0]) for way in ways):
        columns = first_few(dict.fromkeys(column for way in ways for column in way))
        raise UnclearError(Choice.NAME, "mark.name.several", columns=columns)
    return ways[0] if ways else ()


def _names(columns: Sequence[Column]) -> list[str]:
    return [" ".join(parts) for parts in zip(*(column.cells for column in columns), strict=True)]


def _filled(table: Table, kind: Kind) -> list[Column]:
    return [column for column in table.of_kind(kind) if any(column.cells)]
