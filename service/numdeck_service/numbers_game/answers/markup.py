"""What maths editors emit, as plain arithmetic: the subset of LaTeX, and AsciiMath's fractions.

A command that is not known stays as it is, and is reported as stray text.
"""

import re

from numdeck_service.numbers_game.answers.edited import Edited, Edits, Span

_COMMANDS_FOR = {
    "*": "times cdot cdotp ast bullet *",
    "/": "div colon slash",
    "+": "+",
    "-": "-",
    "=": "=",
    ".": ".",
    "%": "%",
    "√": "sqrt",
    "→": "to rightarrow longrightarrow Rightarrow Longrightarrow implies therefore"
    " iff Leftrightarrow mapsto rarr rArr",
    "\n": "\\ newline cr",
    "{": "{ lbrace",
    "}": "} rbrace",
    "(": "lparen",
    ")": "rparen",
    "[": "lbrack",
    "]": "rbrack",
    " ": ", ; : ! quad qquad space enspace thinspace displaystyle textstyle checkmark hfill"
    " rm bf it",
    "": "left right mleft mright big bigl bigr Big Bigl Bigr bigg biggl biggr Bigg Biggl Biggr",
}
_PLAIN = {
    **{rf"\{name}": plain for plain, names in _COMMANDS_FOR.items() for name in names.split()},
    **dict(zip(["{,}", "{.}", "(:", ":)"], ",.()", strict=True)),
}
# AsciiMath writes a fraction or a space without the backslash, and may use round brackets.
_MARKUP = re.compile(
    r"""
      (?P<fraction> \\[cdt]?frac | (?<![a-z]) frac ) \s*
    | (?P<box> \\ (?: boxed | fbox | underline ) \s* ) (?=\{)
    | (?P<bold> (?: (?<![\d)]) (?<![\d)][ ]) \*\* | \*\* (?=[^\W\d]) ) (?=[^\s*]) )
    | (?P<group> \\ (?: text(?:rm|bf|it)? | math(?:rm|bf|it) | rm | bf | it | mbox | operatorname
                      | displaylines | eqalign ) \s* (?=\{) | (?= \{ \s* \\[a-zA-Z] ) )
    | (?P<maths> \\[(\[] | \$\$? | `+ )
    | (?P<new_line> \\\\ \[ \d+ [a-z]+ \] )
    | (?P<space> \\begin\{array\}\{\w*\} | \\(?:begin|end)\{\w+\*?\} | \\[ ] | \\(?:left|right)\.
               | (?<![a-z]) q?quad (?![a-z]) )
    | \\ (?: [a-zA-Z]+ | . ) | \{[,.]\} | \(: | :\)
    | (?P<alignment> [&~] )
    """,
    re.VERBOSE,
)
_MAY_HAVE_MARKUP = re.compile(r"[\\$`]|frac|quad|\{[,.]|\(:|\*\*")
_LATEX = re.compile(r"\\[a-zA-Z\\]|\$")
_ESCAPED_SIGN = re.compile(r"\\[-+*=]")
_MATHS_ENDS = {r"\(": r"\)", r"\[": r"\]"}
_BRACKET = re.compile(r"[({})]")
_ARGUMENT = re.compile(r"\s*([({\d])")
_WHOLE_NUMBER = re.compile(r"[({]?\s*(-?\d+)\s*[)}]?")
_MINUS_OF_A_NUMBER = re.compile(r"[=(]\s*(-)\s*\Z")
_ONE_CALCULATION = re.compile(r"(?!.*(?:[=;]|\\\\|\\text|arrow|\\to|\\implies)).*\d\D+\d.*")
_SPACE_BEFORE_A_STOP = re.compile(r"(?<=[\d)]) +(?=[.!])")


def without_markup(source: Edited) -> Edited:
    """The text with plain signs and brackets for its commands."""
    if not (_MAY_HAVE_MARKUP.search(source.text) and (edits := _Markup(source.text).edits())):
        return source
    plain = source.replace(edits)
    return plain.replace({gap.span(): "" for gap in _SPACE_BEFORE_A_STOP.finditer(plain.text)})


