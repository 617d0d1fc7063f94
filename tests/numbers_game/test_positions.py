"""Games in progress, against brute force and against the marker."""

import random
from fractions import Fraction
from itertools import combinations
from math import prod

import pytest

from numdeck_service import Budget, InvalidError, OutOfTimeError, in_language, load_game
from numdeck_service.numbers_game import ProblemCode, Step, solver
from tests.numbers_game.solver.effort_reference import step_effort
from tests.numbers_game.solver.reference import (
    OPERATION_SETS,
    best_answers,
    fewest_by_value,
    legal_steps,
    rules_with,
)

COUNTDOWN, ORDINALS, TWENTY_FOUR = map(load_game, ["countdown", "ordinals", "twenty-four"])
HAND = [75, 10, 7, 6, 4, 2]
DECKS = [
    range(7),
    [*range(1, 11), 25, 50, 75, 100],
    [0, 1, 2, 5000, 9973, 9999, 10_000, 10_000],
]


def game_with(rules):
    return ORDINALS.with_options(**rules._asdict() | {"operations": list(rules.operations)})


def exact(text):
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number


def legal_moves(table, rules):
    steps = {step for a, b in combinations(table, 2) for step in legal_steps(a, b, rules)}
    return sorted(steps)


def after(table, move):
    rest = list(table)
    rest.remove(move[0])
    rest.remove(move[2])
    return [*rest, exact(move[3])]


def random_game(numbers, rules, length, chance):
    """Some legal moves, and the table before each and after the last."""
    moves, tables = [], [numbers]
    while len(moves) < length and (legal := legal_moves(tables[-1], rules)):
        moves.append(chance.choice(legal))
        tables.append(after(tables[-1], moves[-1]))
    return moves, tables


def check_position(game, moves, tables, target):
    rules, table = game.options.step_rules, tables[-1]
    about = rules, tables, target
    position = game.play(tables[0], target, moves, hint=True)
    assert position.steps == tuple(Step(*map(str, move)) for move in moves), about
    assert position.problem is None
    assert position.remaining == tuple(map(str, sorted(table, reverse=True)))
    fewest = fewest_by_value(table, rules)
    assert position.reachable == (target in fewest), about
    assert position.solved == (table == [target] if rules.use_all else target in table)
    assert position.moves_left == (fewest[target] - 1 if target in fewest else None), about
    back = (n for n, each in enumerate(tables[::-1]) if target in fewest_by_value(each, rules))
    assert position.undo_count == (next(back, None) or None), about
    assert game.play(tables[0], target, moves) == position._replace(next_move=None)

    [(value, needed)] = best_answers(fewest, [target])
    for gentle in (False, True):
        [solution] = solver.expressions(table, [target], rules, gentle=gentle)
        assert ((solution.value, len(solution.cards)) if solution else (0, 0)) == (value, needed)
        if solution:
            finished = game.play(tables[0], 1, [*moves, *solution.steps])
            assert finished.problem is None, about
            assert str(value) in finished.remaining, about
    if needed < 2:
        assert position.next_move is None, about
        return
    is_negative_needed = rules.needs_negatives or min(table) < 0
    efforts = {
        move: step_effort(*move)
        for move in legal_moves(table, rules)
        if (move[3] >= 0 or is_negative_needed)
        and fewest_by_value(after(table, move), rules).get(value) == needed - 1
    }
    left, sign, right, result = position.next_move
    ways_round = [(left, right), (right, left)] if sign in "+*" else [(left, right)]
    given = [efforts.get((exact(a), sign, exact(b), exact(result))) for a, b in ways_round]
    assert min(efforts.values()) in given, (about, position.next_move)


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_positions_match_brute_force(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations):
        game = game_with(rules)
        for size, length in [(2, 0), (3, 1), (4, 0), (4, 1), (4, 2), (4, 3), (5, 1), (5, 2)]:
            numbers = chance.choices(chance.choice(DECKS), k=size)
            moves, tables = random_game(numbers, rules, length, chance)
            made = [value for value in fewest_by_value(tables[-1], rules) if value <= 10**6]
            check_position(game, moves, tables, chance.choice(sorted(made) or [1]))
            if size < 5 or not rules.allow_fractions:
                check_position(game, moves, tables, chance.randint(1, 10 ** chance.randint(1, 6)))


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_the_ends_of_the_largest_games_match_brute_force(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations) * 6:
        size = 6 if rules.allow_fractions else 8
        numbers = chance.choices([0, 1, 9973, 9998, 9999, 10_000, 10_000], k=size)
        _, tables = random_game(numbers, rules, size - chance.randint(2, 4), chance)
        if len(table := tables[-1]) <= 4:
            fewest = fewest_by_value(table, rules)
            if prod(abs(n.numerator) + n.denominator for n in table) * 2**31 > 25 * 10**36:
                # Only eight cards leave so much, and from eight a far value counts as none.
                assert size == 8
                fewest = {value: count for value, count in fewest.items() if value <= 2 * 10**6}
            targets = [1, 10_000, 10**6, *(value for value in fewest if value <= 10**6)]
            found = solver.expressions(table, targets, rules, gentle=True)
            got = [(each.value, len(each.cards)) if each else (0, 0) for each in found]
            assert got == list(best_answers(fewest, targets)), (table, rules)


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_moves_are_legal_and_score_as_the_marker_says(operations):
    chance = random.Random(operations)
    for rules in rules_with(operations):
        game = game_with(rules)
        for _ in range(25):
            numbers, target = chance.choices(range(9), k=4), chance.randint(1, 20)
            moves, tables = random_game(numbers, rules, chance.randint(0, 2), chance)
            # After working, the marker would read a line with a spent number as a summary.
            left, right = chance.sample(tables[-1] if moves else [*numbers, 5], 2)
            move = left, chance.choice("+-*/"), right
            position = game.play(numbers, target, [*moves, move])
            last = str(Step(*map(str, move), "")).removesuffix(" = ")
            answer = "\n".join([*map(str, position.steps[: len(moves)]), last])
            verdict = game.with_options(use_all=False).mark(answer, numbers, target)
            assert verdict.valid == (position.problem is None), (rules, numbers, answer)
            if position.problem:
                assert position.problem[:3] in [each[:3] for each in verdict.problems], answer
                assert position._replace(problem=None) == game.play(numbers, target, moves)
            working = [*map(str, position.steps)]
            marks = [game.mark(each, numbers, target) for each in answers_on(numbers, working)]
            assert position.points == max(
                each.points for each in marks if each.result in (*position.remaining, "")
            )


