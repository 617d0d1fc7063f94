"""How a class did at Calculator Poker: its hardest columns, and its commonest mistakes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.classroom.games.poker.progress import PokerProgress
from numdeck_service.classroom.play.controller import Controller
from numdeck_service.classroom.play.report import MOST_LISTED, Report
from numdeck_service.poker import ClaimCheck, ColumnCheck, Mark, PokerGame

_NO_EQUALS = "no_equals"
_FOLLOWS = (".follows", ".points.not_best")
"""How the ID ends where a column only follows from an earlier one."""


class ColumnResult(NamedTuple):
    """How the class did in one column of one round."""

    round: int
    column: int
    """From 0, for the Number column."""
    right: int
    players: int
    """Those who reached the round."""


class Mistake(NamedTuple):
    """One kind of slip, with the count of rows that have it and the first of them."""

    rows: int
    column: int
    example: ColumnCheck


class Summary(NamedTuple):
    """The hardest column and the commonest mistake come first."""

    hardest: Sequence[ColumnResult]
    mistakes: Sequence[Mistake]


class PokerReport(Report[PokerGame]):
    def summarise(
        self, sheets: Sequence[Controller[PokerGame, PokerProgress]], budget: Budget
    ) -> Summary:
        checks = []
        for sheet in sheets:
            budget.check()
            scored = sheet.result().values["scored"]
            checks.append(scored.players[0].claim_checks[: len(sheet.progress.rows)])
        return summarise(checks)


def summarise(sheets: Sequence[Sequence[ClaimCheck]]) -> Summary:
    """`sheets` has the marked rows of each player. A blank is no mistake."""
    places: dict[tuple[int, int], list[Mark]] = {}
    examples: dict[str, tuple[int, ColumnCheck]] = {}
    slips: Counter[str] = Counter()
    for rows in sheets:
        for number, row in enumerate(rows, 1):
            for column, check in enumerate(row):
                places.setdefault((number, column), []).append(check.mark)
            for kind, example in _slips(row).items():
                slips[kind] += 1
                examples.setdefault(kind, example)
    results = [
        ColumnResult(*place, marks.count(Mark.RIGHT), len(marks)) for place, marks in places.items()
    ]
    missed = [each for each in results if each.right < each.players]
    hardest = sorted(missed, key=lambda each: (each.right / each.players, -each.players))
    mistakes = [Mistake(count, *examples[kind]) for kind, count in slips.most_common(MOST_LISTED)]
    return Summary(hardest[:MOST_LISTED], mistakes)


def _slips(row: ClaimCheck) -> dict[str, tuple[int, ColumnCheck]]:
    """Each kind of slip, with its first column. A slip that spoils several is still one."""
    slips: dict[str, tuple[int, ColumnCheck]] = {}
    for column, check in enumerate(row):
        if check.mark is Mark.WRONG and not check.message_id.endswith(_FOLLOWS):
            kind = _NO_EQUALS if check.message_id.endswith(_NO_EQUALS) else check.message_id
            slips.setdefault(kind, (column, check))
    return slips
