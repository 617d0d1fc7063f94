"""What a column's header says that it holds. The words of every language are in the catalogue."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from numdeck_service import messages

_NUMBERED = re.compile(r"(\D+?)\.? ?(\d{1,9})")
_OUT_OF = re.compile(r"(\D+?)(?:\. ?\d+ )?/ ?\d+(?:[.,]\d+)?")  # Moodle's Grade/20 and Q. 1 /1.00
_GOOGLES_TAG = re.compile(r"(?P<question>.*) \[(?P<tag>[^\d\[]+)\]")
_MICROSOFTS_TAG = re.compile(r"[^\d:]+? ?[-–:] (?P<question>.+)")


class Kind(Enum):
    """What a column holds, as the message that lists its headers."""

    NAME = "header.name"
    FIRST_NAME = "header.first_name"
    LAST_NAME = "header.last_name"
    EMAIL = "header.email"
    USERNAME = "header.username"
    ID_NUMBER = "header.id_number"
    SIS_ID = "header.sis_id"
    CANVAS_ID = "header.canvas_id"
    ATTEMPT = "header.attempt"
    STATUS = "header.status"
    STARTED = "header.started"
    FINISHED = "header.finished"
    QUESTION = "header.question"
    QUESTION_TEXT = "header.question_text"
    QUESTION_TYPE = "header.question_type"
    RESPONSE = "header.response"
    SHORT_ANSWER = "header.short_answer"
    RIGHT_ANSWER = "header.right_answer"
    POINTS = "header.points"
    FEEDBACK = "header.feedback"


class Header(NamedTuple):
    """What was understood of a header."""

    kinds: frozenset[Kind] = frozenset()
    """There may be two: "Nom" is a whole name, or a last name."""
    number: int | None = None
    """The question's own number, as in "Response 2"."""


def read_headers(titles: Sequence[str]) -> list[Header]:
    row = [plain(title) for title in titles]
    return [_read(text, row) for text in row]


def plain(text: str) -> str:
    """Text as it is compared: without case, accents, odd spaces or the signs that end a prompt."""
    folded = messages.fold(unicodedata.normalize("NFKC", text)).replace("’", "'")
    return " ".join(folded.split()).strip(" ¿?¡!:.*")


@cache
def words(message_id: str) -> frozenset[str]:
    """The words that a message lists, in every language, as `plain` gives them."""
    return frozenset(map(plain, messages.spellings(message_id)))


def _read(text: str, row: Sequence[str]) -> Header:
    if text == "id" and "section_id" in row:  # elsewhere it counts the rows
        return Header(frozenset({Kind.CANVAS_ID}))
    if _is_added_by_quiz(text, row):
        return Header(frozenset({Kind.POINTS}))
    if (numbered := _NUMBERED.fullmatch(text)) and (kinds := _kinds(numbered[1])):
        number = int(numbered[2])
        if number <= len(row) or Kind.RIGHT_ANSWER in kinds:  # "Answer 274" names a target
            return Header(kinds - {Kind.QUESTION_TEXT}, number)
    return Header(_kinds(text))


def _is_added_by_quiz(text: str, row: Sequence[str]) -> bool:
    """A score or feedback column repeats its question's header, in any language."""
    if (out_of := _OUT_OF.fullmatch(text)) and _kinds(out_of[1].strip()):
        return True
    google = _GOOGLES_TAG.fullmatch(text)
    if google and _kinds(google["tag"]) & {Kind.POINTS, Kind.FEEDBACK}:
        return True
    tagged = google or _MICROSOFTS_TAG.fullmatch(text)
    return tagged is not None and plain(tagged["question"]) in row


def _kinds(text: str) -> frozenset[Kind]:
    return frozenset(kind for kind in Kind if text in words(kind.value))
