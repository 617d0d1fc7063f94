"""Working as people and their tools really write it, kind by kind."""

import re

import pytest

from numdeck_service import load_game, messages
from numdeck_service.messages.languages import TAGS, load
from numdeck_service.numbers_game.answers import mark, words
from numdeck_service.numbers_game.steps import StepRules
from tests.numbers_game.answers.test_forms import HAND, TWENTY_FOUR, WHOLE, faults

WORKING = "75*4=300\n300-6=294\n"
FIFTHS = [1, 5, 5, 5]

MAKE_294 = {
    "a summary": [
        f"{WORKING}Answer: 75*4-6=294",
        f"{WORKING}75*4-6=294",
        f"{WORKING}So the answer is (75*4)-6 = 294.",
        f"{WORKING}Answer:\n294=75*4-6\nFinal answer: 294",
        f"{WORKING}Answer: 300-6=294",
        f"{WORKING}Answer: 75*4=300-6=294",
        "75*4=300\nAnswer: 75*4-6",
        f"Answer: 75*4-6=294\n{WORKING}",
        f"{WORKING}Answer: 294 (75*4-6)",
        f"{WORKING}**Answer:** 75*4-6=**294**",
        *(f"{WORKING}{label} 294" for label in ["Ans.", "R:", "Answer -", "Die Antwort lautet"]),
        "75*4=300-6=294 Answer: 75*4-6=294",
    ],
    "numbered steps": [
        "1. 75*4=300\n2. 300-6=294",
        "1. 75*4=300\n1. 300-6=294",
        "1.75*4=300\n2.300-6=294",
        "1: 75*4=300\n2: 300-6=294",
        "(1) 75*4=300 (2) 300-6=294",
        "1) (75 * 4)=300 2) 300-6=294",
        "a) 75*4=300 b) 300-6=294",
        "① 75×4=300 ② 300-6=294",
        *(f"1{end}75*4=300\n2{end}300-6=294" for end in ["- ", "-", "°) ", "/ ", ".- ", "、"]),
        "(1)75×4=300(2)300-6=294",
        "[1] 75*4=300\n[2] 300-6=294",
        "・75×4=300\n・300-6=294",
        "- 75*4=300\n- 300-6=294\n- Answer: 294",
        "• 75*4=300\n• 300-6=294",
        "• 75*4=300\n  - 300-6=294",
        "Steps:\nStep 1: 75*4=300\nStep 2 - 300-6=294",
        "1. Schritt: 75·4=300\n2. Schritt: 300-6=294",
    ],
    "joined lines": [
        *(f"75*4=300{joint}300-6=294" for joint in [" ", "\t", "→", " -> ", " => ", " & ", "! "]),
        *(f"75*4=300{joint}300-6=294" for joint in [" / ", " | ", " > ", " ---> "]),
        "75*4=300, and 300-6=294",
        "75*4=300. Then 300-6",
        "75*4 → 300 → 300-6 → 294",
        "300=75*4 294=300-6",
        "75*4=300 (300-6)=294",
        "75*4=300 300-6",
    ],
    "going on": [
        "75*4\n-6",
        "75*4=300\nAns-6=294",
        "75\n*4\n-6\n=294",
        "75*4=300, -6=294",
        "75*4 -> 300 -> -6 -> 294",
        "75*4=300 and then subtract 6",
        "1) 75*4=300\n2) -6=294\nAnswer: 75*4-6",
    ],
    "punctuation": ["75×4＝300。300－6＝294。", "「75×4」ｰ6＝294！", "75╳4⁃6=294 ✓", "〔75･4〕−6"],
    "LaTeX": [
        r"$75\times4-6=294$",
        r"\[ 75 \times 4 = 300 \] \[ 300 - 6 = \boxed{294} \]",
        r"\begin{align*} 75\cdot 4 &= 300 \\ 300-6 &= 294 \end{align*}",
        r"\text{Answer: }\left[75\,\ast\,4\right]-\mathbf{6}",
        r"First, $75 \times 4 = 300$. Then, \( 300 - 6 = 294 \). Answer: $\boxed{294}$",
        r"\[\begin{gathered} 75 \times 4 = 300 \hfill \\[4pt] 300 - 6 = 294 \end{gathered}\]",
        r"{\displaystyle {\rm{75}} \times 4{\text{ }} - {\text{6 = 294}}}",
        r"\displaylines{75\times4=300\\ -6=294}",
    ],
    "AsciiMath": ["`75 xx 4 - 6`", "(:75 cdot 4:) - 6"],
    "words": [
        "75 multiplied by 4 gives 300, so 300 minus 6 is equal to 294",
        "75 MAL 4 ist gleich 300 und anschließend 300 weniger 6",
        "75 por 4 son 300 y después menos 6 da 294",
        "75 multiplie par 4 ca fait 300 puis : 300 moins 6",
        "La re\u0301ponse est 75 multiplié par 4 moins 6",
        "Losung: 75 times 4 menos 6",
    ],
}


