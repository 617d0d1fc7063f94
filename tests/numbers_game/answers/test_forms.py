"""Each way of writing an answer, and each problem, by example."""

from fractions import Fraction

import pytest

from numdeck_service.numbers_game.answers import ProblemCode, mark
from numdeck_service.numbers_game.steps import StepRules

HAND = [75, 10, 7, 6, 4, 2]
WHOLE = StepRules()
POSITIVE = StepRules(positive_steps=True)
FRACTIONS = StepRules(allow_fractions=True)
TWENTY_FOUR = StepRules(use_all=True, allow_fractions=True)


def faults(text, numbers=HAND, rules=WHOLE, strict=False):
    """Each problem's code, and the text that it marks."""
    problems = mark(text, numbers, rules, strict).problems
    return [(problem.code.name, text[problem.start : problem.end]) for problem in problems]


@pytest.mark.parametrize(
    ("text", "result", "numbers_used"),
    [
        ("75", 75, 1),
        ("75 * 4 - 10 * 2 - 6", 274, 5),
        ("((75 - 6 / 2) * 10) + 4", 724, 5),
        ("75-4+2", 73, 3),
        ("75*4/10", 30, 3),
        ("2-7+75", 70, 3),
        ("2-7", -5, 2),
        ("(10-6-4)*75", 0, 4),
        ("75*04", 300, 2),
        *((f"75{sign}4", 300, 2) for sign in ["x", "X", "×", "·", "⋅", "∗", "х", "✖\ufe0f"]),
        *((f"6{sign}2", 3, 2) for sign in "÷:／∕➗"),
        *((f"75{sign}4", 71, 2) for sign in "−–—－➖"),
        ("（７５＋４）＊６－２", 472, 4),
        ("٧٥×٤", 300, 2),
        ("۷۵ × ۴", 300, 2),
        ("7\ufe0f\u20e35\ufe0f\u20e3*\ufe0f\u20e34\ufe0f\u20e3", 300, 2),
        ("\ufeff\u200f7\u200b5\xa0*\t4\u200e", 300, 2),
        ("{[75+4]*6}-2", 472, 4),
        ("6(75+4)", 474, 3),
        ("(75+4)6", 474, 3),
        ("(7+2) (6+4)", 90, 4),
        ("(10/2)(6+4)", 50, 4),
        ("10/2*7(6+4)", 350, 5),
        ("75*4-6=294", 294, 3),
        ("294=75*4-6", 294, 3),
        ("294=75*4-6=294", 294, 3),
        ("294=75*4=300-6", 294, 3),
        ("10=6+4", 10, 2),
        ("-5=2-7", -5, 2),
        ("=75*4", 300, 2),
        ("75*4=", 300, 2),
        ("75*4==300", 300, 2),
        ("75*4-10*2-6 = 300-20-6 = 274", 274, 5),
        ("2-7+75 = -5+75 = 70", 70, 3),
        ("75*4/10 = 75/10*4 = 30", 30, 3),
        ("75*4=300-6=294", 294, 3),
        ("75+4=(79-6)*2=146", 146, 4),
        ("10*2=20; 75*4=300-20=280", 280, 4),
        ("75*4-10*2-6\n=300-20-6\n=274", 274, 5),
        ("75*4-10*2-6 =\n300-20-6 =\n274", 274, 5),
        ("75*4-10*2-6 =\n= 300-20-6 =\n= 274", 274, 5),
        ("274 =\n75*4-10*2-6", 274, 5),
        ("75*4=\n10*2=\n300-20=", 280, 4),
        ("75*4=300\r\n10*2=20\r\n\r\n300-20-6=274\r\n", 274, 5),
        ("75*4=300, 10*2=20, 300-20", 280, 4),
        ("75*4\u2028300-6", 294, 3),
        ("6+4=10; 10*10=100", 100, 3),
        ("6+4=10; 10*75", 750, 3),
        ("7+2=9; 75*4", 300, 2),
        ("2-7=-5; -5+75=70", 70, 3),
        ("2-7=-5; 75 - -5=80", 80, 3),
        ("2-7=-5+75=70", 70, 3),
        ("75*4=300.", 300, 2),
        ("75*4=300. 300-6=294.\n", 294, 3),
        ("75 Times 4 is 300, then 300 take away 6 makes 294", 294, 3),
        ("6 divided by 2 plus 75", 78, 3),
        ("Answer: 75*4", 300, 2),
        ("10*2=20\nanswer = 75*4-20", 280, 4),
        ("75*4=300\nThe answer is 300.", 300, 2),
        ("75*4 Answer: 300", 300, 2),
        ("6*(answer: 75+4)", 474, 3),
        ("75*4\n=\n\n300-6", 294, 3),
    ],
)
def test_a_clear_answer_is_taken(text, result, numbers_used):
    marking = mark(text, HAND, WHOLE)
    assert (marking.result, marking.numbers_used, marking.problems) == (result, numbers_used, ())


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("", "EMPTY", ""),
        (" \u200b=\n", "EMPTY", " \u200b=\n"),
        ("75*", "SYNTAX", "*"),
        ("*75", "SYNTAX", "*"),
        ("75+*4=79", "SYNTAX", "*"),
        ("7 5*4", "SYNTAX", "7 5"),
        ("75/(10*4-2=2", "SYNTAX", "("),
        ("75+4)*6=474", "SYNTAX", ")"),
        ("[75+4)*6", "SYNTAX", ")"),
        ("75*()", "SYNTAX", "()"),
        ("I do not know", "SYNTAX", "I do not know"),
        ("75*four=300", "SYNTAX", "four"),
        ("75+10 over 4", "SYNTAX", "over"),
        ("75\x004", "SYNTAX", "\x00"),
        ("7\u20635", "SYNTAX", "7\u20635"),
        ("7,5", "AMBIGUOUS", "7,5"),
        ("1,000", "AMBIGUOUS", "1,000"),
        ("75 ,4", "AMBIGUOUS", "75 ,4"),
        ("75*4=300,10*2=20; 300-20=280", "AMBIGUOUS", "300,10"),
        ("75 . 4", "AMBIGUOUS", "."),
        ("75. 4=300", "AMBIGUOUS", "."),
        ("10/4(6+2)", "AMBIGUOUS", "4("),
        ("75/(6+4)2", "AMBIGUOUS", "(6+4)2"),
        ("10**2", "NOT_ALLOWED", "**2"),
        ("10^3=1000; 1000-6", "NOT_ALLOWED", "^3"),
        ("75/10²", "NOT_ALLOWED", "²"),
        ("75//10=7", "NOT_ALLOWED", "//"),
        ("7.5*10", "NOT_ALLOWED", "7.5"),
        ("½*10", "NOT_ALLOWED", "½"),
        ("4!+6=30", "NOT_ALLOWED", "!"),
        ("√4*75=150", "NOT_ALLOWED", "√"),
        ("-4+75=71", "NOT_ALLOWED", "-"),
        ("75*-4", "NOT_ALLOWED", "-"),
        ("-(4-75)=71", "NOT_ALLOWED", "-"),
        ("+75", "NOT_ALLOWED", "+"),
        ("75*3", "NUMBER_NOT_DEALT", "3"),
        ("7\u200b5\u200b*\u200b3\u200b", "NUMBER_NOT_DEALT", "3"),
        ("274=274", "NUMBER_NOT_DEALT", "274"),
        ("75*4=300-26=274", "NUMBER_NOT_DEALT", "26"),
        ("75*4+4", "NUMBER_REUSED", "4"),
        ("6*4=24; 24*24=576", "NUMBER_REUSED", "24"),
        ("75*4=300+4=304", "NUMBER_REUSED", "4"),
        ("75*4=300; 75+2", "NUMBER_REUSED", "75"),
        ("75*4-6=300-6=294; 300+294", "NUMBER_NOT_DEALT", "300"),
        ("300=75*4=300; 300+300", "NUMBER_REUSED", "300"),
        ("2-7=-5; -5*-5", "NUMBER_REUSED", "-5"),
        ("75/10*4", "INEXACT_DIVISION", "75/10"),
        ("75/10=7; 7*4=28", "INEXACT_DIVISION", "75/10"),
        ("75/10=15/2", "INEXACT_DIVISION", "75/10"),
        ("2+75/(10-6-4)", "DIVISION_BY_ZERO", "75/(10-6-4)"),
        ("75*4=274", "WRONG_ARITHMETIC", "274"),
        ("274=75*4", "WRONG_ARITHMETIC", "274"),
        ("75*4=\n301", "WRONG_ARITHMETIC", "301"),
        ("75*4=310-6=304", "WRONG_ARITHMETIC", "310"),
        ("75*4=310; 310-6=304", "WRONG_ARITHMETIC", "310"),
        ("75*4-6=310-6=304", "WRONG_ARITHMETIC", "310-6"),
        ("75*4-10*2-6=300-20-6=275", "WRONG_ARITHMETIC", "275"),
    ],
)
def test_one_mistake_is_one_problem(text, code, place):
    assert faults(text) == [(code, place)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # An error between an operand and a sign hides nothing.
        ("75?*4=301", [("SYNTAX", "?"), ("WRONG_ARITHMETIC", "301")]),
        ("75*?4=301", [("SYNTAX", "?")]),
        # An error after a divisor may belong to it.
        ("75/10 or 4", [("SYNTAX", "or")]),
        ("75/7.5(6+4)", [("NOT_ALLOWED", "7.5")]),
        # The signs before an error are still worked out.
        ("75/10+oops 4", [("INEXACT_DIVISION", "75/10"), ("SYNTAX", "oops")]),
        # A side of nothing but errors is no side, so the result before it stands.
        ("75*4=half; 301-6", [("SYNTAX", "half"), ("NUMBER_NOT_DEALT", "301")]),
        ("75*(half)", [("SYNTAX", "half")]),
        ("-7.5", [("NOT_ALLOWED", "7.5")]),
        ("2-7=-$5", [("SYNTAX", "$")]),
        ("75*--4", [("SYNTAX", "-")]),
        ("-0", [("NOT_ALLOWED", "-"), ("NUMBER_NOT_DEALT", "0")]),
        ("-√4", [("NOT_ALLOWED", "-"), ("NOT_ALLOWED", "√")]),
        ("-Answer: 75*4", [("NOT_ALLOWED", "-")]),
        ("#) Answer: 75*4", [("SYNTAX", "#"), ("SYNTAX", ")")]),
        ("Half the answer is twice 75*4", [("SYNTAX", "Half the answer is twice")]),
        # A line that breaks off after its = runs into the next.
        ("2-7=-\n5", [("SYNTAX", "-")]),
        ("2-7\n=-\n5", [("SYNTAX", "-")]),
        # After lines that may have run together, 3 is not looked for but the power is seen.
        ("75*4=300 10*2\n3+7^2", [("SYNTAX", "300 10"), ("NOT_ALLOWED", "^2")]),
        ("7 5*4\n3+3", [("SYNTAX", "7 5"), ("NUMBER_NOT_DEALT", "3")]),
    ],
)
def test_reading_goes_on_after_an_error(text, expected):
    assert faults(text) == expected


