"""What maths editors emit, as plain arithmetic: the subset of LaTeX, and AsciiMath's fractions.

A command that is not known stays as it is, and is reported as stray text.
"""

import re

from numdeck_service.numbers_game.answers.edited import Edited, Edits, Span

_COMMANDS_FOR = {
    "*": "times cdot ast bullet *",
    "/": "div colon slash",
    "+": "+",
    "-": "-",
    "=": "=",
    ".": ".",
    "%": "%",
    "√": "sqrt",
    "→": "to rightarrow longrightarrow Rightarrow Longrightarrow implies therefore",
    "\n": "\\ newline",
    "{": "{ lbrace",
    "}": "} rbrace",
    "(": "lparen",
    ")": "rparen",
    "[": "lbrack",
    "]": "rbrack",
    " ": ", ; : ! quad qquad space enspace thinspace displaystyle textstyle checkmark",
    "": "left right mleft mright big bigl bigr Big Bigl Bigr bigg biggl biggr Bigg Biggl Biggr",
}
_PLAIN = {
    **{rf"\{name}": plain for plain, names in _COMMANDS_FOR.items() for name in names.split()},
    "{,}": ",",
    "{.}": ".",
    "(:": "(",
    ":)": ")",
}
# AsciiMath writes a fraction without the backslash, and may use round brackets.
_MARKUP = re.compile(
    r"""
      (?P<fraction> \\[cdt]?frac | (?<![a-z]) frac ) \s*
    | (?P<style> \\ (?: boxed | fbox | mbox | underline | displaylines | operatorname
                      | text(?:rm|bf|it)? | math(?:rm|bf|it) ) \s* ) (?=\{)
    | (?P<maths> \\[(\[] | \$\$? | `+ )
    | (?P<space> \\begin\{array\}\{\w*\} | \\(?:begin|end)\{\w+\*?\} | \\[ ] | \\(?:left|right)\. )
    | (?P<alignment> [&~] )
    | \\ (?: [a-zA-Z]+ | . ) | \{[,.]\} | \(: | :\)
    """,
    re.VERBOSE,
)
_MAY_HAVE_MARKUP = re.compile(r"[\\$`]|frac|\{[,.]|\(:")
_MATHS_ENDS = {r"\(": r"\)", r"\[": r"\]"}
_BRACKET = re.compile(r"[({})]")
_ARGUMENT = re.compile(r"\s*([({\d])")
_WHOLE_NUMBER = re.compile(r"[({]?\s*(-?\d+)\s*[)}]?")
_MINUS_OF_A_NUMBER = re.compile(r"[=(]\s*(-)\s*\Z")
_CALCULATION = re.compile(r"\d\D+\d")
_MORE_THAN_A_CALCULATION = re.compile(r"[=;\r\n]|\\\\|\\text|arrow|\\to|\\implies")


def without_markup(source: Edited) -> Edited:
    """The text with plain signs and brackets for its commands."""
    if not _MAY_HAVE_MARKUP.search(source.text):
        return source
    return source.replace(_Markup(source.text).edits())


class _Markup:
    """Finds the edits for one text, from left to right. A command also edits its own brackets."""

    def __init__(self, text: str) -> None:
        self.text = text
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
            elif kind == "style" and (closing := self.partners.get(end)):
                self.group((start, end + 1), (closing, closing + 1))
            elif kind == "maths":
                ending = _MATHS_ENDS.get(match[0], match[0])
                if (closing := self.text.find(ending, end)) >= 0:
                    self.group((start, end), (closing, closing + len(ending)))
            elif kind == "space" or (kind == "alignment" and "\\" in self.text):
                self.edit({(start, end): " "})
            elif match[0] in _PLAIN:
                self.edit({(start, end): _PLAIN[match[0]]})
        return self.found

    def edit(self, edits: Edits) -> None:
        """Make all of these edits, unless one meets an earlier edit."""
        places = {place for span in edits for place in range(*span)}
        if self.edited.isdisjoint(places):
            self.edited |= places
            self.found.update(edits)

    def group(self, opening: Span, closing: Span) -> None:
        """Around one calculation, as in \\boxed{75+4}*6, a group is a pair of brackets."""
        inside = self.text[opening[1] : closing[0]]
        is_one = _CALCULATION.search(inside) and not _MORE_THAN_A_CALCULATION.search(inside)
        is_alone = not self.text[: opening[0]].strip() and not self.text[closing[1] :].strip()
        left, right = "()" if is_one and not is_alone else "  "
        self.edit({opening: left, closing: right})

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