@pytest.mark.parametrize(
    "text", [pytest.param(t, id=f"{kind}: {t}") for kind, texts in MAKE_294.items() for t in texts]
)
def test_each_way_of_writing_the_same_working(text):
    marking = mark(text, HAND, WHOLE)
    assert list(map(str, marking.steps)) == ["75 * 4 = 300", "300 - 6 = 294"], marking.problems
    assert mark(text, HAND, WHOLE, strict=True).problems


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("10*2=20; 75*4=300; 300-20=280; 280-6=274; Answer: 300-20-6", 274),
        ("75+4\n*6", 474),
        ("(1) 75(2) +4", 154),
        ("75*4\n*2\n-(6+7)", 587),
        ("75·4=300, dann :10=30", 30),
        ("75 por 4 dividido por 10", 30),
        ("10*7=70 (4+2)=420", 420),
        ("10*7=70 (4+2)*70=420", 420),
        (r"\(75+4\)\*6", 474),
        (r"\boxed{75+4}\times6", 474),
        (r"{75+4}\times6", 474),
        (r"\[{\text{75 + 4}} \times {\text{6}}\]", 99),
        (r"\mathrm{75+4}\times6", 99),
        (r"\dfrac{75\times4}{\frac{10}{2}}", 60),
        (r"\frac{75+7} {2}", 41),
        (r"\frac62+75", 78),
        (r"6\frac{75+7}{2}", 246),
        ("frac(75 xx 4)(10) -: 2", 15),
    ],
)
def test_what_a_form_holds_together_stays_together(text, result):
    assert mark(text, HAND, WHOLE).result == result


@pytest.mark.parametrize(
    "text",
    [
        "1/5=.2; 5-.2=4.8; 4.8*5=24.0",
        "1/5=0.2 5-0.2=4.8 4.8*5=24",
        "1:5=0,2, 5-0,2=4,8, 4,8·5=24",
        "0.2=1/5; 5-1/5=4.8*5=24",
        "5*(5-1/5)=5*4.8=24",
        "1/5=⅕; 5-⅕=4⅘; 4 4/5*5=24",
        r"\frac15=0{,}2\\5-0{,}2=4\frac45\\4\frac{4}{5}\cdot5=24",
        "1) 1/5=0.2\n2) 5-0.2=4.8\n3) *5=24\nAnswer: (5-1/5)*5=24",
    ],
)
def test_a_fraction_may_be_written_as_a_decimal_or_a_mixed_number(text):
    assert mark(text, FIFTHS, TWENTY_FOUR)[:2] == (24, 4)


def test_a_negative_fraction_may_be_too():
    for text in ["1/5-5=-4.8; -4.8*5", r"1/5-5=-\frac{24}{5}; -4 4/5*5"]:
        assert mark(text, FIFTHS, TWENTY_FOUR).result == -24


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("5*(5-0.2)", "NOT_ALLOWED", "0.2"),
        ("1.0*5*5-5", "NOT_ALLOWED", "1.0"),
        ("5*4 4/5", "NOT_ALLOWED", "4 4/5"),
        ("5*(5-1/5)=5*4.7=24", "WRONG_ARITHMETIC", "5*4.7"),
        ("1/5=0.2; 0.2*0.2*5*5", "NUMBER_REUSED", "0.2"),
        ("1/5=0.3; 5-0.3=4.7; 4.7*5=23.5", "WRONG_ARITHMETIC", "0.3"),
    ],
)
def test_a_decimal_or_mixed_number_is_only_ever_a_result(text, code, place):
    assert faults(text, FIFTHS, TWENTY_FOUR) == [(code, place)]


@pytest.mark.parametrize(
    ("text", "slips"),
    [
        ("310=75*4=301", ["300, not 310.", "300, not 301."]),
        ("294=75*4=300-6=295", ["294, not 295."]),
    ],
)
def test_a_leading_result_is_held_to_the_calculation_and_not_to_a_later_slip(text, slips):
    problems = mark(text, [75, 4, 6], StepRules()).problems
    assert [problem.message.partition("it makes ")[2] for problem in problems] == slips


def test_a_rounded_decimal_is_one_slip():
    [problem] = mark("8/3=2.67; 3-2.67=0.33; 8/0.33=24", [3, 3, 8, 8], TWENTY_FOUR).problems
    assert problem.message == "Check your working: it makes 8/3, not 2.67."
    with messages.in_language("de"):
        assert "2,67" in problem.message


