"""The hand and the target in a question's text: "Q1 (5 points). Make 274 from 75, 10, 7, 6, 4, 2".

Dates, times, points and numbering are set aside first. A list of three or more numbers is then a
hand, and a number after a word such as "make" is the target. A number that is merely left over is
a guess at the target, which the answers have to bear out.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from numdeck_service.classroom.marking.headers import plain, words
from numdeck_service.numbers_game.hands import descending
from numdeck_service.numbers_game.limits import MAX_NUMBERS

Item = TypeVar("Item")

LARGE = 100
"""From here up a number is unlikely to count questions, days or marks."""

_N = r"(?<!\w)(?:1000000|[1-9]\d{0,5})(?!\w)"
_CARD = rf"(?:{_N}|(?<!\w)(?<!\d\.)0(?!\w|\.\d))"
"""In some games a card may also be 0, though not the 0 of 1.0 or 0.5."""
_GAP = "¦"
"""Stands where something was taken out, so that no list runs across it."""
_THOUSANDS = re.compile(r"(?<![\d,.])([1-9]\d{0,2})[,.'](\d{3})(?![,.]?\d)")
_BOXED = re.compile(r"[(\[](\d+)[)\]](?= ?,? ?[(\[]\d)|(?<=\d[)\]] )[(\[](\d+)[)\]]")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Wording(NamedTuple):
    """What was understood of a question's text. A number that it does not give is 0."""

    target: int = 0
    is_sure: bool = False
    """Whether the words call that the target."""
    hand: tuple[int, ...] = ()
    """In descending order."""
    others: tuple[int, ...] = ()
    """The numbers that are in no list, of which the target is one."""
    number: int = 0
    """The question's own."""
    round: int = 0


class _Patterns:
    """The expressions that are made of the catalogues' words."""

    def __init__(self, has_zeros: bool) -> None:
        card = _CARD if has_zeros else _N
        self._card = re.compile(card)
        self.labelled = re.compile(rf": ?{card}(?:,? {card})?(?! [a-z])")
        nouns = words("header.question") & words("header.target")
        question = _any_of((words("header.question") - nouns) | words("header.response"))
        verb, month = _any_of(words("header.target")), _any_of(words("header.month"))
        day, year = r"\d\d?(?:st|nd|rd|th|er|\.)?", r"(?:\.?,? (?:de )?(?:19|20)\d\d\b)?"
        gap = r"[ :=]*"
        self.round = re.compile(rf"\b{_any_of(words('header.round'))} ?(\d\d?\d?)\b")
        self.number = re.compile(
            rf"^\(?(\d\d?)[.):] (?!\d+$)|\b{question}\.? ?#?(\d\d?)\b(?: ?(?:/|of) ?\d\d?\b)?"
        )
        self.aside = re.compile(
            rf"\b{day} (?:of |de )?{month}\b{year}|\b{month}\.? {day}(?!\w){year}"
            rf"|\b\d\d?(?:[.,]\d\d?)? {_any_of(words('header.unit'))}\b"
            rf"|\b{_any_of(words('header.counted'))}\.? \d\d?\b"
            r"|(?<![\d/.:-])(?:\d\d?|(?:19|20)\d\d)(?:[/.:-](?:\d\d?|(?:19|20)\d\d)){1,2}"
            r"(?![/.:-]?\d)"  # 4/3/2030, 9:30 and 1-5, but not the hand 3-3-8-8
        )
        last = rf",? {_any_of(words('header.and'))} {card}"
        lists = (
            rf"{card}(?:{comma}{card})+(?:{last}|{comma}{card})"
            for comma in (" ?[,;] ?", " ?[-–/|·•] ?", " ")
        )
        self.list = re.compile("|".join(lists))
        self.spaced_thousands = re.compile(rf"(\b{verb}{gap}\d\d?\d?) (\d{{3}})\b(?![ ,]*\d)")
        self.counted_target = re.compile(rf"(\b{_any_of(nouns)}) \d\d? ?[-–:.)=](?=\D*\d)")
        # "Target 2" and "find 2 solutions"
        self.may_count = re.compile(rf"\b{_any_of(nouns)} ?\d\d?\b|\b{verb} \d [a-z]")
        self.target = re.compile(rf"\b{verb}{gap}({_N}(?:{last})?)")

    def numbers(self, text: str) -> list[int]:
        return list(map(int, self._card.findall(text)))