class _Markup:
    """Finds the edits for one text, from left to right. A command also edits its own brackets.

    Markup is read as it is displayed: what shows no bracket, such as \\text{}, is a space.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_latex = bool(_LATEX.search(text))
        self.partners = _partners(text)
        self.found: dict[Span, str] = {}
        self.edited: set[int] = set()

    def edits(self) -> Edits:
        for match in _MARKUP.finditer(self.text):
            kind, (start, end) = match.lastgroup, match.span()
            if start in self.edited:
                continue
            if kind == "fraction":
                self.fraction(start, end)
            elif kind in ("box", "group"):
                self.braces(start, end, is_seen=kind == "box")
            elif kind in ("maths", "bold"):
                self.delimited(start, end)
            elif kind == "new_line":
                self.edit({(start, end): "\n"})
            elif kind == "space" or (kind == "alignment" and self.is_latex):
                self.edit({(start, end): " "})
            elif match[0] in _PLAIN and (match[0] != ":)" or "(:" in self.text):  # or a smiley
                self.edit({(start, end): _PLAIN[match[0]]})
        return self.found

    def edit(self, edits: Edits) -> None:
        """Make all of these edits, unless one meets an earlier edit."""
        places = {place for span in edits for place in range(*span)}
        if self.edited.isdisjoint(places):
            self.edited |= places
            self.found.update(edits)

    def braces(self, start: int, end: int, is_seen: bool) -> None:
        """A command and its group. A box holds one calculation together: \\boxed{75+4}*6."""
        if closing := self.partners.get(end):
            holds = is_seen and _ONE_CALCULATION.fullmatch(self.text, end, closing)
            left, right = "()" if holds else "  "
            self.edit({(start, end + 1): left, (closing, closing + 1): right})

    def delimited(self, start: int, end: int) -> None:
        """Maths or bold text. A chat program that escapes signs means \\( as a bracket."""
        opening = self.text[start:end]
        ending = _MATHS_ENDS.get(opening, opening)
        if (closing := self.text.find(ending, end)) < 0:
            return
        left, right = "  "
        if opening != ending and not self.is_latex:
            after = self.text[closing + len(ending) :].lstrip(" ")
            outside = self.text[:start].rstrip(" ")[-1:] + after[:1]
            if _ESCAPED_SIGN.search(self.text):
                left, right = opening[1], ending[1]
            elif not set(outside).isdisjoint("-*/:x"):
                return  # \(75+4\)*6 could be either
        self.edit({(start, end): left, (closing, closing + len(ending)): right})

    def fraction(self, start: int, end: int) -> None:
        """\\frac{a}{b} is ((a)/(b)), since the bar holds its parts together."""
        top = self.argument(end)
        bottom = top and self.argument(top[1])
        if not (top and bottom):
            return
        parts = [_WHOLE_NUMBER.fullmatch(self.text, *span) for span in (top, bottom)]
        if not (parts[0] and parts[1]):
            between = {(top[1], bottom[0]): ""} if top[1] < bottom[0] else {}
            self.edit(
                {(start, end): "(", **self.part(top, "/"), **between, **self.part(bottom, ")")}
            )
            return
        fraction, before = f"{parts[0][1]}/{parts[1][1]}", self.text[:start]
        if before.rstrip(" ")[-1:].isdecimal():  # a mixed number, never a product
            self.edit({(len(before.rstrip(" ")), bottom[1]): f" {fraction}"})
        elif minus := _MINUS_OF_A_NUMBER.search(before):
            self.edit({(minus.start(1), bottom[1]): f"(-{fraction})"})
        else:
            self.edit({(start, bottom[1]): f"({fraction})"})

    def argument(self, start: int) -> Span | None:
        """The next argument of a command: a group, or one digit as in \\frac12."""
        if not (found := _ARGUMENT.match(self.text, start)):
            return None
        last = found.start(1) if found[1].isdecimal() else self.partners.get(found.start(1))
        return None if last is None else (found.start(1), last + 1)

    def part(self, argument: Span, after: str) -> Edits:
        """The edits that put an argument in round brackets, with something after it."""
        start, end = argument
        if end - start == 1:
            return {argument: self.text[start] + after}
        return {(start, start + 1): "(", (end - 1, end): f"){after}"}


def _partners(text: str) -> dict[int, int]:
    """Where each round bracket and brace is closed."""
    partners: dict[int, int] = {}
    unclosed: dict[str, list[int]] = {")": [], "}": []}
    for bracket in _BRACKET.finditer(text):
        if closing := {"(": ")", "{": "}"}.get(bracket[0]):
            unclosed[closing].append(bracket.start())
        elif unclosed[bracket[0]]:
            partners[unclosed[bracket[0]].pop()] = bracket.start()
    return partners
