"""The contract's names, as a class would say them."""

from collections.abc import Sequence

from numdeck import v1

_SCHOOL_SIGNS = str.maketrans("*/-", "×÷−")


def title(variant: str) -> str:
    """A variant's name as a heading: "poker-decimals" is "Poker decimals"."""
    words = variant.replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


def combination(value: "v1.Combination.ValueType") -> str:
    if value == v1.Combination.COMBINATION_NONE:
        return "Nothing"
    words = v1.Combination.Name(value).removeprefix("COMBINATION_").replace("_", " ").capitalize()
    return {"Run": "Run of five"}.get(words, words.replace("different", "different digits"))


def levels(variant: v1.Variant) -> list[str]:
    """The difficulties that a variant has: some of "easy", "medium" and "hard"."""
    named = variant.config.numbers.difficulties
    return [v1.Level.Name(each.level).removeprefix("LEVEL_").lower() for each in named]


def values(cards: Sequence[int]) -> str:
    """A pile's different cards, in order: "6 to 10", "25, 50, 75, 100"."""
    if len(cards) > 4:
        return f"{cards[0]} to {cards[-1]}"
    return ", ".join(map(str, cards))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def duration(seconds: int) -> str:
    return count(seconds, "second") if seconds % 60 else count(seconds // 60, "minute")


def school_signs(expression: str) -> str:
    return expression.translate(_SCHOOL_SIGNS)
