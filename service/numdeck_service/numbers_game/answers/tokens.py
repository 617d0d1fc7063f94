"""The pieces that a plain text is made of."""

import re

from numdeck_service.numbers_game.answers import problems

# The first alternative that fits wins, and its name says what the reader does with it.
TOKEN = re.compile(
    r"""
    [ \t]*+ (?:
      (?P<number>    \d++ (?! \.\d | [ \t]*+ ,?\d ) )
    | (?P<sign>      [-+:] | \*(?!\*) | /(?!/) )
    | (?P<opening>   [(\[{] )
    | (?P<closing>   [)\]}] )
    | (?P<equals>    = )
    | (?P<muddle>    \.?\d+ (?: \.\d+ | [ \t]*+ ,?\d+ )* | [¼-¾⅐-⅞] )
    | (?P<line_end>  [\r\n\v\f;,] | \.++ (?= [ \t]*+ (?: [\r\n;] | \Z ) ) | \Z )
    | (?P<dot>       \.+ )
    | (?P<suffix>    (?: \^ | \*\*+ ) (?: [ \t]*+ -?\d+ )? | [⁰¹²³⁴-⁹⁻]+ | !+ | %
                   | (?i: squared | cubed ) )
    | (?P<slashes>   //+ )
    | (?P<root>      [√∛∜] | (?i: sqrt ) )
    | (?P<label>     (?i: (?: (?: the | my ) [ ] )? (?: answer | ans ) [ \t]*+ (?: [:=] | is ) ) )
    | (?P<word>      (?i: (?: divided? | multiplied | multiply ) [ ] by | take [ ] away )
                   | [^\W\d]+ | [^\w\s()\[\]{}*/+\-:=;,.^!%]+ | . )
    )
    """,
    re.VERBOSE,
)

# Only words with one meaning: "over", "and" and "of" do not say how far they reach or what they do.
SIGN_WORDS = {
    "plus": "+",
    "add": "+",
    "minus": "-",
    "subtract": "-",
    "take away": "-",
    "x": "*",
    "х": "*",  # Cyrillic
    "χ": "*",  # Greek
    "times": "*",
    "multiply by": "*",
    "multiplied by": "*",
    "divide by": "/",
    "divided by": "/",
}
EQUALS_WORDS = frozenset({"equals", "is", "makes"})
LINE_END_WORDS = frozenset({"then"})

CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
SUFFIX_SLIPS = {"!": problems.FACTORIAL, "%": problems.PERCENT}
