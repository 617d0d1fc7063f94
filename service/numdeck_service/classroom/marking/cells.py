"""What an export or a spreadsheet does to what a pupil typed."""

import re
import unicodedata

from numdeck_service import messages
from numdeck_service.checks import MAX_TEXT

_ESCAPE = re.compile(r"\A'(?=\s*[=+\-@])")
_LONGEST_LABEL = MAX_TEXT // 2 - 10  # a name and an ID together fit in a player's name

_WORKING = re.compile(r"[\d\s'=()/:−-]*[\d)]\s*[+*x×·÷]\s*[\d(]")
_DATE_IN_FIGURES = re.compile(
    r"""
    (?: (?:19|20)\d\d ([-/.]) \d\d? \1 \d\d?      # 2030-02-06
      | \d\d? ([-/.]) \d\d? \2 (?:19|20)\d\d      # 6/2/2030
      | \d\d? \. \d\d? \. \d\d                    # 6.2.30
      | 0\d ([-/]) \d\d? \3 \d\d                  # 06/02/30
      | \d\d? ([-/]) 0\d \4 \d\d                  # 11/02/30
    ) (?: [ t] \d\d? : \d\d (?: :\d\d )? )?
    | (?: \d+ : \d\d : 00 | \d\d : \d\d : \d\d | \d+ : 0\d | 0\d : \d\d ) (?: \ [ap]m )?  # from 6:2
    """,
    re.VERBOSE,
)
_DATE_WITH_A_MONTH = re.compile(
    r"\d\d?[-./ ]+(?P<after_day>[a-z]+)\.?(?:[-./ ]+\d{2,4})?"  # 06-Feb, 6. Feb 30
    r"|(?P<first>[a-z]+)[-./ ]+\d{1,4}(?:,? \d{4})?"  # Feb-06, Jan-75
)


def as_typed(cell: str) -> str:
    """A cell without Moodle's marks: - for no answer, and ' before what looks like a formula."""
    text = _ESCAPE.sub("", cell)
    return "" if text == "-" else text


def as_label(text: str) -> str:
    """A name, an ID or a header, on one line of bounded length."""
    return unicodedata.normalize("NFC", " ".join(text.split()))[:_LONGEST_LABEL]


def looks_like_working(cell: str) -> bool:
    """Whether this starts as a calculation does. A date or a school year does not."""
    return bool(_WORKING.match(cell))


def looks_like_date(cell: str) -> bool:
    """Whether this is a date or a time as a spreadsheet writes it. 6/2 and 100/10/2 are not."""
    text = messages.fold(cell)
    if found := _DATE_WITH_A_MONTH.fullmatch(text):
        return (found["after_day"] or found["first"]) in messages.spellings("header.month")
    return bool(_DATE_IN_FIGURES.fullmatch(text))
