"""The words that an answer may hold. Each catalogue lists its own, and all are always read."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from numdeck_service import messages

LETTER = r"[^\W\d¼-¾⅐-⅞]"
_WORD_END = rf"(?!{LETTER})"
# A word may have a colon after it, but `dann :4` divides.
_COLON = r"(?: : | [ \t]++ : (?! [\d(] | [ \t]++ \d++ [ \t]*+ (?: [=;,\r\n] | \Z ) ) )"


@cache
def meanings() -> dict[str, str]:
    """The symbol that each word or phrase stands for."""
    listed = {
        "+": messages.spellings("words.plus"),
        "-": messages.spellings("words.minus"),
        "*": messages.spellings("words.times"),
        "/": messages.spellings("words.divided_by"),
        "=": messages.spellings("words.equals"),
        ";": messages.spellings("words.then"),
        "→": messages.spellings("words.so"),
        "&": messages.spellings("words.and"),
    }
    return {word: symbol for symbol, words in listed.items() for word in words}


def meaning(spelling: str) -> str:
    """The symbol for a spelling that `keyword_pattern` has matched."""
    return meanings()[" ".join(spelling.casefold().removesuffix(":").split())]


def keyword_pattern() -> str:
    """Any word with a meaning."""
    no_sign = _any_of(word for word, symbol in meanings().items() if symbol not in "+-*/")
    return rf"{no_sign} {_COLON} | {_any_of(meanings())}"


def plain_word_pattern() -> str:
    """Any other word that cannot be an operation. One that touches a digit may be a typing slip."""
    operation = _any_of(messages.spellings("words.operations"))
    word = r"[^\W\d_¹²³¼-¾⁰-㏿]++"  # the ranges hold numerals that count as letters
    return rf"(?<!\d) (?! {operation} ) {word} (?: - {word} )*+ (?! \w ) {_COLON}?"


def phrase_pattern() -> str:
    """A phrase that counts as one plain word, such as "1 away". A stated result is in none."""
    phrases = messages.spellings("words.remarks")
    after_a_number = _any_of(each[2:] for each in phrases if each.startswith("# "))
    others = _any_of(each for each in phrases if not each.startswith("# "))
    return rf"(?: (?<!=) (?<!=[ ]) \d++ [ \t]++ {after_a_number} | (?!\d) {others} )"


def label_pattern() -> str:
    """The label of the answer, such as "Answer:" or "respuesta es"."""
    label = _any_of(messages.spellings("words.answer"), end="")
    equals = _any_of(messages.spellings("words.equals"))
    ending = rf"""
          [ \t]*+ (?: [:=] | {equals} (?: [ \t]*+ : )? | → | ->| -[ ] (?= \d++ \W*+ \Z ) )
        | (?<= \w\w\w ) (?: \.(?!\d) | (?= \s++ [\d(] ) )
    """
    return rf"{label} (?: {ending} )"


def step_pattern() -> str:
    """What starts a step: a heading such as "Step 1:", or a calculator's Ans before a sign."""
    step = _any_of(messages.spellings("words.step"))
    count = r"\d\d?+ (?: [ \t]*+ (?: \.- | [:.)=] | -[ ] ) | (?= \s++ [\w(] ) (?! \s++ x ) )"
    last_result = r"(?<![\d)]) (?<![\d)][ ]) ans (?= [ \t]*+ [-+*/x] )"
    return rf"{step} [ \t]*+ (?: {count} | : )? | {last_result}"


def folded(text: str) -> str:
    """The text in lower case and without accents, with each character still in its place."""
    return text.lower() if text.isascii() else "".join(map(_folded_letter, text))


@lru_cache(maxsize=1024)
def _folded_letter(character: str) -> str:
    plain = messages.fold(character) if character.isalpha() else ""
    return plain if len(plain) == 1 else character


def _any_of(words: Iterable[str], end: str = _WORD_END) -> str:
    """The longest comes first, so that "dividido por" is not read as far as "dividido"."""
    patterns = map(re.escape, sorted(words, key=lambda word: (-len(word), word)))
    either = "|".join(patterns).replace(r"\ ", r"[ \t]++").replace("ss", "(?:ss|ß)")
    either = either.replace(r"\#", r"\d++").replace(r"\*", f"{LETTER}*+")
    return f"(?:{either}){end}"
