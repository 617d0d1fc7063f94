"""Seeded random answers, held against an evaluator that shares no code with the marker."""

import itertools
import operator
import random
from collections import Counter
from fractions import Fraction

import pytest

from numdeck_service.numbers_game.answers import mark
from numdeck_service.numbers_game.steps import Step, StepRules

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}
every_rule_mix = pytest.mark.parametrize(
    "rules", [StepRules(*mix) for mix in itertools.product([False, True], repeat=3)], ids=str
)


def random_hand(rng):
    """Few values, so that results often equal cards and each other."""
    return rng.choices(rng.choice([[1, 2, 3], [3, 8], [1, 2, 3, 4, 6, 12]]), k=rng.randint(1, 8))


def random_working(rng, cards, rules):
    """An expression of these cards, its value and its steps; or None if a step is illegal."""
    pool = [(str(card), 3, Fraction(card)) for card in cards]
    steps, legal = [], True
    while len(pool) > 1:
        rng.shuffle(pool)
        (left, left_binds, a), (right, right_binds, b) = pool.pop(), pool.pop()
        sign = rng.choice("+-*/")
        legal &= (sign, b) != ("/", 0)
        value = OPERATIONS[sign](a, b) if legal else a
        legal &= rules.allow_fractions or value.denominator == 1
        legal &= value > 0 or not rules.positive_steps
        left = left if left_binds >= BINDING[sign] else f"({left})"
        right = right if right_binds > BINDING[sign] else f"({right})"
        pool.append((f"{left}{sign}{right}", BINDING[sign], value))
        steps.append(Step(str(a), sign, str(b), str(value)))
    expression, _, value = pool[0]
    return expression, value if legal else None, steps


@every_rule_mix
def test_an_expression_is_marked_as_an_independent_evaluator_marks_it(rules):
    rng = random.Random(1)
    verdicts = Counter()
    for _ in range(1500):
        cards = random_hand(rng)
        hand = rng.choice([cards, cards, cards[1:] or [5], [*cards[:7], 5]])
        expression, value, steps = random_working(rng, cards, rules)
        spare = Counter(hand) - Counter(cards)
        if Counter(cards) - Counter(hand) or (rules.use_all and spare):
            value = None
        marking = mark(expression, hand, rules, strict=rng.random() < 0.5)
        assert marking.result == value, (expression, hand)
        assert bool(marking.problems) == (value is None)
        if value is not None:
            assert (marking.numbers_used, sorted(marking.steps)) == (len(cards), sorted(steps))
        verdicts[value is None] += 1
    assert min(verdicts[True], verdicts[False]) > 100


@every_rule_mix
@pytest.mark.parametrize("write", [str, lambda step: "{} {} {} = {}".format(*step)])
def test_legal_steps_written_as_lines_are_a_legal_answer(rules, write):
    rng = random.Random(2)
    for _ in range(2000):
        cards = random_hand(rng)
        _, value, steps = random_working(rng, cards, rules)
        if value is not None and steps:
            hand = cards if rules.use_all else cards + random_hand(rng)[len(cards) :]
            text = "\n".join(map(write, steps))
            assert mark(text, hand, rules) == (value, len(cards), tuple(steps), ()), (text, hand)


def replay(steps, hand):
    """Carry out steps on a table of cards. Fails if one takes what is not there."""
    table = [Fraction(card) for card in hand]
    for left, sign, right, result in steps:
        table.remove(Fraction(left))
        table.remove(Fraction(right))
        assert OPERATIONS[sign](Fraction(left), Fraction(right)) == Fraction(result)
        table.append(Fraction(result))
    return table


@every_rule_mix
def test_no_mix_of_lines_and_chains_gets_a_number_for_nothing(rules):
    rng = random.Random(3)
    numbers = ["1", "2", "2", "1", "3", "4", "-1", "0", "1/2", "(1/2)", "(1+2)", "3/2"]
    joints = [*"+-*/==;", " / ", "=\n"]
    accepted = 0
    for _ in range(6000):
        hand = rng.choice([[1, 2], [1, 2, 2], [1, 1, 2, 3]])
        pairs = (rng.choice(joints) + rng.choice(numbers) for _ in range(rng.randint(1, 5)))
        text = rng.choice(numbers) + "".join(pairs)
        marking = mark(text, hand, rules)
        if not marking.problems:
            accepted += 1
            assert marking.result in replay(marking.steps, hand), (text, hand)
            assert marking.numbers_used == len(marking.steps) + 1
            assert marking.numbers_used == len(hand) or not rules.use_all
    assert accepted > 20


@every_rule_mix
def test_any_text_gets_a_well_formed_marking(rules):
    rng = random.Random(4)
    pieces = [
        *"0123478+-*/()[]==;,. \n\r\t\x00\x1b\u200b\u202e\ud800×÷²½√!^%x😀{}",
        *["75", "8/3", "9" * 40, "times", "is", "then", "Answer:", "oops"],
    ]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.choice([1, 2, 3, 4, 6, 9, 20])))
        result, used, steps, problems = mark(text, [75, 8, 3, 2, 1], rules, rng.random() < 0.2)
        assert (result is None) == bool(problems), text
        assert not problems or (used, steps) == (0, ())
        assert len(problems) <= 10
        assert [p.start for p in problems] == sorted(p.start for p in problems)
        for problem in problems:
            message, start, end = problem.message, problem.start, problem.end
            assert 0 <= start < end <= len(text), text
            assert message.isprintable()
            assert len(message) < 160