def test_the_result_that_was_made_tells_thousands_from_a_decimal():
    rules = StepRules(allow_fractions=True)
    assert mark("25*45=1,125", [25, 45], rules).result == 1125
    assert mark("9/8=1,125", [9, 8], rules).steps[0].result == "9/8"


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        (f"{WORKING}Answer: 75*4-7=294", "WRONG_ARITHMETIC", "294"),
        (f"{WORKING}Answer: 75*4-7=293", "WRONG_ARITHMETIC", "75*4-7=293"),
        (f"{WORKING}75*4-6=295", "WRONG_ARITHMETIC", "295"),
        (f"{WORKING}Answer: 295", "WRONG_ARITHMETIC", "295"),
        (f"{WORKING}Answer: 300", "WRONG_ARITHMETIC", "300"),
        (f"{WORKING}Answer: 75*4-3*2=294", "NUMBER_NOT_DEALT", "3"),
        (f"{WORKING}Answer: 75*4-4-2=294", "NUMBER_REUSED", "4"),
        (f"{WORKING}Answer: (75*4-6=294", "SYNTAX", "("),
        ("75*4=310\n310-6=304\nAnswer: 75*4-6=304", "WRONG_ARITHMETIC", "310"),
        (f"{WORKING}75*4+6", "WRONG_ARITHMETIC", "75*4+6"),
        ("75*4=300\nAnswer: 300+4=304", "NUMBER_REUSED", "4"),
        ("75*4=310; 300-6=294", "WRONG_ARITHMETIC", "310"),
        ("75*6=300; 300-6=294", "WRONG_ARITHMETIC", "300"),
        ("75*4=310\n75*4=300\n300-6=294", "WRONG_ARITHMETIC", "310"),
        ("75*4=310-6=294", "WRONG_ARITHMETIC", "310"),
        ("75*4-10*2-6=300-21-6=274", "WRONG_ARITHMETIC", "300-21-6"),
        ("76*4=300", "NUMBER_NOT_DEALT", "76"),
        ("75*4=300; 30-6=294", "NUMBER_NOT_DEALT", "30"),
        ("1) 75*4=301\n2) 301-6=295", "WRONG_ARITHMETIC", "301"),
        ("10*7=71 71*4=284", "WRONG_ARITHMETIC", "71"),
        ("75*4=300\n-6=295", "WRONG_ARITHMETIC", "295"),
        ("75*4=300\n- 3=297", "NUMBER_NOT_DEALT", "3"),
        ("75*4 → 10", "WRONG_ARITHMETIC", "10"),
        ("75*4=301!", "WRONG_ARITHMETIC", "301"),
        ("75*4=300 whereupon 10*2=20; 300-20=280", "SYNTAX", "whereupon"),
        ("75*4 yields 300", "SYNTAX", "yields"),
        ("75/10=7.5; 7.5*4=30", "INEXACT_DIVISION", "75/10"),
        (
            "75/10=7.5; 7.5*7=52.5; 52.5+6=58.5; 58.5+4=62.5; 62.5+2=64.5",
            "INEXACT_DIVISION",
            "75/10",
        ),
        ("75/10=7 1/2", "INEXACT_DIVISION", "75/10"),
        (r"75\times\frac{4}{10}", "INEXACT_DIVISION", r"\frac{4}{10}"),
        (r"\left(75\cdot3\right)", "NUMBER_NOT_DEALT", "3"),
        (r"10^{3}", "NOT_ALLOWED", "^{3}"),
        (r"\sqrt{4}\cdot75", "NOT_ALLOWED", r"\sqrt"),
        (r"75\pi4", "SYNTAX", r"\pi"),
    ],
)
def test_one_slip_is_one_problem(text, code, place):
    assert faults(text) == [(code, place)]


def test_two_slips_are_two_problems():
    assert faults("75*4=310; 310-4=306") == [("WRONG_ARITHMETIC", "310"), ("NUMBER_REUSED", "4")]
    assert faults("75*3=226") == [("NUMBER_NOT_DEALT", "3"), ("WRONG_ARITHMETIC", "226")]


