"""Hints that start from some working, held against brute force and against the marker."""

import random
from functools import cache
from itertools import combinations

import pytest

from numdeck_service import load_game, messages
from numdeck_service.budget import Budget
from numdeck_service.errors import InvalidError, OutOfTimeError
from numdeck_service.messages.languages import TAGS
from numdeck_service.numbers_game import Step
from numdeck_service.numbers_game.answers.marking import read_leniently
from numdeck_service.numbers_game.answers.progress import without_aim, without_open_brackets
from numdeck_service.numbers_game.hints import LEVELS, LEVELS_WITHOUT_STEPS
from numdeck_service.numbers_game.options import OPERATION_NAMES
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.answers.writing import replay, text_of, write_up
from tests.numbers_game.solver.reference import OPERATION_SETS, legal_steps, rules_with

HAND = [75, 10, 7, 6, 4, 2]
GAME = load_game("ordinals")
TWENTY_FOUR = load_game("twenty-four")


def game_with(rules):
    names = [OPERATION_NAMES[sign] for sign in rules.operations]
    return load_game("ordinals", **rules._asdict() | {"operations": names})


def moves(table, rules):
    """Each legal step, and the table after it."""
    for i, j in combinations(range(len(table)), 2):
        rest = [number for at, number in enumerate(table) if at not in (i, j)]
        for step in sorted(legal_steps(table[i], table[j], rules)):
            yield Step(*map(str, step)), tuple(sorted([*rest, step[3]]))


@cache
def fewest_steps(table, rules):
    """For each whole value above 0 that can be an answer, the fewest steps to it."""
    may_stop = len(table) == 1 or not rules.use_all
    fewest = {value: 0 for value in table if may_stop and value > 0 and value % 1 == 0}
    for _, after in moves(table, rules):
        for value, count in fewest_steps(after, rules).items():
            fewest[value] = min(count + 1, fewest.get(value, count + 1))
    return fewest


def play(chance, hand, rules):
    """Some legal steps, and the table before and after each."""
    steps, tables = [], [tuple(sorted(hand))]
    for _ in range(chance.randint(1, len(hand) - 1)):
        if choices := list(moves(tables[-1], rules)):
            step, table = chance.choice(choices)
            steps.append(step)
            tables.append(table)
    return steps, tables


def followed(game, hand, target, working, hint):
    """What a pupil may write who does as the last hint says, less more and more unfinished text."""
    if hint.solved:
        yield working
        return
    rules = game.options.step_rules
    working = without_aim(working, read_leniently(working, hand, rules), target)
    working = without_open_brackets(working, read_leniently(working, hand, rules))
    for end in range(len(working), -1, -1):
        yield "\n".join([working[:end], *map(str, hint.steps or [hint.value])])


def assert_leads_to_its_value(game, hand, target, working):
    hint = game.hint(hand, target, LEVELS, working=working)
    if hint.take_back:
        working = working[: hint.take_back.start]
        hint = game.hint(hand, target, LEVELS, working=working)
        assert not hint.take_back, working
    written = (
        game.mark(text, hand, target) for text in followed(game, hand, target, working, hint)
    )
    on_one_line = game.mark(hint.expression, hand, target)
    assert on_one_line.result == str(hint.value), working
    steps = sorted(on_one_line.steps)
    assert any(each.valid and sorted(each.steps) == steps for each in written), working
    assert on_one_line.distance == game.solve(hand, [target])[0].distance


@pytest.mark.parametrize("operations", OPERATION_SETS)
def test_hints_agree_with_brute_force_and_the_marker(operations):
    chance = random.Random(operations)
    # With a card of 0, positive steps matter even where nothing is subtracted.
    positive = StepRules(positive_steps=True, operations=operations)
    for rules in dict.fromkeys([*rules_with(operations), positive]):
        game = game_with(rules)
        for _ in range(25):
            hand = chance.choices([0, 1, 2, 2, 3, 4, 6, 8, 25], k=chance.randint(2, 4))
            steps, tables = play(chance, hand, rules)
            values = fewest_steps(tables[0], rules)
            near = fewest_steps(chance.choice(tables), rules)
            target = int(chance.choice([*near, chance.randint(1, 60)]))
            working = "\n".join(map(str, steps))
            hint, case = game.hint(hand, target, LEVELS, working=working), (rules, hand, target)
            if not values:
                assert hint.message_id == "hint.no_value", case
                continue
            distance = min(abs(value - target) for value in values)
            goals = {target - distance, target + distance}
            counts = [
                min((n for v, n in fewest_steps(table, rules).items() if v in goals), default=None)
                for table in tables
            ]
            assert (hint.value in goals, hint.exact) == (True, not distance), case
            if counts[-1] is None:
                assert hint.take_back.line == counts.index(None), (case, working)
                assert working[hint.take_back.start : hint.take_back.end] == str(
                    steps[hint.take_back.line - 1]
                )
                assert (hint.take_back.problem, hint.steps, hint.is_last) == (None, (), True)
            else:
                assert hint.take_back is None, (case, working)
                assert len(hint.steps) == counts[-1] == hint.numbers_used - 1, (case, working)
                assert hint.value in replay(hint.steps, tables[-1])
                assert hint.solved == (game.mark(working, hand, target).result in map(str, goals))
            assert_leads_to_its_value(game, hand, target, working)
    fewest_steps.cache_clear()


