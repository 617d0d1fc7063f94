"""The marker, held to the examples, the grammar and the recovery rules of docs/answers.md."""

import itertools
import random
import re
from pathlib import Path

import pytest

from numdeck_service.numbers_game.answers import mark, reading
from numdeck_service.numbers_game.answers.numerals import Numerals
from numdeck_service.numbers_game.answers.terms import Unwritten, numbers_in
from numdeck_service.numbers_game.answers.tokens import BRACKETS
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.answers.test_forms import HAND, TWENTY_FOUR

PAGE = (Path(__file__).parents[3] / "docs" / "answers.md").read_text(encoding="utf-8")
RULES = dict(re.findall(r"^(\w+) += (.*) ;$", PAGE, re.MULTILINE))
RECOVERIES = re.findall(r"^\| `([a-z_]+)` \| (`.*`) \|", PAGE, re.MULTILINE)

SPELLINGS = {
    "NUMBER": ["1", "75", "04", "٧"],
    "NUMERAL": ["0.2", "4,8", "3 3/7", "1½"],
    "SIGN": ["+", "-", "*", "x", "Plus", "take away", "/", ":", "divided by"],
    "OPENING": [*BRACKETS],
    "EQUALS": ["=", "is", "MAKES"],
    "LABEL": ["Answer:", "ans =", "answer is"],
    "LINE_END": ["\n", "\r\n", ";", ", ", "then", ".\n"],
    '"-"': ["-", "minus"],
}
NUMBERS = ["NUMBER", "NUMERAL"]
DIVISIONS = {"/", ":", "divided by"}


def parse_ebnf(symbols):
    """A list of alternatives, each a list of names and of (opening bracket, alternatives)."""
    alternatives = [[]]
    for symbol in symbols:
        if symbol in BRACKETS.values():
            break
        if symbol == "|":
            alternatives.append([])
        else:
            alternatives[-1].append((symbol, parse_ebnf(symbols)) if symbol in BRACKETS else symbol)
    return alternatives


GRAMMAR = {name: parse_ebnf(iter(body.split())) for name, body in RULES.items()}


def derive(rng, alternatives):
    """The tokens of a random sentence."""
    for item in rng.choice(alternatives):
        if isinstance(item, tuple):
            bracket, inner = item
            for _ in range(rng.choice({"(": [1], "[": [0, 1], "{": [0, 0, 0, 1, 2]}[bracket])):
                yield from derive(rng, inner)
        elif item in GRAMMAR:
            yield from [item] * (item in ("going_on", "continuation"))
            yield from derive(rng, GRAMMAR[item])
        else:
            yield item


def spell(rng, tokens):
    """A text for these tokens, or None if they break a condition of the page."""
    outline = " ".join(tokens)
    if re.search(r"(^|continuation )((continuation|EQUALS|LINE_END) )*going_on", outline):
        return None
    tokens = [token for token in tokens if token not in GRAMMAR]
    pairs = set(itertools.pairwise(tokens))
    if pairs & set(itertools.product(NUMBERS, NUMBERS)):
        return None
    has_product = pairs & set(itertools.product([*NUMBERS, "CLOSING"], [*NUMBERS, "OPENING"]))
    text, closings = "", []
    for index, token in enumerate(tokens):
        if token == "CLOSING":
            spelling = closings.pop()
        else:
            choices = SPELLINGS[token]
            spelling = rng.choice([c for c in choices if not (has_product and c in DIVISIONS)])
        if token == "OPENING":
            closings.append(BRACKETS[spelling])
        elif tokens[max(index - 1, 0) : index + 2] == ["SIGN", '"-"', "LABEL"]:
            return None
        text += spelling + " "
    return text


def count_numbers(terms):
    return sum(term.operand is not Unwritten.LAST_RESULT for term in numbers_in(terms))


def test_sentences_of_the_grammar_are_read_whole_and_without_a_problem():
    rng = random.Random(5)
    texts, seen = set(), set()
    for _ in range(10_000):
        tokens = list(itertools.islice(derive(rng, GRAMMAR["answer"]), 41))
        if len(tokens) <= 40 and (text := spell(rng, tokens)):
            lines, problems = reading.read(text, Numerals.FRACTIONS)
            assert not problems, text
            read = sum(count_numbers(side) for line in lines for side in line.sides)
            assert read == sum(map(tokens.count, NUMBERS)), text
            texts.add(text)
            seen.update(tokens)
    assert len(texts) > 500
    assert seen == {*SPELLINGS, "CLOSING", "going_on", "continuation"}


def test_each_rule_of_the_grammar_is_a_method_that_quotes_it():
    docstrings = [str(method.__doc__) for method in vars(reading._Parser).values()]
    quoted = re.findall(r"^(\w+) = (.*)$", "\n".join(docstrings), re.MULTILINE)
    assert dict(quoted) == RULES
    assert all(getattr(reading._Parser, name).__doc__.startswith(name) for name in RULES)


def examples_under(heading):
    """The first cell and the examples of each row of the first table under a heading."""
    table = re.search(rf"# {heading}\n.*?\|---\|\n(.*?)\n\n", PAGE, re.DOTALL)[1]
    rows = [row.split(" | ") for row in table.splitlines()]
    cells = [(row[0].strip("|` "), re.split(r"; also|, unless", row[1])[0]) for row in rows]
    return [(name, text) for name, cell in cells for text in re.findall("`(.*?)`", cell)]


@pytest.mark.parametrize(
    ("form", "text"),
    [*examples_under("One calculation"), *examples_under("Working"), *examples_under("Remarks")],
)
def test_the_examples_of_a_form_are_legal(form, text):
    assert mark(text, HAND, StepRules()).problems == ()


@pytest.mark.parametrize(("form", "text"), examples_under("Results that are negative or not whole"))
def test_the_examples_of_fractions_make_24(form, text):
    assert mark(text, [1, 5, 5, 5], TWENTY_FOUR).result == 24


def test_the_examples_of_a_problem_have_just_that_problem():
    examples = [(code, text) for code, text in examples_under("Problems") if text[0] not in "aup"]
    assert len(examples) > 25
    for code, text in examples:
        assert [each.code.name for each in mark(text, HAND, StepRules()).problems] == [code], text


@pytest.mark.parametrize(("rule", "examples"), RECOVERIES)
def test_the_examples_of_a_recovery_rule_have_one_problem_each(rule, examples):
    assert hasattr(reading._Parser, rule)
    for text in re.findall("`(.*?)`", examples):
        assert len(reading.read(text)[1]) == 1, text