_patterns = cache(_Patterns)


def read_wording(
    text: str, hand_size: int, part: int = 0, parts: int = 1, has_zeros: bool = False
) -> Wording:
    """Read a question, or one part of a question that has several blanks to fill."""
    patterns, written = _patterns(has_zeros), plain(text)
    text = _THOUSANDS.sub(r"\1\2", patterns.spaced_thousands.sub(r"\1\2", written))
    text = _BOXED.sub(r"\1\2", text)  # [75] [10] [7]
    hands, text = _take_lists(patterns, text, hand_size)  # first, or "2 may" would be a date
    round_, text = _take_number(patterns.round, text)
    number, text = _take_number(patterns.number, text)
    text = _part_the_target(patterns, patterns.aside.sub(_GAP, text), hand_size)
    later, text = _take_lists(patterns, text)
    hands = hands or [each for each in later if len(each) == hand_size] or later
    text = patterns.counted_target.sub(r"\1:", text)
    called = [each for found in patterns.target.findall(text) for each in patterns.numbers(found)]
    loose = filter(None, patterns.numbers(text))  # no target is 0
    others = [each for each in loose if each in called or not _YEAR.fullmatch(str(each))]
    if parts > 1:
        target, is_sure = _of_part(called, part, parts) or _of_part(others, part, parts), False
    elif called:
        target = _only(called)
        has_a_rival = any(each != target and each > LARGE for each in others)  # as in an example
        is_sure = target == max(others) and not (has_a_rival or patterns.may_count.search(text))
    else:
        target = _only(others) or _only([each for each in others if each >= LARGE])
        is_sure = text == str(target) and int(text) >= LARGE
    hand = _only(hands) or _of_part(hands, part, parts) or sum(hands, ())
    labelled = [
        each for found in patterns.labelled.findall(text) for each in patterns.numbers(found)
    ]
    rest = [each for each in labelled if each != target]  # "large: 75; small: 10, 7, 6, 4, 2"
    if hand and rest and len(hand) + len(rest) == hand_size:
        hand, others = (*hand, *rest), [each for each in others if each not in rest]
    is_sure = is_sure and str(target) in written  # "1.274" may be question 1
    return Wording(target or 0, is_sure, descending(hand), tuple(others), number, round_)


def _take_number(numbering: re.Pattern[str], text: str) -> tuple[int, str]:
    """The first number that a pattern finds, and the text without any that it finds."""
    found = numbering.search(text)
    return int(found[found.lastindex or 0]) if found else 0, numbering.sub(_GAP, text)


def _take_lists(
    patterns: _Patterns, text: str, size: int | None = None
) -> tuple[list[tuple[int, ...]], str]:
    """The lists of this size, or of any that a hand may have, and the text without them."""
    lists = []

    def take(found: re.Match[str]) -> str:
        numbers = patterns.numbers(found[0])
        if len(numbers) > MAX_NUMBERS or size not in (None, len(numbers)):
            return found[0]
        lists.append(descending(numbers))
        return _GAP

    return lists, patterns.list.sub(take, text)


def _part_the_target(patterns: _Patterns, text: str, size: int) -> str:
    """A lone list with one number too many has the target at an end: "Make 274 75 10 7 6 4 2"."""
    found, numbers = patterns.list.search(text), patterns.numbers(text)
    if not found or len(numbers) != size + 1 or numbers != patterns.numbers(found[0]):
        return text
    target = numbers.pop(0 if numbers[0] > numbers[-1] else -1)
    return text.replace(found[0], f"{target} {_GAP} {' '.join(map(str, numbers))} {_GAP}")


def _only(found: Sequence[Item]) -> Item | None:
    return found[0] if len(set(found)) == 1 else None


def _of_part(found: Sequence[Item], part: int, parts: int) -> Item | None:
    return found[part] if len(found) == parts else None


def _any_of(choices: Collection[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(choices, reverse=True)))})"
