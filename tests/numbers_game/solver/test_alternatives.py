"""Alternatives, held against a brute force that lists every expression tree."""

import itertools
import operator
import random
import re
import tracemalloc
from collections import defaultdict
from fractions import Fraction
from functools import cache

import pytest

from numdeck_service.budget import Budget
from numdeck_service.errors import AbandonedError, OutOfTimeError
from numdeck_service.numbers_game import solver
from numdeck_service.numbers_game.answers import mark
from numdeck_service.numbers_game.solver.alternatives import alternatives, enumeration, padding
from numdeck_service.numbers_game.solver.choices import splits_in_two
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.solver.checks import assert_legal, assert_well_written
from tests.numbers_game.solver.reference import OPERATION_SETS, legal_steps, rules_with

OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
WHOLE = StepRules()
TWENTY_FOUR = StepRules(use_all=True, allow_fractions=True)
HAND = [75, 10, 7, 6, 4, 2]
TARGETS = range(1, 31)
SMALL_HANDS = [[1, 1, 1, 1], [2, 2, 4, 4], [1, 2, 3, 6], [3, 3, 8, 8], [1, 5, 5, 5], [9, 7, 3, 2]]
HANDS_WITH_ZEROS = [[0, 3, 5, 8], [0, 0, 2, 5], [0, 1, 2, 3], [0, 2, 2, 5]]
EVERYTHING = 10**6
every_rule_mix = pytest.mark.parametrize(
    "rules", [StepRules(*mix) for mix in itertools.product([False, True], repeat=3)], ids=str
)


def expressions(numbers, target, rules=WHOLE, limit=EVERYTHING):
    """The best expression, then its alternatives."""
    bests = solver.expressions(numbers, [target], rules)
    return [found.text for found in bests + alternatives(numbers, bests, rules, limit)[0]]


# A tree is (value,) for a card, or (value, left, sign, right).
@cache
def trees(cards, rules):
    """Every legal tree on exactly these cards. A negative step only mirrors a positive one."""
    if len(cards) == 1:
        return {(cards[0],)}
    found = set()
    for order, size in itertools.product(set(itertools.permutations(cards)), range(1, len(cards))):
        part, rest = order[:size], order[size:]
        if list(part) != sorted(part) or list(rest) != sorted(rest):
            continue
        for left, sign, right in itertools.product(trees(part, rules), "+-*/", trees(rest, rules)):
            if (sign == "/" and right[0] == 0) or (sign in "+*" and left[0] < right[0]):
                continue
            value = OPERATIONS[sign](Fraction(left[0]) if sign == "/" else left[0], right[0])
            if value >= rules.positive_steps and value.denominator == 1:
                found.add((int(value), left, sign, right))
            elif value > 0 and rules.allow_fractions:
                found.add((value, left, sign, right))
    return found


@cache
def shape(tree):
    """What is left of a tree when order and grouping are forgotten."""
    if len(tree) == 1:
        return str(tree[0])
    signs = "+-" if tree[2] in "+-" else "*/"

    def operands(node, is_inverse):
        if len(node) == 1 or node[2] not in signs:
            return [signs[is_inverse] + shape(node)]
        return operands(node[1], is_inverse) + operands(node[3], is_inverse ^ (node[2] == signs[1]))

    return f"[{''.join(sorted(operands(tree, False)))}]"


class Builder:
    """Lets Python's own parser turn an expression into a tree."""

    def __init__(self, *tree):
        self.tree = tree

    def step(self, sign, other):
        value = OPERATIONS[sign](Fraction(self.tree[0]), other.tree[0])
        return Builder(value, self.tree, sign, other.tree)

    def __add__(self, other):
        return self.step("+", other)

    def __sub__(self, other):
        return self.step("-", other)

    def __mul__(self, other):
        return self.step("*", other)

    def __truediv__(self, other):
        return self.step("/", other)


def tree_of(expression):
    return eval(re.sub(r"\d+", r"Builder(\g<0>)", expression)).tree


def shape_of(expression):
    return shape(tree_of(expression))


def nodes(tree):
    return [tree] if len(tree) == 1 else [tree, *nodes(tree[1]), *nodes(tree[3])]


def has_detour(tree):
    return any(node[0] == inner[0] for node in nodes(tree) for inner in nodes(node)[1:])


def crossings(tree):
    """The tree with one step that adds 0 or multiplies by 1 crossed out."""
    if len(tree) > 1 and tree[0]:
        value, left, sign, right = tree
        neutral = int(sign in "*/")
        yield from [left] * (right[0] == neutral) + [right] * (left[0] == neutral and sign in "+*")
        yield from ((value, crossed, sign, right) for crossed in crossings(left))
        yield from ((value, left, sign, crossed) for crossed in crossings(right))


@cache
def classes(hand, rules):
    """For each value, the trees of each shape, on any of the cards."""
    found = defaultdict(lambda: defaultdict(list))
    for size in range(1, len(hand) + 1):
        for cards in set(itertools.combinations(sorted(hand), size)):
            for tree in trees(cards, rules):
                if tree[0] in TARGETS:
                    found[tree[0]][shape(tree)].append(tree)
    return found