@pytest.mark.parametrize("game", [GAME, load_game("countdown"), TWENTY_FOUR], ids=lambda g: g.name)
def test_any_way_of_writing_that_is_cut_off_or_damaged_gets_a_hint_that_can_be_followed(game):
    chance = random.Random(game.name)
    for _ in range(400):
        hand = chance.choices([0, 1, 2, 3, 4, 6, 8, 10], k=4)
        steps, _ = play(chance, hand, game.options.step_rules)
        working = text_of(write_up(chance, "+".join(map(str, hand)), steps))
        at = chance.randrange(len(working) + 1)
        slip = chance.choice([*"()+-*/=\n; 07x?!.,", "", " hmm ", "\u200b", "Answer: "])
        working = chance.choice([working, working[:at], working[:at] + slip + working[at:]])
        if game.solve(hand, [24])[0].value:
            assert_leads_to_its_value(game, hand, 24, working)


@pytest.mark.parametrize(
    ("working", "first"),
    [
        ("", "10 * 7 = 70"),
        (" \n" * 999, "10 * 7 = 70"),
        ("no idea", "10 * 7 = 70"),
        ("Target: 274", "10 * 7 = 70"),
        ("75+4*", "10 * 7 = 70"),
        ("75*(4+", "10 * 7 = 70"),
        ("75*4", "10 * 2 = 20"),
        ("75*4-", "10 * 2 = 20"),
        ("75*4-(10+", "10 * 2 = 20"),
        ("75*4=300-", "10 * 2 = 20"),
        ("75*4=300\n300 -", "10 * 2 = 20"),
        ("I did 75 × 4 = 300 (too big)\n", "10 * 2 = 20"),
        ("75*4=300\nAnswer: 300", "10 * 2 = 20"),
        ("75*4=300-6=294", "10 * 2 = 20"),
        ("75*4=300; 10*2=20; 300-20=", "280 - 6 = 274"),
        ("274 =", "10 * 7 = 70"),
        ("274 = 75*4", "10 * 2 = 20"),
        ("0274 = 75*4", "10 * 2 = 20"),
        ("Answer: ２７４ = 75*4", "10 * 2 = 20"),
        ("274 = 75*4 - 10*2 -", "280 - 6 = 274"),
        ("274 = 75*4 - 10*2 = 280", "280 - 6 = 274"),
        ("(75*4-10*2", "280 - 6 = 274"),
        ("[((75*4)-10*2", "280 - 6 = 274"),
        ("75*4=300\n274 = (300-10*2\n", "280 - 6 = 274"),
    ],
    ids=lambda value: value[:30],
)
def test_the_way_on_follows_all_but_an_unfinished_end(working, first):
    hint = GAME.hint(HAND, 274, 3, working=working)
    assert (str(hint.next_step), hint.take_back) == (first, None)
    assert_leads_to_its_value(GAME, HAND, 274, working)


