"""A marked sheet as a gradebook's comment, which is the only place where it is kept.

    numdeck · Ordinals: 10 of 30
    Cards: «75 10 7 6 4 2»
    294: «75 × 4 = 300 ↵ 300 − 6 = 294» ✓ Exactly! 10 points.
    Left blank: «85, 512»
    Receipt № 2-10-30-1BC72941B60-A-5D1C09AE73B0

People read it as it stands, in the pupil's language. The pages read only what is in « » and the
receipt number, a `Stamp`, so words around them may change. A checksum shows an edited or cut sheet.
Gradebooks keep comments for years, so every later release must read this form, and version 1,
which had a line with «» for each blank.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from string import ascii_lowercase
from typing import Any

from numdeck_service.classroom import wording
from numdeck_service.classroom.dealing import NumbersRound, deal_poker
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.gradebook import Score
from numdeck_service.classroom.play.attempt import Progress, SheetRow, Ticket
from numdeck_service.classroom.play.comment_text import escaped, plain, spacings, unescaped
from numdeck_service.classroom.play.controller import Controller
from numdeck_service.classroom.play.stamps import Stamp, written_time
from numdeck_service.messages import school_notation, word
from numdeck_service.numbers_game import Verdict
from numdeck_service.poker import Combination, Mark, PokerGame
from numdeck_service.variants import AnyGame

MAX_COMMENT = 16_000
"""Characters. Canvas takes 64 KB."""

_LONGEST_CUT_FIELD = 300
_LETTERS = dict(zip(["", *Combination], ascii_lowercase, strict=False))
_COMBINATIONS = {letter: combination for combination, letter in _LETTERS.items()}
_COLUMNS = ("number", "root", "points")
_START = "numdeck ·"
_BLANK = "–"
_FIELD = re.compile(r"(?:(?<!\d)(\d{1,9}):\s)?«([^«»]*)»")

_Field = tuple[str, str]
"""What is in one « », after the target that it is for, if any."""


def graded(controller: Controller[AnyGame]) -> Score:
    """The score of a sheet that has been handed in, with the sheet as its comment."""
    game, progress, marked = controller.game, controller.progress, controller.result().values
    points, maximum = marked["marks"]
    title = word("comment.title", variant=wording.variant(game), points=points, maximum=maximum)
    if isinstance(game, PokerGame):
        lines = _poker_lines(progress, marked)
        entries = [getattr(row, name) for row in progress.rows for name in _COLUMNS]
    else:
        answers = iter(progress.answers)
        entries = [next(answers, "") for _ in marked["round"].targets]
        lines = _numbers_lines(entries, marked)
    sheet = "\n".join([*lines, word("comment.late")] if progress.late else lines)
    letters = "".join(_LETTERS[row.combination] for row in progress.rows)
    assert progress.handed_in_at is not None
    when = datetime.fromtimestamp(progress.handed_in_at, UTC)
    checksum = _checksum(game, _FIELD.findall(sheet), letters)
    blanks = sum(1 << at for at, entry in enumerate(entries) if not entry.strip())
    groups = (controller.attempt.ticket.context or {}).get("groups")
    stamp = Stamp(letters, points, maximum, written_time(when), checksum, blanks, groups)
    receipt = "\n" + word("comment.receipt", code=stamp)
    text, room = f"{_START} {title}\n{sheet}", MAX_COMMENT - len(receipt)
    if len(text) > room:
        text = _FIELD.sub(_shortened, text)[:room]
    is_abandoned = progress.late and not points
    return Score(points, maximum, when, text + receipt, is_abandoned, progress.aided)


def read(comment: str, ticket: Ticket) -> Progress | None:
    """The sheet in a comment, or None if it is absent, changed, or of another game or deal."""
    game = ticket.activity.game
    if not (stamp := Stamp.find(comment)):
        return None
    # A teacher may have written before or after it.
    written = _FIELD.findall(plain(comment).partition(_START)[2].partition(stamp.opening)[0])
    try:
        checked = _checked(written, game, stamp)
        fields = [(target, unescaped(text, stamp.version)) for target, text in checked]
        if isinstance(game, PokerGame):
            return _poker_sheet(game, ticket, [text for _, text in fields], stamp)
        return _numbers_sheet(fields, stamp)
    except (ValueError, LookupError, PageError):
        return None


def _checked(fields: list[_Field], game: AnyGame, stamp: Stamp) -> list[_Field]:
    """The fields that the stamp's checksum is of. Raises ValueError if these have been changed."""
    targets, texts = [target for target, _ in fields], [text for _, text in fields]
    # Version 1's checksum counts every space.
    for spacing in spacings(texts) if stamp.version == 1 else [texts]:
        spaced = list(zip(targets, spacing, strict=False))
        if _checksum(game, spaced, stamp.letters, stamp.version) == stamp.sheet_checksum:
            return spaced
    raise ValueError(stamp.sheet_checksum)


