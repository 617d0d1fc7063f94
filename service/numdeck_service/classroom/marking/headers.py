"""What a column's header says that it holds. The words of every language are in the catalogue."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from numdeck_service import messages

_NUMBER = re.compile(r"(?<![^\W_])\d{1,9}(?![^\W_])")
_THOUSANDS = re.compile(r"(?<![\d,.])(\d{1,3})[,.](\d{3})(?![,.]?\d)")
_LIST_NUMBER = re.compile(r"(\d\d?)[.):] (?=.*\w)")
_WORD_AND_NUMBER = re.compile(r"(\D+?)\.? ?(\d{1,9})")
_OUT_OF = re.compile(r"/ ?\d+[.,]\d\d$")  # Moodle's "Grade/10.00" and "Q. 1 /1.00"
_TAGGED = [  # the columns that a quiz adds to each question
    re.compile(r"(?P<question>.*) \[(?P<tag>[^\d\[]+)\]"),  # Google's
    re.compile(r"(?P<tag>[^\d:]+?) ?[-–:] (?P<question>.+)"),  # Microsoft's
]


class Kind(Enum):
    """What a column holds, as the message that lists its headers."""

    NAME = "header.name"
    FIRST_NAME = "header.first_name"
    LAST_NAME = "header.last_name"
    EMAIL = "header.email"
    USERNAME = "header.username"
    ID_NUMBER = "header.id_number"
    RESPONSE = "header.response"
    QUESTION = "header.question"
    POINTS = "header.points"
    FEEDBACK = "header.feedback"
    RIGHT_ANSWER = "header.right_answer"


class Header(NamedTuple):
    """What was understood of a header."""

    kinds: frozenset[Kind] = frozenset()
    """There may be two: "Nom" is a whole name, or a last name."""
    number: int | None = None
    """The question's own number, as in "Response 2"."""
    target: int | None = None
    is_sure: bool = False
    """Whether the words call that a target. If not, it is only the header's one number."""
    hand: Sequence[int] = ()
    """Any numbers that are listed beside the target, in ascending order."""


class HeaderReader:
    """Reads the headers of a sheet that has so many columns, for a round with this hand."""

    def __init__(self, hand: Sequence[int], width: int) -> None:
        self._hand, self._width = Counter(hand), width
        self._words = {kind: set(map(plain, messages.spellings(kind.value))) for kind in Kind}
        question = _any_of(self._words[Kind.QUESTION] | self._words[Kind.RESPONSE])
        self._numbering = re.compile(rf"\b{question}\.? ?(\d\d?)\b(?=.*\w)")
        self._points = re.compile(rf"\b\d+ {_any_of(self._words[Kind.POINTS])}\b")
        verbs = _any_of(map(plain, messages.spellings("header.target")))
        self._spaced_target = re.compile(rf"(\b{verbs}[ :=]*\d{{1,3}}) (\d{{3}})\b(?![ ,]*\d)")
        self._target = re.compile(rf"\b{verbs}[ :=]*(\d{{1,9}})\b")

    def read_row(self, cells: Sequence[str]) -> list[Header]:
        texts = [plain(cell) for cell in cells]
        return [self._added_by_quiz(text, texts) or self._read(text) for text in texts]

    def read_question(self, text: str) -> Header:
        """A question's wording: "Q1. Make 274 from 75, 10, 7, 6, 4, 2"."""
        text, number = self._points.sub(" ", plain(text)), None
        numbering = _LIST_NUMBER.match(text) or self._numbering.search(text)
        if numbering and self._could_count_questions(int(numbering[1])):
            text, number = text.replace(numbering[0], " ", 1), int(numbering[1])
        text = _THOUSANDS.sub(r"\1\2", self._spaced_target.sub(r"\1\2", text))
        written = Counter(map(int, _NUMBER.findall(text)))
        if len(called := {int(each) for each in self._target.findall(text)}) == 1:
            [target] = called
            hand = sorted((written - Counter(called)).elements())
            return Header(number=number, target=target, is_sure=True, hand=hand)
        lists_hand = written >= self._hand
        match list((written - self._hand if lists_hand else written).elements()):
            case [lone] if not (lists_hand or number) and self._could_count_questions(lone):
                return Header(frozenset({Kind.QUESTION}), lone)
            case [lone]:
                return Header(number=number, target=lone, is_sure=lists_hand or text.isdigit())
            case _:
                return Header(frozenset({Kind.QUESTION} if number else ()), number)

    def _read(self, text: str) -> Header:
        if _OUT_OF.search(text):
            return Header(frozenset({Kind.POINTS}))
        if kinds := self._kinds(text):
            return Header(kinds)
        numbered = _WORD_AND_NUMBER.fullmatch(text)
        if numbered and (kinds := self._kinds(numbered[1])):
            number = int(numbered[2])
            if self._could_count_questions(number) or Kind.RIGHT_ANSWER in kinds:
                return Header(kinds, number)
        return self.read_question(text)

    def _added_by_quiz(self, text: str, row: Sequence[str]) -> Header | None:
        """A known tag gives it away, and in any language so does repeating another header."""
        for found in filter(None, (pattern.fullmatch(text) for pattern in _TAGGED)):
            is_known = self._kinds(found["tag"]) & {Kind.POINTS, Kind.FEEDBACK}
            if is_known or plain(found["question"]) in row:
                return Header(frozenset({Kind.POINTS}))
        return None

    def _kinds(self, text: str) -> frozenset[Kind]:
        return frozenset(kind for kind, words in self._words.items() if text in words)

    def _could_count_questions(self, number: int) -> bool:
        return 0 < number <= self._width


def plain(text: str) -> str:
    """Text as it is compared: without case, accents, odd spaces or the signs that end a prompt."""
    folded = messages.fold(unicodedata.normalize("NFKC", text)).replace("’", "'")
    return " ".join(folded.split()).strip(" ¿?¡!:.*")


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words)))})"
