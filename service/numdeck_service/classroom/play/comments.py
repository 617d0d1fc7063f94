"""A marked sheet as a gradebook's comment, which is the only place where it is kept.

    numdeck · Ordinals: 10 of 180
    Cards: «75 10 7 6 4 2»
    294: «75 × 4 = 300 ↵ 300 − 6 = 294» ✓ Exactly! 10 points.
    (numdeck 1 10/180 2030-06-28T14:30:05.120Z 5d1c09ae 73b0)

People read it as it stands, in the pupil's language. The pages read only what is in « » and the
last line, a `Stamp`, so words around them may change. A checksum shows an edited or cut sheet.
Gradebooks keep comments for years, so every later release must read this form.
"""

import html
import re
import sys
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
_START = "numdeck ·"
_NEW_LINE = " ↵ "
_FIELD = re.compile(r"(?:(?<!\d)(\d{1,9}):\s)?«([^«»]*)»")
_ESCAPE = re.compile(r"\{U\+([0-9A-F]{4,6})\}")
_SPECIAL = re.compile(r"[«»↵<&]|\{(?=U\+)|\((?=numdeck)|[^\n -~]")


def graded(controller: Controller[AnyGame]) -> Score:
    """The score of a sheet that has been handed in, with the sheet as its comment."""
    game, progress, marked = controller.game, controller.progress, controller.result().values
    points, maximum = marked["marks"]
    title = word("comment.title", variant=wording.variant(game), points=points, maximum=maximum)
    lines = (_poker_lines if isinstance(game, PokerGame) else _numbers_lines)(progress, marked)
    sheet = "\n".join([*lines, word("comment.late")] if progress.late else lines)
    letters = "".join(_LETTERS[row.combination] for row in progress.rows)
    # Progress from 1.0.0 has no time of hand-in.
    when = datetime.fromtimestamp(progress.handed_in_at or progress.started_at or 0, UTC)
    checksum = _checksum(game, _FIELD.findall(sheet), letters)
    stamp = Stamp(letters, points, maximum, written_time(when), checksum)
    text, room = f"{_START} {title}\n{sheet}", MAX_COMMENT - len(f"\n{stamp}")
    if len(text) > room:
        text = _FIELD.sub(_shortened, text)[:room]
    return Score(points, maximum, when, f"{text}\n{stamp}", progress.late and not points)


def read(comment: str, ticket: Ticket) -> Progress | None:
    """The sheet in a comment, or None if it is absent, changed, or of another game or deal."""
    game = ticket.activity.game
    # An editor may have made HTML of it, and a teacher may have written before or after it.
    text = html.unescape(re.sub(r"<[^<>]*>", " ", comment))
    fields = _FIELD.findall(text.partition(_START)[2].partition("(numdeck")[0])
    stamp = Stamp.find(text)
    if not stamp or stamp.sheet_checksum != _checksum(game, fields, stamp.letters):
        return None
    try:
        texts = [_unquoted(text) for _, text in fields]
        if isinstance(game, PokerGame):
            return _poker_sheet(game, ticket, texts, stamp.letters)
        targets = [int(target) for target, _ in fields[1:]]
        turned = NumbersRound(numbers=_cards(texts[0]), targets=targets, target_cards=[], piles={})
        return Progress(handed_in=True, turned=turned, answers=texts[1:])
    except (ValueError, LookupError, PageError):
        return None


def _numbers_lines(progress: Progress, marked: Mapping[str, Any]) -> Iterator[str]:
    round_, verdicts = marked["round"], marked["scored"].players[0].verdicts
    yield word("comment.cards", cards=_quoted_cards(round_.numbers))
    answers = iter(progress.answers)
    for target, verdict in zip(round_.targets, verdicts, strict=True):
        answer = next(answers, "")
        remark = _remark(verdict) if answer.strip() else word("numbers.result.blank")
        yield f"{target}: {_quoted(answer)} {remark}"


def _remark(verdict: Verdict) -> str:
    """What the pupil was told on checking the answer."""
    points, result = verdict.points, school_notation(verdict.result)
    if verdict.exact:
        return f"✓ {word('numbers.feedback.exact', count=points)}"
    if verdict.valid:
        outcome = word("numbers.feedback.valid", result=result, count=points)
    else:
        message = verdict.problems[0].message.translate(str.maketrans("«»", "“”"))
        outcome = f"✗ {_escaped(message)}"
    return " ".join([outcome, *(advice.message for advice in verdict.advice)])


def _poker_lines(progress: Progress, marked: Mapping[str, Any]) -> Iterator[str]:
    """Ticks and crosses alone, since a slip's message gives the right entry."""
    if marked["multiplier"]:
        yield word("comment.multiplier", multiplier=_quoted(str(marked["multiplier"])))
    checks = marked["scored"].players[0].claim_checks
    for at, (row, check) in enumerate(zip(progress.rows, checks, strict=False)):
        combination = wording.combination(row.combination) if row.combination else "–"
        written = [_quoted(row.number), _quoted(row.root), combination, _quoted(row.points)]
        marks = ["✓" if column.mark is Mark.RIGHT else "✗" for column in check]
        first, root, combination, points = map(" ".join, zip(written, marks, strict=True))
        yield word(
            "comment.row",
            round=at + 1,
            cards=_quoted_cards(marked["seats"][0][at]),
            first=first,
            root=root,
            chosen=combination,
            points=points,
        )


def _poker_sheet(game: PokerGame, ticket: Ticket, texts: list[str], letters: str) -> Progress:
    """Raises ValueError unless the cards and the multiplier are the ticket's."""
    multiplier = int(texts.pop(0)) if game.options.multiples else None
    if ticket.activity.multiplier not in (None, multiplier):
        raise ValueError(multiplier)
    orders, rows = [], []
    hands = deal_poker(game, ticket.seed)[0]
    for at, letter in enumerate(letters):
        cards, number, root, points = texts[4 * at : 4 * at + 4]
        orders.append(_order(hands[at], _cards(cards)))
        columns = {"number": number, "root": root, "points": points}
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
    return "«" + _escaped(text).replace("\n", _NEW_LINE) + "»"


def _escaped(text: str) -> str:
    """Spells out, as {U+003C}, what could pass for markup and what a database may refuse."""

    def escape(found: re.Match[str]) -> str:
        sign = found[0]
        is_plain = sign not in "«»↵<&{(" and sign.isprintable() and sign <= "\uffff"
        return sign if is_plain else f"{{U+{ord(sign):04X}}}"

    return _SPECIAL.sub(escape, text)


def _unquoted(text: str) -> str:
    lines = text.replace(_NEW_LINE, "\n")
    return _ESCAPE.sub(lambda found: chr(min(int(found[1], 16), sys.maxunicode)), lines)


def _shortened(field: re.Match[str]) -> str:
    is_long = len(field[0]) > _LONGEST_CUT_FIELD
    return f"{field[0][:_LONGEST_CUT_FIELD].rstrip('»')}…»" if is_long else field[0]


def _checksum(game: AnyGame, fields: list[tuple[str, str]], letters: str) -> str:
    """No secret is needed: only teachers can edit a comment, and no grade is read from one."""
    parts = [game.name, letters, *(part for field in fields for part in field)]
    return sha256("\n".join(parts).encode()).hexdigest()[:8]