def test_all_problems_come_at_once_in_order():
    assert faults("3+75/10+2^2+75-") == [
        ("NUMBER_NOT_DEALT", "3"),
        ("INEXACT_DIVISION", "75/10"),
        ("NOT_ALLOWED", "^2"),
        ("NUMBER_REUSED", "75"),
        ("SYNTAX", "-"),
    ]


def test_only_the_first_ten_problems_are_given():
    text = "+".join(map(str, range(11, 31)))
    assert faults(text) == [("NUMBER_NOT_DEALT", str(number)) for number in range(11, 21)]


@pytest.mark.parametrize(
    ("text", "place"), [("2-7-4+75", "2-7"), ("75+(10-6-4)", "10-6-4"), ("2-7=-5; -5*4", "2-7")]
)
def test_a_step_that_is_not_positive_is_reported_once(text, place):
    assert faults(text, rules=POSITIVE) == [("STEP_NOT_POSITIVE", place)]


@pytest.mark.parametrize(
    "text",
    [
        "8/(3-8/3)",
        "8/(3-8/3) = 8/(1/3) = 24",
        "3-8/3=1/3; 8/(1/3)=24",
        "1/3=3-8/3; 8/(1/3)=24",
        "3-8/3=2/6; 8/(2/6)=24",
        "8/3=8/3; 3-8/3=1/3; 8 ÷ 1/3=24",
    ],
)
def test_a_fraction_can_be_used_again(text):
    assert mark(text, [3, 3, 8, 8], TWENTY_FOUR)[:2] == (24, 4)