@pytest.mark.parametrize(
    "text",
    ["75*4=300; 75*4-6", "75*4=300\nAnswer: 300+75*4=600", "75*4=300; 75*4=300; 300+300"],
)
def test_a_second_go_at_the_cards_is_no_summary(text):
    assert {code for code, _ in faults(text)} == {"NUMBER_REUSED"}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("8-4=4\n4*6=24\nAnswer: (8-4)*6=24", "NUMBERS_UNUSED"),
        ("8-4=4\n4*6=24\n(8-4)*6", "NUMBERS_UNUSED"),
        ("8-4=4\nAnswer: (8-4)*6=24", "NUMBERS_UNUSED"),
        ("8-4=4\nCheck: 8-4=4\n4*6=24", "NUMBERS_UNUSED"),
        ("Answer: (8-4)*6=24\n8-4=4\n4*6=24", "NUMBERS_UNUSED"),
        ("8-4=4\n4*6=24\nAnswer: (8-(8-4))*6=24", "NUMBER_REUSED"),
    ],
)
def test_a_summary_cannot_bring_in_a_spare_copy(text, code):
    assert [found for found, _ in faults(text, [8, 8, 4, 6], TWENTY_FOUR)] == [code]


def test_a_summary_of_other_cards_may_leave_cards_unused_too():
    found = faults("8-4=4\nAnswer: 6-2=4", [8, 6, 4, 2, 1], TWENTY_FOUR)
    assert {code for code, _ in found} == {"NUMBERS_UNUSED"}
    found = faults("8*4=32\nAnswer: 8*(6-2)=32", [8, 6, 4, 2, 1], TWENTY_FOUR)
    assert {code for code, _ in found} == {"NUMBER_REUSED", "NUMBERS_UNUSED"}


def test_a_labelled_line_may_finish_the_working_in_another_order():
    assert mark("1*4=4\nAnswer: 1*1*4*6=24", [1, 1, 4, 6], TWENTY_FOUR).result == 24


def test_a_step_that_is_written_twice_is_taken_twice():
    assert mark("8-4=4\n8-4=4\n4*6=24", [8, 8, 4, 6], TWENTY_FOUR)[:2] == (24, 4)


def test_a_summary_of_other_cards_is_told_which_to_use():
    [problem] = mark(f"{WORKING}Answer: 75*(6-2)-10+4=294", HAND, WHOLE).problems
    assert problem.message == "This line must use the same cards as your working: 75, 6 and 4."


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("75 and 4", "SYNTAX", "and"),
        ("7*6=42. 10-2", "AMBIGUOUS", "."),
        ("75*4=300 y 6", "SYNTAX", "y"),
        ("75*4=300 6+4", "SYNTAX", "300 6"),
        (r"$75\times4$ $10+7$", "SYNTAX", "4$ $10"),
        (r"\(75+4\)*6", "SYNTAX", "\\"),
        ("7，6", "AMBIGUOUS", "7，6"),
        (r"7\frac{6}{2}", "SYNTAX", r"7\frac{6}{2}"),
        ("-6=294", "NOT_ALLOWED", "-"),
        ("75*4=300\nAnswer: -6", "WRONG_ARITHMETIC", "-6"),
        ("- 4+75", "NOT_ALLOWED", "-"),
        ("4+2=6!*7", "NOT_ALLOWED", "!"),
        ("Answer: 4!", "NOT_ALLOWED", "!"),
        ("1:2", "NUMBER_NOT_DEALT", "1"),
        ("75*4=300.0", "NOT_ALLOWED", "300.0"),
    ],
)
def test_what_only_looks_like_a_new_form_is_refused(text, code, place):
    assert faults(text)[0] == (code, place)


@pytest.mark.parametrize("tag", TAGS)
def test_the_last_hint_is_a_legal_answer(tag):
    with messages.in_language(tag):
        working = load_game("countdown").hint(HAND, 274, level=4).text
    assert mark(working, HAND, WHOLE).result == 274


def test_no_word_means_two_things():
    kinds = [
        "plus",
        "minus",
        "times",
        "divided_by",
        "equals",
        "then",
        "so",
        "and",
        "step",
        "answer",
    ]
    listed = [word for kind in kinds for word in messages.spellings(f"words.{kind}")]
    assert len(listed) == len(set(listed))


def test_each_operation_word_of_each_language_is_read():
    results = {"+": 8, "-": 4, "*": 12, "/": 3}
    signs = {word: symbol for word, symbol in words.meanings().items() if symbol in results}
    assert {"mal", "por", "fois", "times"} <= set(signs)
    for word, symbol in signs.items():
        assert mark(f"6 {word.upper()} 2", HAND, WHOLE).result == results[symbol], word


@pytest.mark.parametrize("tag", TAGS)
def test_no_advice_is_to_delete_anything(tag):
    deleting = (
        r"take\b.* out|remove|delete|entfern|lösch|streich|quita|borra|elimin|enl.v|supprim|retire"
    )
    _, _, translations, ids = load(tag)
    advice = [translations.gettext(each) for each in ids if each.startswith("answer.")]
    assert [each for each in advice if re.search(deleting, each, re.IGNORECASE)] == []