@pytest.mark.parametrize(
    ("working", "line", "place", "message_id", "problem"),
    [
        ("75*4=301", 1, "301", "hint.wrong_result", "answer.wrong_result"),
        ("75*4-10*2-6=247", 1, "247", "hint.wrong_result", "answer.wrong_result"),
        ("247=75*4-10*2-6", 1, "247", "hint.wrong_result", "answer.wrong_result"),
        ("10*2=20\n75*4=301-20=281", 2, "301", "hint.wrong_result", "answer.wrong_result"),
        ("75*4-10*2 = 300-21", 1, "300-21", "hint.wrong_result", "answer.unequal_sides"),
        ("75*4-10*2-7=274", 1, "-7=274", "hint.mistake", "answer.wrong_result"),
        ("75*4-10*2-6\n=300-21-6=273", 2, "300-21-6", "hint.wrong_result", "answer.unequal_sides"),
        ("75*4=300 21=10*2", 1, "21", "hint.wrong_result", "answer.wrong_result"),
        ("740=\n75*10", 1, "740=", "hint.mistake", "answer.wrong_result"),
        ("740=75*10", 1, "740=75*10", "hint.mistake", "answer.wrong_result"),
        ("5=7*7", 1, "5=7*7", "hint.mistake", "answer.wrong_result"),
        ("100=75+5", 1, "100=75+5", "hint.mistake", "answer.wrong_result"),
        ("310=75*4=301", 1, "310", "hint.wrong_result", "answer.wrong_result"),
        ("10*2=20; 310=75*4; 7*6*20", 1, "310", "hint.wrong_result", "answer.wrong_result"),
        ("75*4=300\n310=300*10", 2, "310=300*10", "hint.mistake", "answer.wrong_result"),
        ("274 = 75*4-10*2-7", 1, "-7", "hint.dead_end", None),
        ("75*4=300\r\n\r\nso 10*3=30 \n1", 3, "so 10*3=30", "hint.mistake", "answer.not_dealt"),
        ("\x00", 1, "\x00", "hint.mistake", "answer.stray_character"),
        ("75*4=300\n13 -", 2, "13 -", "hint.mistake", "answer.not_dealt"),
        ("75*4=300; 7/2", 1, "7/2", "hint.mistake", "answer.inexact"),
        ("(75+4*6=99", 1, "(75+4*6=99", "hint.mistake", "answer.never_closed"),
        ("(75+)*4", 1, "(75+)*4", "hint.mistake", "answer.no_number_after"),
        ("75*4\n" + "m" * 999, 2, "m" * 999, "hint.mistake", "answer.too_many_characters"),
        ("75*4=300\n300*10=3000\n7+2=9", 2, "300*10=3000", "hint.dead_end", None),
        ("75*4=300\n300*10=3000\n7+2=8", 2, "300*10=3000", "hint.dead_end", None),
        ("1) 75*4=300\n2) 300*10=3000", 2, "2) 300*10=3000", "hint.dead_end", None),
        ("Target: 274\n75*10*7*6", 2, "75*10*7*6", "hint.dead_end", None),
        ("75*4=300-6=294*10=2940", 1, "*10=2940", "hint.dead_end", None),
        ("７５\u200b×4−10×2−7", 1, "−7", "hint.dead_end", None),
        ("75*4=300\n300-6=294\nAnswer: 75*4-6", 3, "Answer: 75*4-6", "hint.closed", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_latest_line_from_which_it_can_succeed_is_named(
    working, line, place, message_id, problem
):
    hints = [GAME.hint(HAND, 274, level, working=working) for level in range(1, LEVELS + 1)]
    hint, back = hints[0], hints[0].take_back
    assert {each._replace(level=1) for each in hints} == {hint}
    assert (back.line, working[back.start : back.end], hint.message_id) == (line, place, message_id)
    assert (back.problem and back.problem.message_id) == problem
    assert back.problem in (None, *GAME.mark(working, HAND, 274).problems)
    assert hint.is_last
    assert_leads_to_its_value(GAME, HAND, 274, working)


@pytest.mark.parametrize(
    ("target", "working", "expression"),
    [
        (300, "75*4=300\n10*2=20", "75 * 4"),
        (300, "75*4=300\n10*2=", "75 * 4"),
        (75, "10*2=20", "75"),
        (6, "4+2=6\n75+10", "4 + 2"),
    ],
)
def test_a_target_that_is_there_already_must_be_written_last(target, working, expression):
    hint = GAME.hint(HAND, target, working=working)
    assert (hint.message_id, hint.solved, hint.is_last) == ("hint.write_last", False, True)
    assert GAME.hint(HAND, target, LEVELS, working=working).expression == expression
    assert_leads_to_its_value(GAME, HAND, target, working)


def test_where_all_must_be_used_the_target_is_not_yet_the_answer():
    hint = TWENTY_FOUR.hint([6, 4, 3, 3], 24, LEVELS, working="6*4=24")
    assert (hint.solved, len(hint.steps)) == (False, 2)
    assert_leads_to_its_value(TWENTY_FOUR, [6, 4, 3, 3], 24, "6*4=24")


@pytest.mark.parametrize(
    ("hand", "working", "value", "message_id"),
    [
        ([1, 2, 4, 6], "6*4=24", 24, "hint.use_all"),
        ([1, 2, 4, 6], "24 = 6*4", 24, "hint.use_all"),
        ([3, 3, 8, 8], "8*3=24", 24, "hint.use_all_take_back"),
        ([3, 3, 8, 8], "8*3=24\n24+8=32", 24, "hint.use_all_take_back"),
        ([12, 12, 13], "12+12=24", 14, "hint.use_all_take_back"),
    ],
)
def test_a_target_made_with_cards_left_over_is_told_to_use_all(hand, working, value, message_id):
    hint = TWENTY_FOUR.hint(hand, 24, working=working)
    assert (hint.message_id, hint.value) == (message_id, value)
    assert hint.text.startswith("You have made 24, but every number must be used.")


@pytest.mark.parametrize(
    ("working", "message_id"),
    [
        ("3*8=24", "hint.ends_"),
        ("3*8=24\n100", "hint.ends_"),
        ("75*8=600\n600*5=3000\n3000*3=9000", "hint.dead_end"),
    ],
)
def test_a_card_that_equals_the_target_has_not_been_made(working, message_id):
    game = load_game("countdown", use_all=True)
    assert game.hint([100, 75, 3, 2, 5, 8], 100, working=working).message_id.startswith(message_id)


@pytest.mark.parametrize("working", ["101=(1+2)*(1+2)*3*3", "(1+2)*(1+2)*3*3=101"])
def test_the_nearest_value_that_is_called_the_target_is_a_wrong_result(working):
    hint = GAME.hint([1, 1, 2, 2, 3, 3], 101, working=working)
    assert (hint.message_id, hint.arguments["text"]) == ("hint.wrong_result", "101")


def test_a_target_made_inside_an_open_bracket_is_written_out():
    hint = GAME.hint(HAND, 274, working="(75*4-10*2-6")
    assert (hint.message_id, hint.solved) == ("hint.write_strictly", False)
    assert GAME.hint(HAND, 274, working=hint.text.partition(": ")[2]).solved


@pytest.mark.parametrize(
    ("tag", "all_"), [("en", "all"), ("de", "all"), ("es", "todos"), ("fr", "tous")]
)
def test_a_hand_of_zeros_is_not_told_that_all_must_be_used(tag, all_):
    hint = GAME.hint([0, 0], 10)
    with messages.in_language(tag):
        assert (hint.message_id, all_ in hint.text.split()) == ("hint.no_value", False)


@pytest.mark.parametrize(
    ("target", "working", "text"),
    [
        (14, "10+4", "Your answer is already right: it makes 14."),
        (12, "10", "Your answer makes 10. 12 cannot be made exactly, and nothing is nearer."),
        (12, "10+4", "Your answer makes 14. 12 cannot be made exactly, and nothing is nearer."),
    ],
)
def test_working_that_cannot_be_bettered_is_told_so(target, working, text):
    hint = GAME.hint([10, 4], target, working=working)
    assert (hint.text, hint.solved, hint.is_last) == (text, True, True)


def test_strict_notation_takes_working_for_a_hint_but_not_for_an_answer():
    game = load_game("ordinals", notation="strict")
    assert game.hint(HAND, 294, LEVELS, working="75*4=300").expression == "75 * 4 - 6"
    hint = game.hint(HAND, 294, working="75*4=300\n300-6=294")
    assert (hint.message_id, hint.solved) == ("hint.write_strictly", False)
    assert game.hint(HAND, 294, working=hint.text.partition(": ")[2]).solved


@pytest.mark.parametrize("level", range(1, LEVELS_WITHOUT_STEPS + 1))
@pytest.mark.parametrize("working", ["75*4=300", "75*4=300\n10*2", "75*4-10*2", "75*10*7*6"])
def test_the_first_levels_give_away_no_step(working, level):
    hint = GAME.hint(HAND, 274, level, working=working)
    assert (hint.next_step, hint.last_step, hint.steps, hint.expression) == (None, None, (), "")
    assert "=" not in hint.text


@pytest.mark.parametrize(("working", "last"), [("75*4", 4), ("75*4; 10*2", 4), ("75*4-10*2", 3)])
def test_the_hint_that_gives_the_rest_away_says_so(working, last):
    levels = range(1, LEVELS + 1)
    told = [GAME.hint(HAND, 274, level, working=working).is_last for level in levels]
    assert told == [level >= last for level in levels]


@pytest.mark.parametrize("tag", TAGS)
def test_the_last_hint_can_be_copied_below_the_working(tag):
    with messages.in_language(tag):
        text = GAME.hint(HAND, 274, LEVELS, working="75*4=300").text
    assert GAME.mark(f"75*4=300\n{text}", HAND, 274).exact


def test_working_must_be_text_and_keeps_to_the_budget():
    with pytest.raises(InvalidError, match="working"):
        GAME.hint(HAND, 274, working=["75*4"])
    with pytest.raises(OutOfTimeError):
        GAME.hint(HAND, 274, working="75*4\n13", budget=Budget(0))


def test_a_hand_past_the_solvers_limits_is_refused_whatever_the_working():
    with pytest.raises(InvalidError, match="numbers"):
        TWENTY_FOUR.hint([1, 1, 1, 1, 1, 4, 6], 24, working="4*6=24")