def test_a_fraction_is_a_result_once_and_then_a_division():
    for text in ["8/3=8/3; (8/3)*8/3", "8/3=8/3; 8/3=8/3; 8/3*8/3", "8/3=8/3*8/3=64/9"]:
        assert mark(text, [3, 3, 8, 8], TWENTY_FOUR)[:2] == (Fraction(64, 9), 4)
    assert faults("8/3=8/3; 8/3*8/3", [8, 3], FRACTIONS) == [
        ("NUMBER_REUSED", "8"),
        ("NUMBER_REUSED", "3"),
    ]


def test_an_equal_fraction_of_other_cards_is_a_division():
    assert mark("1/2=1/2; 3/6+1/2", [1, 2, 3, 6], TWENTY_FOUR)[:2] == (1, 4)


def test_dividing_by_a_fraction_without_brackets_or_spaces_is_ambiguous():
    assert faults("3-8/3=1/3; 8/1/3=24", [3, 3, 8, 8], TWENTY_FOUR) == [("AMBIGUOUS", "1/3")]


def test_a_whole_result_is_an_int():
    assert type(mark("7/2*4", HAND, FRACTIONS).result) is int


def test_every_number_must_feed_the_last_line():
    (problem,) = mark("4+3=7; 4*6=24", [4, 3, 4, 6], TWENTY_FOUR).problems
    assert problem.code is ProblemCode.NUMBERS_UNUSED
    assert problem.message.endswith("Find a place for 4 and 3.")
    assert mark("4*6=24*(4-3)=24", [4, 3, 4, 6], TWENTY_FOUR)[:2] == (24, 4)