def answers_on(numbers, working):
    """Each card alone, and the working as far as each of its lines. One is blank."""
    return ["", *map(str, numbers), *("\n".join(working[: end + 1]) for end in range(len(working)))]


@pytest.mark.parametrize(
    ("game", "numbers", "target"),
    [
        (COUNTDOWN, [100, 75, 50, 25, 6, 3], 952),
        (ORDINALS, [9973, 9967, 9949, 9941, 120, 7, 3, 2], 987_654),
        (TWENTY_FOUR, [10_000, 9999, 9998, 9973, 13, 7], 24),
        (TWENTY_FOUR, [1, 1, 1, 1, 1, 2], 24),
    ],
)
def test_following_the_hints_ends_on_the_solvers_value(game, numbers, target):
    [best], moves = game.solve(numbers, [target]), []
    while move := (position := game.play(numbers, target, moves, hint=True)).next_move:
        moves.append(move)
    assert (len(moves) + 1, position.points) == (best.numbers_used, best.points)
    assert str(best.value) in position.remaining
    assert position.solved == best.exact


def test_a_number_past_64_bits_is_exact_and_a_zero_can_use_it_up():
    game, numbers = ORDINALS.with_options(use_all=True), [10_000] * 5 + [7, 7, 24]
    moves = [(10_000**power, "*", 10_000) for power in range(1, 5)]
    position = game.play(numbers, 24, moves)
    assert (position.remaining[0], position.moves_left) == (str(10**20), 3)
    position = game.play(numbers, 24, [*moves, (7, "-", 7)], hint=True)
    assert position.next_move == ("0", "*", str(10**20), "0")
    assert game.play(numbers, 24, [*moves, (7, "/", 7)]).undo_count == 1


def test_products_that_wrap_round_in_64_bits_make_nothing():
    game, numbers = ORDINALS.with_options(use_all=True), [8192] * 4 + [4096, 1, 5]
    moves = [(8192, "*", 8192), (8192, "*", 8192), (2**26, "*", 4096), (1, "*", 5)]
    assert not game.play(numbers, 5, moves).reachable  # 2^38 * 2^26 would be 0


