"""The parser, held to the grammar and the recovery rules that docs/answers.md gives."""

import itertools
import random
import re
from pathlib import Path

import pytest

from numdeck_service.numbers_game.answers import reading
from numdeck_service.numbers_game.answers.tokens import BRACKETS

PAGE = (Path(__file__).parents[3] / "docs" / "answers.md").read_text(encoding="utf-8")
RULES = dict(re.findall(r"^(\w+) += (.*) ;$", PAGE, re.MULTILINE))
RECOVERIES = re.findall(r"^\| `([a-z_]+)` \| (`.*`) \|", PAGE, re.MULTILINE)

SPELLINGS = {
    "NUMBER": ["1", "75", "04", "٧"],
    "SIGN": ["+", "-", "*", "x", "Plus", "take away", "/", ":", "divided by"],
    "OPENING": [*BRACKETS],
    "EQUALS": ["=", "is", "MAKES"],
    "LABEL": ["Answer:", "ans =", "the answer is"],
    "LINE_END": ["\n", "\r\n", ";", ", ", "then", ".\n"],
    "FULL_STOP": [".", "..."],
    '"-"': ["-", "minus"],
}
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
            yield from derive(rng, GRAMMAR[item])
        else:
            yield item


def spell(rng, tokens):
    """A text for these tokens, or None if they break a condition of the page."""
    pairs = set(itertools.pairwise(tokens))
    if ("NUMBER", "NUMBER") in pairs:
        return None
    has_product = pairs & set(itertools.product(["NUMBER", "CLOSING"], ["NUMBER", "OPENING"]))
    text, closings = "", []
    for index, token in enumerate(tokens):
        if token == "CLOSING":
            spelling = closings.pop()
        else:
            choices = SPELLINGS[token]
            spelling = rng.choice([c for c in choices if not (has_product and c in DIVISIONS)])
        if token == "OPENING":
            closings.append(BRACKETS[spelling])
        elif token == '"-"' and "LABEL" in tokens[index + 1 : index + 2]:
            if tokens[index - 1 : index] == ["SIGN"]:
                return None
        elif token == "FULL_STOP":
            line = re.split("LINE_END|FULL_STOP", " ".join(tokens[:index]))[-1]
            if not re.search("NUMBER.*EQUALS", line):
                return None
            text = text.rstrip(" ")
        text += spelling + " "
    return None if re.search(r"\. [^=\n]*$", text, re.MULTILINE) else text


def count_numbers(terms):
    return sum(count_numbers(t.operand) if isinstance(t.operand, list) else 1 for t in terms)


def test_sentences_of_the_grammar_are_read_whole_and_without_a_problem():
    rng = random.Random(5)
    texts, seen = set(), set()
    for _ in range(10_000):
        tokens = list(itertools.islice(derive(rng, GRAMMAR["answer"]), 41))
        if len(tokens) <= 40 and (text := spell(rng, tokens)):
            lines, problems = reading.read(text)
            assert not problems, text
            read = sum(count_numbers(side) for line in lines for side in line.sides)
            assert read == tokens.count("NUMBER"), text
            texts.add(text)
            seen.update(tokens)
    assert len(texts) > 500
    assert seen == {*SPELLINGS, "CLOSING"}


def test_each_rule_of_the_grammar_is_a_method_that_quotes_it():
    docstrings = [str(method.__doc__) for method in vars(reading._Parser).values()]
    quoted = re.findall(r"^(\w+) = (.*)$", "\n".join(docstrings), re.MULTILINE)
    assert dict(quoted) == RULES
    assert all(getattr(reading._Parser, name).__doc__.startswith(name) for name in RULES)


@pytest.mark.parametrize(("rule", "examples"), RECOVERIES)
def test_the_examples_of_a_recovery_rule_have_one_problem_each(rule, examples):
    assert hasattr(reading._Parser, rule)
    for text in re.findall("`(.*?)`", examples):
        assert len(reading.read(text)[1]) == 1, text