def test_a_mistyped_card_is_not_also_an_unused_one():
    assert faults("4*6*(4-2)", [4, 3, 4, 6], TWENTY_FOUR) == [("NUMBER_NOT_DEALT", "2")]


def test_steps_are_those_that_feed_the_answer_in_the_order_written():
    steps = mark("10*2=20; 7+6=13; 75*4=300; 300-20", HAND, WHOLE).steps
    assert list(map(str, steps)) == ["10 * 2 = 20", "75 * 4 = 300", "300 - 20 = 280"]


def test_strict_notation_takes_one_plain_expression():
    assert mark(" (75 + 04)\t* 6\r\n", HAND, WHOLE, strict=True).result == 474


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("75×4", ["×"]),
        ("75x4", ["x"]),
        ("6:2", [":"]),
        ("７５*4", ["７５"]),
        ("75\u200b*4", ["\u200b"]),
        ("[75+4]*6", ["[", "]"]),
        ("6(75+4)", ["("]),
        ("(75+4)6", ["6"]),
        ("75*4=300", ["="]),
        ("75*4\n300-6", ["\n"]),
        ("75*4.", ["."]),
        ("10^2", ["^2"]),
    ],
)
def test_strict_notation_refuses_the_rest(text, places):
    assert faults(text, strict=True) == [("NOT_ALLOWED", place) for place in places]


@pytest.mark.parametrize(
    ("longest", "too_long"),
    [
        ("75".ljust(1000), "75".ljust(1001)),
        ("75", "(" * 4 * 2**20),
        ("75" + "=75" * 99, "75" + "=75" * 100),
        ("75".zfill(40), "75".zfill(41)),
        ("(" * 50 + "75" + ")" * 50, "(" * 51 + "75" + ")" * 51),
    ],
    ids=["characters", "a whole request", "numbers", "digits", "depth"],
)
def test_limits(longest, too_long):
    assert mark(longest, HAND, WHOLE).result == 75
    assert [code for code, _ in faults(too_long)] == ["TOO_LONG"]


def test_the_first_limit_to_be_passed_is_the_one_reported():
    assert faults("(1+" * 120) == [("TOO_LONG", "(")]
    assert faults("9" * 41 + "(" * 51) == [("TOO_LONG", "9" * 41)]


@pytest.mark.parametrize("piece", ["(", "-(", "?(", "-?(0", ")", "=", "-", "=.", "-=.,", "a ", "!"])
def test_a_thousand_characters_of_one_error_are_refused(piece):
    assert faults(piece * (1000 // len(piece)))


@pytest.mark.parametrize(
    ("text", "operations", "places"),
    [
        ("75 + 10 - 4", "+-", []),
        ("75 + 10 * 4", "+-", ["10 * 4"]),
        ("4(75 + 2)", "+-", ["4(75 + 2)"]),
        ("75 divided by 10", "+-*", ["75 divided by 10"]),
        ("10 x 4 = 40; 75 - 40 = 35; 35 : 7", "-", ["10 x 4", "35 : 7"]),
        ("75 - (4 - 10)", "-", []),
        ("10 + 6 + 4 = 2 * 10 = 20", "+", []),
    ],
)
def test_an_operation_that_is_off_is_reported_once_for_each_use(text, operations, places):
    found = faults(text, rules=StepRules(operations=operations))
    assert found == [("NOT_ALLOWED", place) for place in places]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("10 - 6 - 4 + 75", []),
        ("4 - 10 - 2 + 75", ["4 - 10"]),
        ("10 - 6 - 4 - 2 + 75", ["10 - 6 - 4 - 2"]),
        ("2 - 7 = -5; -5 + 75", ["2 - 7"]),
    ],
)
def test_without_negatives_a_step_may_still_make_zero(text, places):
    found = faults(text, rules=StepRules(allow_negatives=False))
    assert found == [("STEP_NEGATIVE", place) for place in places]
