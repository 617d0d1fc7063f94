"""Whose each row is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, starmap

from numdeck_service.classroom.marking.cells import as_label, holds_working, may_hold_working
from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.errors import Choice, UnclearError
from numdeck_service.classroom.marking.headers import Kind, plain, words
from numdeck_service.classroom.marking.lists import first_few
from numdeck_service.classroom.marking.table import Column, Table

Rows = tuple[int, ...]
"""Indexes of a table's rows."""

ID_KINDS = (Kind.EMAIL, Kind.USERNAME, Kind.ID_NUMBER, Kind.SIS_ID, Kind.CANVAS_ID)


class Register:
    """The names and IDs in a table, and the rows that are pupils'."""

    def __init__(self, table: Table, choices: Choices) -> None:
        chosen = [table.find(Choice.NAME, each) for each in choices.name_columns]
        self.name_columns = list(dict.fromkeys(chosen))[:2] or _find_names(table)
        self.id_columns = _find_ids(table, choices.id_column)
        """By what each holds, with the fullest first."""
        self.columns = [*self.name_columns, *self.id_columns.values()]
        if not self.columns:
            raise UnclearError(Choice.NAME, "mark.name.none", columns=first_few(table.columns))
        self.names = _names(self.name_columns) or [""] * len(table.rows)
        self._ids = {kind: _ids(column, kind) for kind, column in self.id_columns.items()}
        self.shared_ids = {each for ids in self._ids.values() for each in _shared(ids, self.names)}
        """The IDs that came with different names, and so tell nobody apart."""
        known = (self._known([row]) for row in range(len(table.rows)))
        self._main_ids = {each: ids[0] for ids in known for each in ids[1:]}
        """For a row that lacks the fullest kind of ID, what it is in the pupil's other rows."""
        self.rows = [row for row in range(len(table.rows)) if self._is_a_pupil(table, row)]

    def ids(self, rows: Sequence[int]) -> dict[Kind, str]:
        return {
            kind: ids[row]
            for kind, ids in self._ids.items()
            for row in rows
            if ids[row] and ids[row].casefold() not in self.shared_ids
        }

    def who(self, rows: Sequence[int], by_name: bool = True) -> object:
        """What the same pupil's other rows have too: an ID, or else perhaps the name."""
        if known := self._known(rows):
            return self._main_ids.get(known[0], known[0])
        return (by_name and self.names[rows[0]].casefold()) or rows[0]

    def label(self, rows: Sequence[int]) -> str:
        return self.names[rows[0]] or next(iter(self.ids(rows).values()), "")

    def _known(self, rows: Sequence[int]) -> list[tuple[Kind, str]]:
        return [(kind, each.casefold()) for kind, each in self.ids(rows).items()]

    def _is_a_pupil(self, table: Table, row: int) -> bool:
        """A row of averages is none, and nor is one with no name, no ID and no working."""
        label, cells = self.label([row]), (column.cells[row] for column in table.columns)
        if plain(label) in words("header.average"):
            return bool(self.names[row] and self.ids([row])) or any(map(holds_working, cells))
        return bool(label) or any(map(may_hold_working, cells))


def _find_names(table: Table) -> Sequence[Column]:
    firsts, lasts = _filled(table, Kind.FIRST_NAME), _filled(table, Kind.LAST_NAME)
    pairs = [[first, last] for first in firsts for last in lasts if first is not last]
    paired = {column for pair in pairs for column in pair}
    wholes = [[column] for column in _filled(table, Kind.NAME) if column not in paired]
    ways = pairs + wholes or [[column] for column in firsts + lasts]
    if any(_names(way) != _names(ways[0]) for way in ways[1:]):
        columns = first_few(dict.fromkeys(column for way in ways for column in way))
        raise UnclearError(Choice.NAME, "mark.name.several", columns=columns)
    return ways[0] if ways else ()


def _names(columns: Sequence[Column]) -> list[str]:
    rows = zip(*(column.cells for column in columns), strict=True)
    return [as_label(" ".join(map(as_label, parts))) for parts in rows]


def _find_ids(table: Table, chosen: str) -> dict[Kind, Column]:
    if chosen:
        column = table.find(Choice.ID, chosen)
        return {_holds(column): column}
    found = [(_holds(each), each) for kind in ID_KINDS for each in _filled(table, kind)]
    emails = [column for kind, column in found if kind is Kind.EMAIL and any(_ids(column, kind))]
    if len({tuple(map(str.casefold, column.cells)) for column in emails}) > 1:
        raise UnclearError(Choice.ID, "mark.id.several", columns=first_few(emails))
    counts = {column: sum(map(bool, _ids(column, kind))) for kind, column in found}
    return {k: c for k, c in sorted(found, key=lambda each: -counts[each[1]]) if counts[c]}


def _holds(column: Column) -> Kind:
    """The kind of a column's IDs. Google Forms heads the emails that it collects "Username"."""
    kind = next((kind for kind in ID_KINDS if kind in column.kinds), Kind.USERNAME)
    ids = list(filter(None, _ids(column, kind)))
    are_emails = 2 * sum("@" in each for each in ids) > len(ids)
    return Kind.EMAIL if kind is Kind.USERNAME and are_emails else kind


def _ids(column: Column, kind: Kind) -> list[str]:
    """A column's cells, without those that only stand for an ID, such as "n/a"."""

    def is_real(text: str) -> bool:
        has_its_shape = "@" in text if kind is Kind.EMAIL else re.search(r"[^\W0_]", text)
        return bool(has_its_shape) and plain(text) not in words("header.no_id")

    return [text if is_real(text) else "" for text in map(as_label, column.cells)]


def _shared(ids: Sequence[str], names: Sequence[str]) -> Iterable[str]:
    """The IDs that come with different names."""
    spelt = defaultdict(set)
    for each, name in zip(ids, names, strict=True):
        without_umlauts = re.sub("(?<=[aou])e", "", plain(name))
        spelt[each.casefold()].add(frozenset(re.findall(r"\w+", without_umlauts)))
    for each, spellings in spelt.items():
        in_order = sorted(spellings, key=lambda name: sum(map(len, name)))
        if each and not all(starmap(_is_short_for, pairwise(in_order))):
            yield each


def _is_short_for(short: frozenset[str], full: frozenset[str]) -> bool:
    """As "Ben" is for "Birch, Benjamin", but not "Pupil 1" for "Pupil 12"."""
    return all(
        word in full or (word.isalpha() and any(each.startswith(word) for each in full))
        for word in short
    )


def _filled(table: Table, kind: Kind) -> list[Column]:
    return [column for column in table.of_kind(kind) if any(column.cells)]