def _numbers_lines(answers: Sequence[str], marked: Mapping[str, Any]) -> Iterator[str]:
    round_, verdicts = marked["round"], marked["scored"].players[0].verdicts
    yield word("comment.cards", cards=_quoted_cards(round_.numbers))
    blank = []
    for target, answer, verdict in zip(round_.targets, answers, verdicts, strict=True):
        if answer.strip():
            yield f"{target}: {_quoted(answer)} {_remark(verdict)}"
        else:
            blank.append(str(target))
    if blank:
        yield word("comment.blank", targets=_quoted(", ".join(blank)))


def _remark(verdict: Verdict) -> str:
    """What the pupil was told on checking the answer."""
    points, result = verdict.points, school_notation(verdict.result)
    if verdict.exact:
        return f"✓ {word('numbers.feedback.exact', count=points)}"
    if verdict.valid:
        outcome = word("numbers.feedback.valid", result=result, count=points)
    else:
        outcome = f"✗ {verdict.problems[0].message}"
    remark = " ".join([outcome, *(advice.message for advice in verdict.advice)])
    return escaped(remark.translate(str.maketrans("«»", "“”")))


def _poker_lines(progress: Progress, marked: Mapping[str, Any]) -> Iterator[str]:
    """Ticks and crosses alone, since a slip's message gives the right entry."""
    if marked["multiplier"]:
        yield word("comment.multiplier", multiplier=_quoted(str(marked["multiplier"])))
    checks = marked["scored"].players[0].claim_checks
    for at, (row, check) in enumerate(zip(progress.rows, checks, strict=False)):
        cards = _quoted_cards(marked["seats"][0][at])
        combination = wording.combination(row.combination) if row.combination else _BLANK
        written = [_quoted(row.number), _quoted(row.root), combination, _quoted(row.points)]
        if set(written) == {_BLANK}:
            yield word("comment.blank_row", round=at + 1, cards=cards)
            continue
        marks = ["✓" if column.mark is Mark.RIGHT else "✗" for column in check]
        first, root, combination, points = map(" ".join, zip(written, marks, strict=True))
        yield word(
            "comment.row",
            round=at + 1,
            cards=cards,
            first=first,
            root=root,
            chosen=combination,
            points=points,
        )


def _numbers_sheet(fields: list[_Field], stamp: Stamp) -> Progress:
    (_, cards), *answered = fields
    blank = answered.pop()[1].split(",") if stamp.blanks else []
    entries = [
        (blank.pop(0), "") if stamp.is_blank(at) else answered.pop(0)
        for at in range(len(answered) + len(blank))
    ]
    targets = [int(target) for target, _ in entries]
    turned = NumbersRound(numbers=_cards(cards), targets=targets, target_cards=[], piles={})
    return Progress(handed_in=True, turned=turned, answers=[answer for _, answer in entries])


def _poker_sheet(game: PokerGame, ticket: Ticket, texts: list[str], stamp: Stamp) -> Progress:
    """Raises ValueError unless the cards and the multiplier are the ticket's."""
    multiplier = int(texts.pop(0)) if game.options.multiples else None
    if ticket.activity.multiplier not in (None, multiplier):
        raise ValueError(multiplier)
    orders, rows = [], []
    hands = deal_poker(game, ticket.seed)[0]
    for at, letter in enumerate(stamp.letters):
        orders.append(_order(hands[at], _cards(texts.pop(0))))
        columns = {
            name: "" if stamp.is_blank(entry) else texts.pop(0)
            for entry, name in enumerate(_COLUMNS, at * len(_COLUMNS))
        }
        rows.append(SheetRow.from_fields({**columns, "combination": _COMBINATIONS[letter]}))
    played = max(1, len(rows))
    return Progress(handed_in=True, round=played, multiplier=multiplier, orders=orders, rows=rows)


def _order(dealt: Sequence[int], cards: list[int]) -> list[int]:
    """Where each of these cards lay when it was dealt."""
    if sorted(dealt) != sorted(cards):
        raise ValueError(cards)
    places = {card: [at for at, each in enumerate(dealt) if each == card] for card in dealt}
    return [places[card].pop() for card in cards]


def _quoted_cards(cards: Sequence[int]) -> str:
    return _quoted(" ".join(map(str, cards)))


def _cards(text: str) -> list[int]:
    return [int(card) for card in text.split()]


def _quoted(text: str) -> str:
    return f"«{escaped(text)}»" if text.strip() else _BLANK


def _shortened(field: re.Match[str]) -> str:
    is_long = len(field[0]) > _LONGEST_CUT_FIELD
    return f"{field[0][:_LONGEST_CUT_FIELD].rstrip('»')}…»" if is_long else field[0]


def _checksum(game: AnyGame, fields: list[_Field], letters: str, version: int = 2) -> str:
    """No secret is needed: only teachers can edit a comment, and no grade is read from one."""
    parts = [game.name, letters, *(part for field in fields for part in field)]
    if version > 1:
        parts = [" ".join(part.split()) for part in parts]  # an editor closes up runs of spaces
    return sha256("\n".join(parts).encode()).hexdigest()[:8]
