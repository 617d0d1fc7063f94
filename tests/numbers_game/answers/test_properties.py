"""Seeded random answers, held against an evaluator that shares no code with the marker."""

import itertools
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from numdeck_service.numbers_game.answers import ProblemCode, mark
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.answers.writing import Written, random_working, replay, text_of, write_up

every_rule_mix = pytest.mark.parametrize(
    "rules", [StepRules(*mix) for mix in itertools.product([False, True], repeat=3)], ids=str
)


def random_hand(rng):
    """Few values, so that results often equal cards and each other."""
    return rng.choices(rng.choice([[1, 2, 3], [3, 8], [1, 2, 3, 4, 6, 12]]), k=rng.randint(1, 8))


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
            assert mark(text, hand, rules) == (value, len(cards), tuple(steps), (), ()), (
                text,
                hand,
            )


@every_rule_mix
def test_no_mix_of_lines_and_chains_gets_a_number_for_nothing(rules):
    rng = random.Random(3)
    numbers = ["1", "2", "2", "1", "3", "4", "-1", "0", "1/2", "(1/2)", "(1+2)", "3/2"]
    numbers = [*numbers * 2, "0.5", "1 1/2", "1½", r"\frac12", "(1)", "2.0"]
    joints = [*"+-*/==;" * 4, *" →、!", " / ", "=\n", "\nAnswer: ", "\n2) ", "\n*", "\n-", " y "]
    # Few random texts are legal, so most are made by going on from one that was.
    hands, accepted = [(1, 2), (1, 2, 2), (1, 1, 2, 3)], 0
    starts = {hand: ["1", "2", "1+2", "1*2", "2-1", "1/2", "1+2*2", "1+1+2+3"] for hand in hands}
    for _ in range(4000):
        hand = rng.choice(hands)
        pairs = (rng.choice(joints) + rng.choice(numbers) for _ in range(rng.choice([1, 1, 2, 3])))
        text = rng.choice(rng.choice([numbers, *[starts[hand]] * 3])) + "".join(pairs)
        marking = mark(text, hand, rules)
        if not marking.problems:
            accepted += 1
            starts[hand].append(text)
            assert marking.result in replay(marking.steps, hand), (text, hand)
            assert marking.numbers_used == len(marking.steps) + 1
            assert marking.numbers_used == len(hand) or not rules.use_all
    assert accepted > 20


def written_answers(seed, rules, count):
    """Legal workings in random styles, each with its hand and its result."""
    rng = random.Random(seed)
    while count:
        deck = rng.choice([range(1, 14), [*range(1, 11), 25, 50, 75, 100]])
        cards = rng.choices(deck, k=rng.randint(2, 6))
        expression, value, steps = random_working(rng, cards, rules)
        if value is not None:
            count -= 1
            yield rng, write_up(rng, expression, steps), cards, value


@every_rule_mix
def test_legal_working_is_legal_however_it_is_written(rules):
    for _, pieces, cards, value in written_answers(5, rules, 500):
        marking = mark(text_of(pieces), cards, rules)
        assert (marking.result, marking.problems) == (value, ()), (text_of(pieces), cards)
        assert value in replay(marking.steps, cards)


@every_rule_mix
def test_no_way_of_writing_makes_up_for_a_missing_card(rules):
    refused = 0
    for rng, pieces, cards, _ in written_answers(6, rules, 300):
        rng.shuffle(cards)
        marking = mark(text_of(pieces), cards[1:], rules)
        assert marking.problems or marking.result in replay(marking.steps, cards[1:])
        refused += bool(marking.problems)
    assert refused > 280


