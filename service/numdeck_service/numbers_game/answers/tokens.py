"""The tokenizer for answers. docs/answers.md lists the tokens that the grammar uses."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias, cast

from numdeck_service.numbers_game.answers import numerals, words
from numdeck_service.numbers_game.answers.numerals import Numerals
from numdeck_service.numbers_game.answers.problems import MAX_DIGITS, MAX_WRITTEN_NUMBERS

Kind: TypeAlias = Literal[
    "NUMBER", "NUMERAL", "SIGN", "OPENING", "CLOSING", "EQUALS", "LABEL", "LINE_END", "END",
    # What these mean depends on their neighbours, and `joins` gives each another kind.
    "ARROW", "AND", "FULL_STOP",
    # A word, smiley or quotation mark that is no operation. It is a problem unless in a remark.
    "WORD",
    # The grammar has no place for these, so each is a problem.
    "BAD_NUMBER", "DOT", "POWER", "FACTORIAL", "PERCENT", "DOUBLE_SLASH", "ROOT", "TEXT",
    "TOO_MANY_NUMBERS", "TOO_MANY_DIGITS",
]  # fmt: skip
Kinds: TypeAlias = frozenset[Kind]


@dataclass(slots=True)
class Token:
    """A piece of an answer, and its place. A sign's text is its ASCII sign, however it is spelt."""

    kind: Kind
    text: str
    start: int
    end: int


BRACKETS = {"(": ")", "[": "]", "{": "}"}
NUMBERS: Kinds = frozenset({"NUMBER", "NUMERAL", "BAD_NUMBER"})
BEFORE_A_RESULT: Kinds = frozenset({"EQUALS", "LABEL"})

_SIGN_SPELLINGS = {
    "*": ["x", "х", "χ", "xx", "cdot"],  # Latin, Cyrillic and Greek, then AsciiMath
    "/": [":", "-:", "div"],
}
_OTHER_SPELLINGS: dict[Kind, list[str]] = {
    "SIGN": [*"+-*/"],
    "OPENING": [*BRACKETS],
    "CLOSING": [*BRACKETS.values()],
    "EQUALS": ["="],
    "LINE_END": [*"\r\n\v\f;,、"],
    "ARROW": ["→", "rarr"],
    "AND": ["&"],
    "END": [""],
}

# The kind and text of each token that has a fixed spelling in every language.
_FIXED: dict[str, tuple[Kind, str]] = {
    **{each: ("SIGN", sign) for sign, spellings in _SIGN_SPELLINGS.items() for each in spellings},
    **{each: (kind, each) for kind, spellings in _OTHER_SPELLINGS.items() for each in spellings},
}
_SYMBOLS = re.escape("".join(each for each in _FIXED if len(each) == 1 and not each.isalpha()))
_SMILEY = r"""(?: [:;=] -? \) | [:;] -? [dp] (?! \w ) | : -? [(/]++ (?= [ \t]*+ (?: [\r\n] | \Z ) )
    | <3 (?! \d ) | \^ _? \^ )"""
_EMOJI = "\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\U000e0020-\U000e007f"
_QUOTATION_MARKS = "\"'“”„‘‚«»‹›"

# The tokens that are neither numbers nor words, and have no fixed spelling.
_PATTERNS = {
    "LINE_END": r"\.++ (?= [ \t]*+ (?: [\r\n;、] | \Z ) )",
    "FULL_STOP": r"(?<![ ]) \.++",
    "DOT": r"\.+",
    "ARROW": r"[-=]{1,4} >",
    "POWER": r"""(?: \^ | \*\*+ ) (?: [ \t]*+ (?: -?\d+ | \{\d+\} ) )? | [⁰¹²³⁴-⁹⁻]+
        | squared | cubed""",
    "FACTORIAL": r"!+",
    "PERCENT": r"%",
    "DOUBLE_SLASH": r"//+",
    "ROOT": r"[√∛∜] | sqrt",
}


@cache
def _compiled(taken: Numerals) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A pattern that splits a text, and one that names a token of no fixed spelling.

    Splitting first and naming only the rare tokens is much faster than doing both at once.
    """
    phrase = words.phrase_pattern()
    digits_go_on = rf"(?: \.\d | [ \t]*+ [,、]\d | [ \t]*+ (?= \d ) (?! {phrase} ) \d )"
    numeral = rf"(?: {numerals.pattern(taken)} ) (?! {digits_go_on} )"
    patterns = {  # the first that fits wins
        "NUMERAL": numeral,
        "REMARK": rf"{phrase} | {_SMILEY} | [{_EMOJI}{_QUOTATION_MARKS}?¿]+",
        "BAD_NUMBER": rf"\.?\d+ (?: {digits_go_on} \d* )* | {numerals.VULGAR_FRACTION}",
        **_PATTERNS,
        "STEP": words.step_pattern(),
        "LABEL": words.label_pattern(),
        "KEYWORD": words.keyword_pattern(),
        "WORD": words.plain_word_pattern(),
        "TEXT": rf"-: | {words.LETTER}+ | [^\w\s{_SYMBOLS}.^!%]+ | .",
    }
    split = rf"""
        ( [ \t]*+ )
        ( {numeral}
        | (?= \d ) (?! {phrase} ) \d++ (?! {digits_go_on} )
        | (?! \*\* | // | -: | [-=]{{1,4}}> | {_SMILEY} ) [{_SYMBOLS}]
        | \Z
        | {"|".join(patterns.values())}
        )
    """
    named = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items())
    return re.compile(split, re.VERBOSE), re.compile(named, re.VERBOSE)


def tokenize(text: str, taken: Numerals = Numerals.NONE) -> list[Token]:
    """The tokens of a plain text, up to `END` or to the first number that passes a limit.

    A numeral that is not taken is a `BAD_NUMBER`.
    """
    split, named = _compiled(taken)
    text = words.folded(text)
    tokens: list[Token] = []
    numbers = end = 0
    kind: Kind
    for spaces, spelling in split.findall(text):
        start = end + len(spaces)
        end = start + len(spelling)
        if spelling.isdecimal():
            kind = "NUMBER"
        elif fixed := _FIXED.get(spelling):
            kind, spelling = fixed
        else:
            match = named.match(text, start)
            kind, spelling = _named(str(match and match.lastgroup), spelling)
        if kind in NUMBERS:
            numbers += 1
            if numbers > MAX_WRITTEN_NUMBERS:
                return [*tokens, Token("TOO_MANY_NUMBERS", text[start:], start, len(text))]
            if end - start > MAX_DIGITS and kind != "BAD_NUMBER":
                return [*tokens, Token("TOO_MANY_DIGITS", spelling, start, end)]
        tokens.append(Token(kind, spelling, start, end))
    return tokens


def _named(group: str, spelling: str) -> tuple[Kind, str]:
    """The kind and text of a token, from the name of its pattern."""
    if group == "KEYWORD":
        kind, symbol = _FIXED[words.meaning(spelling)]
        return kind, symbol if kind == "SIGN" else spelling
    return cast(Kind, {"STEP": "LINE_END", "REMARK": "WORD"}.get(group, group)), spelling