def test_fractions_whose_cross_products_overflow_are_exact():
    numbers = [9973, 9967, 9949, 9973, 9967, 9949]
    fraction = Fraction(9973, 9967 * 9949)
    moves = 2 * [(9967, "*", 9949), (9973, "/", 9967 * 9949)]
    position = TWENTY_FOUR.play(numbers, 1, moves, hint=True)
    assert position.next_move == (str(fraction), "/", str(fraction), "1")


@pytest.mark.parametrize(
    ("moves", "code", "message"),
    [
        ([(75, "*", 4, 301)], ProblemCode.WRONG_ARITHMETIC, "it makes 300, not 301"),
        ([(4, "-", 75)], ProblemCode.STEP_NOT_POSITIVE, "4 − 75 makes −71"),
        ([(75, "+", -4)], ProblemCode.NUMBER_NOT_DEALT, "−4 is not one"),
        ([("75/2", "*", 4)], ProblemCode.NUMBER_NOT_DEALT, "75/2 is not one"),
        ([(75, "*", 4), (300, "+", 300)], ProblemCode.NUMBER_REUSED, "300"),
    ],
)
def test_an_illegal_move_is_not_played_nor_is_any_after_it(moves, code, message):
    position = COUNTDOWN.play(HAND, 274, [*moves, (7, "+", 6)])
    assert position.problem.code is code
    assert message in position.problem.message
    assert position._replace(problem=None) == COUNTDOWN.play(HAND, 274, moves[:-1])


def test_a_problem_is_worded_in_the_language_in_use():
    with in_language("de"):
        assert "ergibt 0" in COUNTDOWN.play([0, 5], 5, [(0, "*", 5)]).problem.message


def test_a_move_may_be_given_in_several_forms():
    forms = [
        Step("8", "/", "3", "8/3"),
        (8, "÷", 3),
        ["8", "/", "3", Fraction(8, 3)],
        {"left": "16/2", "operator": "/", "right": 3},
    ]
    positions = {TWENTY_FOUR.play([3, 3, 8, 8], 24, [move]) for move in forms}
    assert [position.steps for position in positions] == [(forms[0],)]


@pytest.mark.parametrize(
    ("moves", "field"),
    [
        ("75*4", "moves"),
        ([(75, "*", 4)] * 101, "moves"),
        (["75*4"], "moves[0]"),
        ([(75, "*")], "moves[0]"),
        ([(75, "*", 3), (7, "^", 2)], "moves[1].operator"),
        ([(7.5, "*", 4)], "moves[0].left"),
        ([(True, "*", 4)], "moves[0].left"),
        ([(75, "*", "1/0")], "moves[0].right"),
        ([(75, "*", "9" * 41)], "moves[0].right"),
        ([(75, "*", 10**5000)], "moves[0].right"),
        ([(75, "*", 4, "three hundred")], "moves[0].result"),
        ([{"left": "75", "operator": "*"}], "moves[0].right"),
        ([{"left": "75", "sign": "*", "right": "4"}], "moves[0].sign"),
    ],
    ids=range(13),
)
def test_a_move_that_cannot_be_read_is_the_callers_error(moves, field):
    with pytest.raises(InvalidError) as refused:
        COUNTDOWN.play(HAND, 274, moves)
    assert refused.value.field == field


def test_seven_numbers_with_fractions_are_refused_even_after_a_move():
    with pytest.raises(InvalidError, match="at most 6 numbers"):
        TWENTY_FOUR.play([1] * 7, 24, [(1, "+", 1)])


def test_play_stops_with_its_budget():
    with pytest.raises(OutOfTimeError):
        COUNTDOWN.play(HAND, 274, budget=Budget(0))


def test_a_number_past_64_bits_gives_no_false_nearest_value():
    game = COUNTDOWN.with_options(use_all=True)
    hint = game.hint([10_000] * 8, 10, working="10000*10000*10000*10000*10000")
    assert hint.take_back.line == 1
    assert solver.expressions([10**20, *[10_000] * 3], [10], game.options.step_rules) == [None]


def test_a_hint_heads_for_a_nearest_value_that_is_far_away():
    game = COUNTDOWN.with_options(use_all=True, operations=["*"])
    position = game.play([1000, 1000, 1000], 1, [(1000, "*", 1000)], hint=True)
    assert position.next_move.result == str(10**9)