@every_rule_mix
@pytest.mark.parametrize("place", ["{working}\n{summary}", "{summary}\n{working}"])
def test_adding_a_summary_never_changes_a_mark(rules, place):
    """The hand has spare copies of the working's cards, which a summary could take by mistake."""
    rng = random.Random(10)
    for _ in range(600):
        cards = random_hand(rng)[: rng.randint(2, 4)]
        expression, value, steps = random_working(rng, cards, rules)
        if value is None or not steps:
            continue
        hand = cards + rng.sample(cards, rng.randint(0, len(cards)))
        working = "\n".join(map(str, steps))
        # With no label, a line of one step is one more step, and a first line is the first step.
        needs_label = len(steps) == 1 or place.startswith("{summary}")
        label = "Answer: " if needs_label else rng.choice(["", "Answer: "])
        text = place.format(working=working, summary=f"{label}{expression}={value}")
        plain, summed_up = mark(working, hand, rules), mark(text, hand, rules)
        assert summed_up.result == plain.result, (text, hand)


@every_rule_mix
def test_one_mistyped_number_is_one_problem(rules):
    for rng, pieces, cards, _ in written_answers(7, rules, 300):
        at = rng.choice([at for at, piece in enumerate(pieces) if isinstance(piece, Written)])
        is_stated, pieces[at] = pieces[at].is_stated, "977"
        text = text_of(pieces)
        found = [(p.code, text[p.start : p.end]) for p in mark(text, cards, rules).problems]
        code = ProblemCode.WRONG_ARITHMETIC if is_stated else ProblemCode.NUMBER_NOT_DEALT
        assert found == [(code, "977")], (text, cards)


@every_rule_mix
def test_a_word_that_may_be_an_operation_is_one_problem(rules):
    for rng, pieces, cards, _ in written_answers(8, rules, 300):
        pieces.insert(rng.randrange(2, len(pieces)), " halved ")
        text = text_of(pieces)
        found = [text[p.start : p.end] for p in mark(text, cards, rules).problems]
        assert len(found) == 1, (text, cards)
        assert "halved" in found[0]


@every_rule_mix
def test_strict_notation_takes_no_working(rules):
    for _, pieces, cards, _ in written_answers(9, rules, 100):
        assert mark(text_of(pieces), cards, rules, strict=True).problems


def test_the_verdicts_of_an_earlier_release_stand():
    """Valid answers keep their results and steps, and strict notation takes nothing new."""
    recorded = json.loads(Path(__file__).with_name("recorded_verdicts.json").read_text("utf-8"))
    for text, hand, rules, strict, result, steps in recorded:
        marking = mark(text, hand, StepRules(*map(bool, rules)), bool(strict))
        shown = None if marking.problems else str(marking.result)
        assert (shown, "; ".join(map(str, marking.steps))) == (result, steps), (text, hand)
    assert len(recorded) > 300


@every_rule_mix
def test_any_text_gets_a_well_formed_marking(rules):
    rng = random.Random(4)
    pieces = [
        *"0123478+-*/()[]==;,. \n\r\t\x00\x1b\u200b\u202e\ud800×÷²½√!^%x😀{}",
        *["75", "8/3", "9" * 40, "times", "is", "then", "Answer:", "oops"],
        *["1) ", "2. ", "→", "、", "und", "dividido por", "Step 1", "0.5", "2 1/2", "é", "$", "\\"],
        *[r"\frac", r"\frac{8}{3}", r"\boxed{", r"\left(", r"\(", r"\)", r"\times", "frac", "ß"],
    ]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.choice([1, 2, 3, 4, 6, 9, 20])))
        marking = mark(text, [75, 8, 3, 2, 1], rules, rng.random() < 0.2, target=24)
        result, used, steps, problems, advice = marking
        assert (result is None) == bool(problems), text
        assert not problems or (used, steps) == (0, ())
        assert len(problems) <= 10
        assert [p.start for p in problems] == sorted(p.start for p in problems)
        for problem in [*problems, *advice]:
            message, start, end = problem.message, problem.start, problem.end
            assert 0 <= start < end <= len(text), text
            assert message.isprintable()
            assert len(message) < 160
