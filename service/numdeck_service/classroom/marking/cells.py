"""What an editor, an export or a spreadsheet does to what a pupil typed."""

import re
import unicodedata

from numdeck_service import messages
from numdeck_service.checks import MAX_TEXT
from numdeck_service.classroom.marking.files.sheets import MAX_CELL

_NO_ANSWER = ("-", "<Unanswered>")  # Moodle's and Blackboard's
_ESCAPE = re.compile(r"\A'(?=\s*[=+\-@])")  # Moodle's, before what looks like a formula
_LONGEST_LABEL = MAX_TEXT // 2 - 10  # a name and an ID together fit in a player's name

_HTML = re.compile(r"</?[a-z][a-z\d]*(?:\s[^<>]*)?/?>|&#?\w{2,8};", re.IGNORECASE)
_LINES = "br, p, div, li, tr, pre, blockquote, h1, h2, h3, h4, h5, h6"
# Left to run together, 10<sup>2</sup> and the fraction 6 over 2 would be other numbers.
_BEFORE_ELEMENTS = {_LINES: "\n", "td, th": " ", "sup": "^", "sub, img, svg, math": "\ufffc"}

_WORKING = re.compile(r"[\d)]\s*[+*x×·÷=]\s*[\d(]")
_SIGN = re.compile(r"[\d)]\s*[-−–/:]\s*[\d(]")
_DATE_OR_ERROR = re.compile(
    r"""
    (?: (?:19|20)\d\d ([-/.]) \d\d? \1 \d\d?      # 2030-02-06
      | \d\d? ([-/.]) \d\d? \2 (?:19|20)\d\d      # 6/2/2030
      | \d\d? \. \d\d? \. \d\d                    # 6.2.30
      | 0\d ([-/]) \d\d? \3 \d\d                  # 06/02/30
      | \d\d? ([-/]) 0\d \4 \d\d                  # 11/02/30
    ) (?: [ t] \d\d? : \d\d [^*=]* )?
    | (?: \d+ : \d\d : 00 | \d\d : \d\d : \d\d | \d+ : 0\d | 0\d : \d\d ) (?: \ [ap]m )?  # from 6:2
    | \# [¡¿]? [a-z/0]+ [!?] | err:5\d\d          # #NAME?, from =75x4
    """,
    re.VERBOSE,
)
_DATE_WITH_A_MONTH = re.compile(
    r"\d\d?[-./ ]+(?P<after_day>[a-z]+)\.?(?:[-./ ]+\d{2,4})?"  # 06-Feb, 6. Feb 30
    r"|(?P<first>[a-z]+)[-./ ]+\d{1,4}(?:,? \d{4})?"  # Feb-06, Jan-75
)
_LONGEST_DATE = 40


def as_typed(cell: str) -> str:
    """An answer or a question, without HTML or an export's own marks."""
    text = _unescaped(cell)
    return _without_html(text) if len(text) <= MAX_CELL and _HTML.search(text) else text


def as_label(text: str) -> str:
    """A name, an ID or a header, on one line of bounded length."""
    line = " ".join(_unescaped(text)[:MAX_TEXT].split())
    return unicodedata.normalize("NFC", line)[:_LONGEST_LABEL]


def holds_working(cell: str) -> bool:
    """Whether there is a calculation in this. A date, a score or a school year has none."""
    return bool(_WORKING.search(cell)) and not looks_converted(cell)


def may_hold_working(cell: str) -> bool:
    """As `holds_working`, but 75-6 and 6/2 count too."""
    return bool(_WORKING.search(cell) or _SIGN.search(cell)) and not looks_converted(cell)


def looks_converted(cell: str) -> bool:
    """Whether this is a spreadsheet's date, time or error. 6/2 and 100/10/2 are not."""
    text = messages.fold(cell) if len(cell) <= _LONGEST_DATE else ""
    if found := _DATE_WITH_A_MONTH.fullmatch(text):
        return (found["after_day"] or found["first"]) in messages.spellings("header.month")
    return bool(_DATE_OR_ERROR.fullmatch(text))


def _unescaped(cell: str) -> str:
    return "" if cell in _NO_ANSWER else _ESCAPE.sub("", cell)


def _without_html(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser  # few files need it

    page = LexborHTMLParser(html)
    for selector, text in _BEFORE_ELEMENTS.items():
        for element in page.css(selector):
            element.insert_before(text)
    for element in page.css(_LINES):
        element.insert_after("\n")
    page.strip_tags(["script", "style", "del", "s", "strike", "svg", "math"])
    return "\n".join(filter(None, map(str.strip, page.text().splitlines())))
