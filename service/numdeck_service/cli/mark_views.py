"""A class's marks, as text and as JSON."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from numdeck import v1
from numdeck_service import standings
from numdeck_service.api.json_out import to_dict
from numdeck_service.api.responses import fill
from numdeck_service.classroom.marking import report
from numdeck_service.classroom.marking.lists import MOST_LISTED
from numdeck_service.classroom.marking.marks import Marks
from numdeck_service.cli import terminal
from numdeck_service.cli.failures import escape_controls
from numdeck_service.messages import word


def as_json(marks: Marks) -> dict[str, Any]:
    """ScoreRound's response. Unless all played one round, each verdict also has its puzzle."""
    sheets = [pupil.sheet for pupil in marks.pupils]
    asked = {tuple(answer.puzzle for answer in sheet) for sheet in sheets}
    is_one_round = len(asked) == len(marks.hands) == 1
    solved = sheets[0] if len(asked) == 1 else {a.puzzle: a for s in sheets for a in s}.values()
    printed = cache(lambda verdict: to_dict(fill(v1.Verdict(), verdict)))
    scores = [round(1e9 * sheet.share) for sheet in sheets]
    players = []
    for pupil, sheet, rank in zip(marks.pupils, sheets, standings.ranks(scores), strict=True):
        verdicts = [printed(answer.verdict) for answer in sheet]
        player = {"name": pupil.label, "verdicts": verdicts, "total": sheet.total, "rank": rank}
        if not is_one_round:
            puzzles = ({"numbers": each.numbers, "target": each.target} for each in sheet)
            own = [verdict | puzzle for verdict, puzzle in zip(verdicts, puzzles, strict=True)]
            player |= {"verdicts": own, "bestPossible": sheet.best_possible}
        players.append(player)
    return {
        "players": players,
        "winners": standings.winners(scores),
        "bestPossible": max(sheet.best_possible for sheet in sheets),
        "solutions": [
            to_dict(fill(v1.Solution(), each.solution))
            | ({} if is_one_round else {"numbers": each.numbers})
            for each in solved
        ],
    }


def as_text(marks: Marks) -> Iterator[RenderableType]:
    hardest, mistakes, unread = marks.summary
    yield from report.taken(marks)
    yield from (terminal.text(warning, "yellow") for warning in report.warnings(marks))
    yield ""
    yield from _table(marks)
    yield word("mark.key")
    if hardest:
        yield from _heading(word("mark.hardest"))
        yield from (report.target_result(marks, result) for result in hardest)
    yield from _heading(word("mark.mistakes"))
    if not mistakes:
        yield word("mark.mistakes.none")
    for mistake in mistakes:
        _, answer, fault = mistake.example
        yield from _quoted(
            f"{mistake.title}. {report.mistake(mistake)}", answer.text, fault.message
        )
    if unread:
        yield from _heading(word("mark.unread"))
    for name, answer in unread[:MOST_LISTED]:
        yield from _quoted(
            report.unread(name, answer), answer.text, next(report.reasons(marks, answer))
        )
    if more := unread[MOST_LISTED:]:
        yield word("mark.unread.more", count=len(more))


def _table(marks: Marks) -> list[Text]:
    """Set out by hand, since Rich's tables take seconds over a year group."""
    head = [word("mark.pupil"), *report.headings(marks), report.total_heading(marks)]
    rows = [head]
    for pupil in marks.pupils:
        shown = [*map(report.shown_mark, pupil.sheet), *[""] * (len(head) - 2 - len(pupil.sheet))]
        rows.append([escape_controls(pupil.label), *shown, report.total(marks, pupil)])
    first, *others = (max(map(cell_len, column)) for column in zip(*rows, strict=True))

    def line(row: Sequence[str]) -> str:
        name = row[0] + " " * (first - cell_len(row[0]))
        return "  ".join([name, *map(str.rjust, row[1:], others)])

    return [Text(line(head), "bold"), Text("\n".join(map(line, rows[1:])))]


def _quoted(lead: str, answer: str, reason: str) -> list[str]:
    return [lead, *(f"    {line}" for line in answer.split("\n")), f"  {reason}"]


def _heading(title: str) -> list[RenderableType]:
    return ["", terminal.text(title, "bold")]
