"""The tokenizer for answers. docs/answers.md lists the tokens that the grammar uses."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from numdeck_service.numbers_game.answers.problems import MAX_DIGITS, MAX_WRITTEN_NUMBERS
from numdeck_service.numbers_game.operations import ADD, DIVIDE, MULTIPLY, SUBTRACT

Kind: TypeAlias = Literal[
    "NUMBER", "SIGN", "OPENING", "CLOSING", "EQUALS", "LABEL", "LINE_END", "FULL_STOP", "END",
    # The grammar has no place for these, so each is a problem.
    "BAD_NUMBER", "DOT", "POWER", "FACTORIAL", "PERCENT", "DOUBLE_SLASH", "ROOT", "TEXT",
    "TOO_MANY_NUMBERS", "TOO_MANY_DIGITS",
]  # fmt: skip


@dataclass(slots=True)
class Token:
    """A piece of an answer, and its place. A sign's text is its ASCII sign, however it is spelt."""

    kind: Kind
    text: str
    start: int
    end: int


BRACKETS = {"(": ")", "[": "]", "{": "}"}

# Only words with one meaning: "over", "and" and "of" do not say how far they reach or what they do.
_SIGN_SPELLINGS = {
    ADD: ["plus", "add"],
    SUBTRACT: ["minus", "subtract", "take away"],
    MULTIPLY: ["times", "multiply by", "multiplied by", "x", "х", "χ"],  # Latin, Cyrillic, Greek
    DIVIDE: ["divide by", "divided by", ":"],
}
_OTHER_SPELLINGS: dict[Kind, list[str]] = {
    "OPENING": [*BRACKETS],
    "CLOSING": [*BRACKETS.values()],
    "EQUALS": ["=", "equals", "is", "makes"],
    "LINE_END": [*"\r\n\v\f;,", "then"],
    "END": [""],
}

# The kind and text of each token that has a fixed spelling, by that spelling in lower case.
_FIXED: dict[str, tuple[Kind, str]] = {
    **{
        spelling: ("SIGN", operation.sign)
        for operation, spellings in _SIGN_SPELLINGS.items()
        for spelling in [operation.sign, *spellings]
    },
    **{each: (kind, each) for kind, spellings in _OTHER_SPELLINGS.items() for each in spellings},
}
_SYMBOLS = re.escape("".join(each for each in _FIXED if len(each) == 1 and not each.isalpha()))
_PHRASES = "|".join(re.escape(each) for each in _FIXED if " " in each)

# The tokens that have no fixed spelling. The first pattern that fits wins.
_PATTERNS: dict[Kind, str] = {
    "BAD_NUMBER": r"\.?\d+ (?: \.\d+ | [ \t]*+ ,?\d+ )* | [¼-¾⅐-⅞]",
    "LINE_END": r"\.++ (?= [ \t]*+ (?: [\r\n;] | \Z ) )",
    "FULL_STOP": r"(?<![ ]) \.++ (?= [^\n=]*+ = )",
    "DOT": r"\.+",
    "POWER": r"(?: \^ | \*\*+ ) (?: [ \t]*+ -?\d+ )? | [⁰¹²³⁴-⁹⁻]+ | (?i: squared | cubed )",
    "FACTORIAL": r"!+",
    "PERCENT": r"%",
    "DOUBLE_SLASH": r"//+",
    "ROOT": r"[√∛∜] | (?i: sqrt )",
    "LABEL": r"(?i: (?: (?: the | my ) [ ] )? (?: answer | ans ) [ \t]*+ (?: [:=] | is ) )",
    "TEXT": rf"(?i: {_PHRASES} ) | [^\W\d]+ | [^\w\s{_SYMBOLS}.^!%]+ | .",
}

# Splitting first and naming only the rare tokens by pattern is much faster than doing both at once.
_SPLIT = re.compile(
    rf"""
    ( [ \t]*+ )
    ( \d++ (?! \.\d | [ \t]*+ ,?\d )
    | (?! \*\* | // ) [{_SYMBOLS}]
    | \Z
    | {"|".join(_PATTERNS.values())}
    )
    """,
    re.VERBOSE,
)
_NAMED = re.compile("|".join(f"(?P<{kind}>{each})" for kind, each in _PATTERNS.items()), re.VERBOSE)


def tokenize(text: str) -> list[Token]:
    """The tokens of a plain text, up to `END` or to the first number that passes a limit."""
    tokens: list[Token] = []
    numbers = end = 0
    kind: Kind
    for spaces, spelling in _SPLIT.findall(text):
        start = end + len(spaces)
        end = start + len(spelling)
        if spelling.isdecimal():
            kind = "NUMBER"
        elif fixed := _FIXED.get(spelling) or _FIXED.get(spelling.lower()):
            kind, spelling = fixed
        else:
            match = _NAMED.match(text, start)
            kind = cast(Kind, match and match.lastgroup)
        if kind == "NUMBER" or kind == "BAD_NUMBER":
            numbers += 1
            if numbers > MAX_WRITTEN_NUMBERS:
                return [*tokens, Token("TOO_MANY_NUMBERS", text[start:], start, len(text))]
            if end - start > MAX_DIGITS and kind == "NUMBER":
                return [*tokens, Token("TOO_MANY_DIGITS", spelling, start, end)]
        tokens.append(Token(kind, spelling, start, end))
    return tokens