def small_hands(rules):
    of_five = [] if rules.allow_fractions else [[1, 2, 2, 3, 6], [3, 4, 7, 7, 10], [0, 0, 1, 2, 3]]
    return SMALL_HANDS + HANDS_WITH_ZEROS + of_five


def check_any_cards(given, shapes):
    unpadded = [name for name, alike in shapes.items() if not any(map(has_detour, alike))]
    assert sorted(given) == sorted(unpadded)


def check_all_cards(given, shapes, legal):
    @cache
    def cores(name):
        shorter = {shape(crossed) for tree in shapes[name] for crossed in crossings(tree)}
        return frozenset().union(*map(cores, shorter)) or frozenset([name])

    shown = [core for name in given for core in cores(name)]
    assert len(shown) == len(set(shown))
    # An answer with two cores makes them one.
    reached = set(shown)
    for name in legal * 3:
        if reached & cores(name):
            reached |= cores(name)
    assert [name for name in legal if not cores(name) <= reached] == []


@every_rule_mix
def test_alternatives_are_all_that_brute_force_finds(rules):
    check_against_brute_force(small_hands(rules), rules)


@pytest.mark.parametrize("use_all", [False, True])
def test_six_numbers_with_fractions_have_all_that_brute_force_finds(use_all):
    check_against_brute_force([[3, 3, 3, 3, 3, 8]], StepRules(use_all, allow_fractions=True))


def check_against_brute_force(hands, rules):
    checked = 0
    for hand in hands:
        # A part that cancels makes 0 when it is grouped, even where that step is not legal.
        by_value = classes(tuple(hand), StepRules(allow_fractions=rules.allow_fractions))
        whole_hand = trees(tuple(sorted(hand)), rules._replace(use_all=False))
        for target, shapes in by_value.items():
            legal = list({shape(tree) for tree in whole_hand if tree[0] == target})
            if rules.use_all and not legal:
                continue
            given = list(map(shape_of, expressions(hand, int(target), rules)))
            if rules.use_all:
                check_all_cards(given, shapes, legal)
            else:
                check_any_cards(given, shapes)
            checked += len(given)
    assert checked > 100


@every_rule_mix
def test_each_alternative_is_a_legal_answer_with_its_own_steps(rules):
    rng = random.Random(1)
    sizes = [2, 3, 4, 4, 5, 5, 5, 6, 6, 6] if rules.allow_fractions else [1, 3, 4, 5, 5, 6, 6, 7, 8]
    checked = 0
    for size in sizes:
        hand = rng.choices([0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 10, 25, 75, 10_000], k=size)
        bests = solver.expressions(hand, [1, 24, rng.randint(100, 999)], rules)
        for best, others in zip(bests, alternatives(hand, bests, rules, 20), strict=True):
            counts = [len(found.cards) for found in [best, *others]]
            assert counts == sorted(counts)
            assert len({shape_of(found.text) for found in [best, *others]}) == len(counts)
            for other in others:
                value, used, expression, steps = (
                    other.value,
                    len(other.cards),
                    other.text,
                    other.steps,
                )
                assert value == best.value
                assert mark(expression, hand, rules, strict=True)[:4] == (value, used, steps, ())
                lines = "\n".join(map(str, steps))
                assert mark(lines, hand, rules)[:2] == (value, used)
                assert_well_written(expression, rules)
                assert all(shape_of(bare) != shape_of(expression) for bare in unbracket(expression))
                checked += 1
    assert checked > 50


@cache
def written_trees(cards, rules):
    """Every tree that keeps to the operations, negative steps and all."""
    if len(cards) == 1:
        return {(cards[0],)}
    found = set()
    for part, rest in splits_in_two(cards):
        for one, other in itertools.product(written_trees(part, rules), written_trees(rest, rules)):
            for a, sign, _, value in legal_steps(one[0], other[0], rules):
                pairs = [(one, other), (other, one)]
                found.update((value, left, sign, right) for left, right in pairs if left[0] == a)
    return found


@cache
def turned_round(tree):
    """The same tree with no negative step."""
    if len(tree) == 1:
        return tree
    value, left, sign, right = abs(tree[0]), turned_round(tree[1]), tree[2], turned_round(tree[3])
    if sign in "+-":
        left, right = sorted([left, right], key=lambda each: -each[0])
        sign = "-" if value == left[0] - right[0] else "+"
    return value, left, sign, right


