"""A recording sheet in a gradebook's comment."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

from numdeck_service.classroom.games.poker import wording
from numdeck_service.classroom.games.poker.dealing import deal_poker
from numdeck_service.classroom.games.poker.progress import PokerProgress, SheetRow
from numdeck_service.classroom.play.attempt import Ticket
from numdeck_service.classroom.play.comments import (
    BLANK,
    Comment,
    Field,
    WrittenSheet,
    quoted,
    quoted_cards,
    read_cards,
)
from numdeck_service.classroom.play.stamps import Stamp
from numdeck_service.messages import word
from numdeck_service.poker import Combination, Mark, PokerGame

_LETTERS = dict(zip(["", *Combination], ascii_lowercase, strict=False))
_COMBINATIONS = {letter: combination for combination, letter in _LETTERS.items()}
_COLUMNS = ("number", "root", "points")


class PokerComment(Comment[PokerGame, PokerProgress]):
    def write(self, progress: PokerProgress, marked: Mapping[str, Any]) -> WrittenSheet:
        entries = [getattr(row, name) for row in progress.rows for name in _COLUMNS]
        letters = "".join(_LETTERS[row.combination] for row in progress.rows)
        return WrittenSheet(_lines(progress, marked), entries, letters)

    def read(self, fields: list[Field], stamp: Stamp, ticket: Ticket) -> PokerProgress:
        game, texts = self.game, [text for _, text in fields]
        multiplier = int(texts.pop(0)) if game.options.multiples else None
        if ticket.activity.multiplier not in (None, multiplier):
            raise ValueError(multiplier)
        orders, rows = [], []
        hands = deal_poker(game, ticket.seed)[0]
        for at, letter in enumerate(stamp.letters):
            orders.append(_order(hands[at], read_cards(texts.pop(0))))
            columns = {
                name: "" if stamp.is_blank(entry) else texts.pop(0)
                for entry, name in enumerate(_COLUMNS, at * len(_COLUMNS))
            }
            rows.append(SheetRow.from_fields({**columns, "combination": _COMBINATIONS[letter]}))
        played = max(1, len(rows))
        return PokerProgress(
            handed_in=True, round=played, multiplier=multiplier, orders=orders, rows=rows
        )


def _lines(progress: PokerProgress, marked: Mapping[str, Any]) -> Iterator[str]:
    """Ticks and crosses alone, since a slip's message gives the right entry."""
    if marked["multiplier"]:
        yield word("comment.multiplier", multiplier=quoted(str(marked["multiplier"])))
    checks = marked["scored"].players[0].claim_checks
    for at, (row, check) in enumerate(zip(progress.rows, checks, strict=False)):
        cards = quoted_cards(marked["seats"][0][at])
        combination = wording.combination(row.combination) if row.combination else BLANK
        written = [quoted(row.number), quoted(row.root), combination, quoted(row.points)]
        if set(written) == {BLANK}:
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


def _order(dealt: Sequence[int], cards: list[int]) -> list[int]:
    """Where each of these cards lay when it was dealt."""
    if sorted(dealt) != sorted(cards):
        raise ValueError(cards)
    places = {card: [at for at, each in enumerate(dealt) if each == card] for card in dealt}
    return [places[card].pop() for card in cards]
