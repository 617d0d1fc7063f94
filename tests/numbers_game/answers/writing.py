"""Random working, and the many ways in which people write it. It shares no code with the marker."""

import operator
from fractions import Fraction
from typing import NamedTuple

from numdeck_service.numbers_game.steps import Step

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}

SIGNS = [
    dict(zip("+-*/=", spellings, strict=True))
    for spellings in [
        "+-*/=",
        [" + ", " − ", " × ", " ÷ ", " = "],
        "+-·:=",
        "＋－×÷＝",
        ["+", "-", r"\times ", r"\div", "="],
        [" + ", " - ", " xx ", " -: ", " = "],
        [" plus ", " take away ", " times ", " divided by ", " makes "],
        [" plus ", " minus ", " mal ", " geteilt durch ", " ist "],
        [" más ", " menos ", " por ", " entre ", " es igual a "],
        [" plus ", " moins ", " fois ", " divise par ", " égale "],
    ]
]
JOINTS = ["\n", "\r\n", "; ", ", ", " ", " → ", " => ", " and ", ", dann ", " y luego ", "、", "。"]
NUMBERINGS = ["", "", "", "{}) ", "{}. ", "({}) ", "Step {}: ", "Étape {} : "]
LABELS = ["", "Answer: ", "So the answer is ", "Lösung: ", "respuesta = ", "Réponse : "]


class Written(NamedTuple):
    """A number in a text, so that a test can put a slip there."""

    text: str
    is_stated: bool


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


def write_up(rng, expression, steps):
    """The pieces of a text that gives these steps, and perhaps a summary, in one random style."""
    signs, joint, numbering = map(rng.choice, (SIGNS, JOINTS, NUMBERINGS))
    has_decimals = rng.random() < 0.5 and joint != " "
    mark = rng.choice(".,")

    def number(text, is_stated=False):
        value = Fraction(text)
        if value.denominator > 1 and has_decimals and 10**4 % value.denominator == 0:
            text = str(float(value)).replace(".", mark)
        elif value.denominator > 1 and has_decimals and value > 1:
            text = f"{value // 1} {value % 1}"
        elif value.denominator > 1 or value < 0:
            text = f"({text})"
        return Written(text, is_stated)

    pieces = []
    for at, (left, sign, right, result) in enumerate(steps):
        pieces += [joint * bool(at), numbering.format(at + 1)]
        goes_on = at and left == steps[at - 1].result and joint != " " and rng.random() < 0.3
        goes_on = goes_on and not (sign == "-" and f"-{right}" in (step.result for step in steps))
        pieces += [] if goes_on else [number(left)]
        pieces += [signs[sign], number(right), signs["="], number(result, is_stated=True)]
    if len(steps) > 1 and rng.random() < 0.5:
        summary = "".join(signs.get(each, each) for each in expression)
        pieces += ["\n", rng.choice(LABELS), summary, signs["="], number(steps[-1].result, True)]
    return pieces


def text_of(pieces):
    return "".join(getattr(piece, "text", piece) for piece in pieces)


def replay(steps, hand):
    """Carry out steps on a table of cards. Fails if one takes what is not there."""
    table = [Fraction(card) for card in hand]
    for left, sign, right, result in steps:
        table.remove(Fraction(left))
        table.remove(Fraction(right))
        assert OPERATIONS[sign](Fraction(left), Fraction(right)) == Fraction(result)
        table.append(Fraction(result))
    return table