@pytest.mark.parametrize("operations", OPERATION_SETS[:-1])
def test_fewer_operations_keep_the_alternatives_that_can_be_written(operations):
    # With a card of 0, positiveSteps matters even where nothing is subtracted.
    mixes = rules_with(operations)
    for rules in dict.fromkeys(mixes + [each._replace(positive_steps=True) for each in mixes]):
        for hand in map(tuple, small_hands(rules)):
            by_value = classes(hand, StepRules(allow_fractions=rules.allow_fractions))
            written = defaultdict(set)
            for size in [len(hand)] if rules.use_all else range(1, len(hand) + 1):
                for cards in set(itertools.combinations(sorted(hand, reverse=True), size)):
                    for tree in written_trees(cards, rules):
                        if tree[0] in TARGETS:
                            written[tree[0]].add(shape(turned_round(tree)))
            for target in written:
                [best] = solver.expressions(hand, [int(target)], rules)
                [others] = alternatives(hand, [best], rules, EVERYTHING)
                for each in others:
                    found = solver.Solution(each.value, len(each.cards), each.text, each.steps)
                    assert_legal(found, hand, rules)
                given = [shape(turned_round(tree_of(each.text))) for each in [best, *others]]
                shapes = by_value[target].copy()
                if rules.use_all:
                    check_all_cards(given, shapes, list(written[target]))
                else:
                    unpadded = {s for s in written[target] if not any(map(has_detour, shapes[s]))}
                    assert sorted(given) == sorted(unpadded | {given[0]}), (hand, target, rules)


def unbracket(expression):
    """The expression without each pair of brackets in turn, where that still has a value."""
    opened = []
    for end, character in enumerate(expression):
        if character == "(":
            opened.append(end)
        elif character == ")":
            start = opened.pop()
            bare = expression[:start] + expression[start + 1 : end] + expression[end + 1 :]
            try:
                shape_of(bare)
            except ZeroDivisionError:
                continue
            yield bare


def test_regroupings_and_equal_cards_are_one():
    assert expressions([75, 4, 10], 30) == ["75 * 4 / 10"]
    assert expressions([100, 7, 3], 96) == ["100 + 3 - 7"]
    assert expressions([2, 2], 4) in (["2 + 2", "2 * 2"], ["2 * 2", "2 + 2"])
    assert expressions([7, 7, 100], 107) == ["100 + 7"]


@pytest.mark.parametrize("spare", [[1], [7, 7], [8], [16], [0], [0, 9]])
def test_padding_is_no_alternative(spare):
    assert expressions([75, 4, *spare], 300) == ["75 * 4"]


def test_a_one_that_does_work_is_not_padding():
    assert "75 + 5 / 5" in expressions([75, 5, 5, 1], 76)
    assert len(expressions([1, 5, 5, 5], 24, TWENTY_FOUR)) == 1


def test_how_spare_cards_are_used_up_makes_no_difference():
    assert len(expressions([4, 6, 1, 1], 24, TWENTY_FOUR)) == 1
    assert set(map(shape_of, expressions([1, 2, 3, 4], 24, TWENTY_FOUR))) == {
        shape_of(expression) for expression in ["1*2*3*4", "(1+2+3)*4", "(1+3)*(2+4)"]
    }


@pytest.mark.parametrize(
    ("hand", "rules", "count"),
    [
        ([2, 2, 0, 9], StepRules(use_all=True), 2),  # 2 + 2 and 2 * 2, each with 0 * 9
        ([2, 2, 0, 0], StepRules(use_all=True, positive_steps=True), 2),
        ([2, 2, 0, 9], StepRules(use_all=True, operations="+*"), 2),
        ([1, 3, 0, 5], StepRules(use_all=True, operations="-*"), 2),  # 5 - 1, and 1 - (0 - 3)
    ],
)
def test_a_zero_is_a_spare_card_that_can_take_others_with_it(hand, rules, count):
    found = expressions(hand, 4, rules)
    assert len(found) == count
    assert [mark(each, hand, rules)[:2] for each in found] == [(4, 4)] * count


@pytest.mark.parametrize("use_all", [False, True])
def test_six_large_numbers_with_fractions_are_searched_to_the_end_in_little_memory(use_all):
    hand, rules = [9973, 8191, 7919, 6007, 5003, 97], StepRules(use_all, allow_fractions=True)
    bests = solver.expressions(hand, [968_657], rules)
    tracemalloc.start()
    try:
        [others] = alternatives(hand, bests, rules, 100, Budget(30))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(others) < 100
    assert peak < 8 * 2**20


@pytest.mark.parametrize("rules", [WHOLE, StepRules(use_all=True), TWENTY_FOUR])
def test_only_the_hand_and_the_value_shape_the_list(rules, monkeypatch):
    bests = solver.expressions(HAND, [274, 24, 724], rules)
    full = alternatives(HAND, bests, rules, 100)
    assert all(len(found) > 7 for found in full)
    for limit in (0, 1, 7):
        assert alternatives(HAND[::-1], bests, rules, limit) == [found[:limit] for found in full]
    assert alternatives(HAND, bests[2:], rules, 100) == full[2:]
    monkeypatch.setattr(enumeration, "_MAX_REMEMBERED", 50)
    monkeypatch.setattr(padding, "_MAX_REMEMBERED", 50)
    assert alternatives(HAND, bests, rules, 100) == full


def test_the_budget_stops_a_search_part_way():
    bests = solver.expressions(HAND, [274], WHOLE)
    with pytest.raises(OutOfTimeError):
        alternatives(HAND, bests, WHOLE, 100, Budget(0))
    checks = itertools.count()
    with pytest.raises(AbandonedError):
        alternatives(HAND, bests, WHOLE, 100, Budget(is_wanted=lambda: next(checks) < 1000))
