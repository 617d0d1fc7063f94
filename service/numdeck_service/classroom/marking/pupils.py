"""From marked submissions to pupils: whose each is, and which of them counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from numdeck_service.classroom.games.numbers.marked import MarkedAnswer, Sheet
from numdeck_service.classroom.gradebook import CountedAttempt
from numdeck_service.classroom.marking import submissions
from numdeck_service.classroom.marking.choices import Choices
from numdeck_service.classroom.marking.headers import Kind
from numdeck_service.classroom.marking.layouts import Attempt, Question
from numdeck_service.classroom.marking.register import Register, Rows
from numdeck_service.classroom.marking.table import Table
from numdeck_service.messages import word
from numdeck_service.numbers_game.scoring import only_the_closest

Item = TypeVar("Item")


class Pupil(NamedTuple):
    """One pupil, with the submission that counts."""

    label: str
    """The name, with the ID or the row if another pupil has it too."""
    name: str
    ids: Mapping[Kind, str]
    sheet: Sheet
    row: int
    rows: Sequence[int]
    """Where each submission starts, as a spreadsheet numbers its rows."""
    rivals: Sequence[Sheet]
    """The sheets that could have counted, with the one that does."""

    @property
    def may_be_short(self) -> bool:
        """Whether the file, and not the pupil, may have lost points."""
        return self.sheet.share < 1 and any(each.is_suspect for each in self.rivals)


def sheets_of(
    marked: Iterable[tuple[Attempt, MarkedAnswer]],
    positions: Mapping[Question, int],
    counts: CountedAttempt,
) -> dict[Rows, Sheet]:
    """Each submission's sheet, with the try that counts for each question."""
    tries = defaultdict(list)
    for attempt, answer in marked:
        tries[attempt.submission, positions[attempt.question]].append(answer)
    sheets: dict[Rows, Sheet] = defaultdict(Sheet)
    for (rows, _), answers in sorted(tries.items()):
        made = [each for each in answers if each.text] or answers  # a blank is no try
        sheets[rows].append(_counted(made, counts, lambda each: each.verdict.points))
    return sheets


def gather(
    sheets: Mapping[Rows, Sheet], table: Table, register: Register, choices: Choices
) -> list[Pupil]:
    """The pupils, in the order in which they first appear."""
    gathered = defaultdict(list)
    for rows in sorted(sheets, key=min):
        gathered[register.who(rows, by_name=choices.merges_names)].append(rows)
    is_best = choices.counts is CountedAttempt.BEST
    order = table.rows if is_best else submissions.order(table)
    in_order = [sorted(own, key=lambda rows: order[rows[0]]) for own in gathered.values()]
    counted = [_counted(own, choices.counts, lambda rows: sheets[rows].share) for own in in_order]
    names = Counter(register.names[rows[0]].casefold() for rows in counted)
    pupils = []
    for own, rows in zip(gathered.values(), counted, strict=True):
        name, row = register.names[rows[0]], table.rows[rows[0]]
        ids = register.ids([*chain(*own), *rows])
        label, has_namesake = register.label(rows), name and names[name.casefold()] > 1
        if has_namesake and ids:
            label = word("mark.pupil.with_id", name=name, id=next(iter(ids.values())))
        elif has_namesake or not label:
            label = with_row(name, row)
        rivals = [sheets[each] for each in (own if is_best else [rows])]
        starts = [table.rows[each[0]] for each in own]
        pupils.append(Pupil(label, name, ids, sheets[rows], row, starts, rivals))
    _line_up([pupil.sheet for pupil in pupils], choices.targets)
    if choices.game.options.closest_only:
        _keep_the_closest([pupil.sheet for pupil in pupils])
    return pupils


def with_row(name: str, row: int) -> str:
    if name:
        return word("mark.pupil.with_row", name=name, row=row)
    return word("mark.pupil.nameless", row=row)


def _counted(items: Sequence[Item], counts: CountedAttempt, worth: Callable[[Item], float]) -> Item:
    if counts is CountedAttempt.BEST and items[1:]:
        return max(items, key=worth)
    return items[-1 if counts is CountedAttempt.LAST else 0]


def _line_up(sheets: Sequence[Sheet], targets: Sequence[int]) -> None:
    """Where all were asked the same, put the answers in one order: that of any given targets."""
    order = [answer.puzzle for answer in sheets[0]]
    if targets and [target for _, target in order] != list(targets):
        order.sort(key=lambda puzzle: targets.index(puzzle[1]))
    if all(sorted(answer.puzzle for answer in sheet) == sorted(order) for sheet in sheets):
        for sheet in sheets:
            if [answer.puzzle for answer in sheet] != order:
                sheet.sort(key=lambda answer: order.index(answer.puzzle))


def _keep_the_closest(sheets: Sequence[Sheet]) -> None:
    rivals = defaultdict(list)
    for sheet in sheets:
        for at, answer in enumerate(sheet):
            rivals[answer.puzzle].append((sheet, at))
    for places in rivals.values():
        verdicts = only_the_closest([sheet[at].verdict for sheet, at in places])
        for (sheet, at), verdict in zip(places, verdicts, strict=True):
            sheet[at] = sheet[at]._replace(verdict=verdict)
