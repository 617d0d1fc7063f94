import itertools
import random
from collections import Counter

import pytest

from numdeck_service.numbers_game.answers import mark, marking
from numdeck_service.numbers_game.answers.shortcut import plain_steps
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.answers.writing import random_working

RULES = [
    StepRules(*flags, signs)
    for flags in itertools.product([False, True], repeat=4)
    for signs in ("+-*/", "+-", "-*/")
]


def with_a_slip(chance, text):
    at = chance.randrange(len(text) + 1)
    return (
        text[:at] + chance.choice(["", *"()+-*/ 012×−x=\t²٣"]) + text[at + chance.randint(0, 1) :]
    )


def test_the_shortcut_marks_as_the_parser_does(monkeypatch):
    chance, answers = random.Random("shortcut"), []
    for _ in range(30_000):
        rules, cards = (
            chance.choice(RULES),
            chance.choices([0, 1, 2, 3, 4, 6, 12], k=chance.randint(1, 5)),
        )
        text = random_working(chance, cards, StepRules())[0].replace(" ", chance.choice(["", " "]))
        for _ in range(chance.randint(0, 2)):
            text = with_a_slip(chance, text)
        answers.append((text, cards + [2] * chance.randint(0, 1), rules, chance.random() < 0.5))
    is_taken = Counter(bool(plain_steps(*answer[:3])) for answer in answers)
    assert min(is_taken[True], is_taken[False]) > 1000
    markings = [mark(*answer) for answer in answers]
    monkeypatch.setattr(marking, "plain_steps", lambda *answer: [])
    for answer, expected in zip(answers, markings, strict=True):
        assert mark(*answer) == expected, answer


@pytest.mark.parametrize(("depth", "is_valid"), [(48, True), (50, True), (51, False)])
def test_the_limit_on_brackets_holds_on_either_side_of_the_shortcut(depth, is_valid):
    assert (mark("(" * depth + "1+2" + ")" * depth, [1, 2], StepRules()).result == 3) is is_valid
