"""Remarks, which are passed over, and thousands separators."""

import pytest

from numdeck_service import messages
from numdeck_service.numbers_game.answers import mark
from tests.numbers_game.answers.test_forms import HAND, WHOLE, faults
from tests.numbers_game.answers.test_properties import every_rule_mix, written_answers
from tests.numbers_game.answers.writing import text_of


@pytest.mark.parametrize(
    "text",
    [
        *(f"{words}75*4-6" for words in ["I did ", "I think it is: ", "j'ai fait ", "😀", "q) "]),
        *(f"75*4-6{words}" for words in [" I think", " is my answer", "?", "👍🏽", " (easy)"]),
        *(
            f"75*4-6=294 {smiley}"
            for smiley in [":)", ":-)", ";)", ":(", ":D", ":P", "=)", ":/", "xD", "<3", "^^", ":))"]
        ),
        *(f"{left}75*4-6=294{right}" for left, right in ['""', "''", "“”", "„“", "«»"]),
        *(f"75*4-6=294{words}" for words in [" 2 away", ", 2 away", " - 2 away", ", off by 2"]),
        "75*4-6=294 which is 2 away from the target",
        "75*4-6=294 (2 under 296)",
        "75*4-6=294 (so close!) :(",
        "75*4-6=294 (well-done me)",
        "75*4-6=294!😀",
        "75*4-6=294, so I got 294",
        "75*4-6=294 (2nd try) (1 over) (so close :))",
        "75*4-6=294 :( sorry",
        "75*4-6=294, 2 away from 296",
        "75*4=300\nthat leaves 10 7 6 2\n300-6",
        "La respuesta del ejercicio es 75x4-6=294",
        "75*4-6, so I got 294",
        "75*4 (easy) -6",
        "(try 1) 75*4=300 (next) 300-6=294 (finally!)",
        "75*4=300 (left: 300, 10, 7, 6, 2) 300-6=294",
        "Target: 294\nNumbers: 75 10 7 6 4 2\n75*4-6",
        "I did 75*4=300 and then I did 300-6=294 but I am not sure",
        "Start with 75, times 4, that makes 300, minus 6",
        "● 75*4=300\n● 300-6=294",
        r"$75\times4-6$ :)",
    ],
)
def test_a_remark_is_passed_over(text):
    marking = mark(text, HAND, WHOLE)
    assert list(map(str, marking.steps)) == ["75 * 4 = 300", "300 - 6 = 294"], marking.problems
    assert mark(text, HAND, WHOLE, strict=True).problems


def test_one_card_among_words_is_an_answer():
    assert mark("I will just use 75, sorry", HAND, WHOLE).result == 75


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("I give up :(", "SYNTAX", "I give up :("),
        ("(no idea)", "SYNTAX", "no idea"),
        ("75 plsu 4", "SYNTAX", "plsu"),
        ("6(75 plsu 4)", "SYNTAX", "plsu"),
        ("75*4=300, 300 les 6", "SYNTAX", "les"),
        ("75*4 minus six", "SYNTAX", "six"),
        ("75*4=300 minus six", "SYNTAX", "six"),
        ("10*7=70, six times 4", "SYNTAX", "six"),
        ("75*4=300, take 6 away", "SYNTAX", "take 6 away"),
        ("75*4-7 - 2 away", "SYNTAX", "2 away"),
        ("75*4O", "SYNTAX", "O"),
        ("75*4 m²", "SYNTAX", "m²"),
        ("75*4°", "SYNTAX", "°"),
        ("75*4 (I took 2 away)", "SYNTAX", "I took 2 away"),
        ("75*4 (I took 2 goes)", "SYNTAX", "I took"),
        ("(I made 300) 300-6", "NUMBER_NOT_DEALT", "300"),
        ("75*4=300\nknock off 6", "SYNTAX", "knock off"),
        ("75*4=300\nThe answer I got is 294", "SYNTAX", "The answer I got is"),
        ("75*4=300-6 off", "SYNTAX", "6 off"),
        ("10 off 75*4", "SYNTAX", "off"),
        ("6 away from 75*4", "SYNTAX", "6 away from 75"),
        ("6 short of 75*4", "SYNTAX", "6 short of"),
        ("sqr(75*4)", "SYNTAX", "sqr"),
        ("⌊75*4⌋", "SYNTAX", "⌊"),
        ("75*4-6\nI got 295", "WRONG_ARITHMETIC", "295"),
        ("75*4 and got 310, then 300-6", "WRONG_ARITHMETIC", "310"),
        ("I made 300, 300-6", "NUMBER_NOT_DEALT", "300"),
        ("75*4, that makes 301", "WRONG_ARITHMETIC", "301"),
        ("75*4=300\nAnswer: about 295 I think", "WRONG_ARITHMETIC", "295"),
        ("I did 75*4=301 (easy)", "WRONG_ARITHMETIC", "301"),
        ("I did 75*4! Easy", "NOT_ALLOWED", "!"),
    ],
)
def test_a_remark_hides_no_arithmetic(text, code, place):
    assert faults(text)[0] == (code, place)


@pytest.mark.parametrize("form", ["{} 75*4", "75*4 {}", "75*4=300 ({})", "75*4=300, and I {} it"])
def test_no_word_that_may_be_an_operation_is_a_remark(form):
    listed = {word.replace("*", "ing") for word in messages.spellings("words.operations")}
    assert {"half", "wurzel", "mitad", "racine"} <= listed
    assert [word for word in listed if not mark(form.format(word), HAND, WHOLE).problems] == []


@every_rule_mix
def test_a_remark_changes_no_mark(rules):
    for rng, pieces, cards, _ in written_answers(11, rules, 200):
        hand, text = rng.choice([cards, cards[1:]]), text_of(pieces)
        remarked = rng.choice(["", "My go:\n", "(I like 7)\n"]) + text
        remarked += rng.choice([" (1 away)", " :)", ", not bad", "\nThat was 2 away"])
        assert mark(remarked, hand, rules)[:3] == mark(text, hand, rules)[:3], (remarked, hand)


@pytest.mark.parametrize("separator", ",. \u202f")
@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("75*10*2=1_500", 1500),
        ("1_500=75*10*2", 1500),
        ("75*10*2=1_500/4=375", 375),
        ("75*10*2; 1_500/4", 375),
        ("75*10*2=1_500; 1500/4", 375),
        ("75*10*7*6=31_500 31_500/4=7_875", 7875),
    ],
)
def test_a_result_that_was_made_may_have_thousands_separators(text, result, separator):
    assert mark(text.replace("_", separator), HAND, WHOLE).result == result


@pytest.mark.parametrize(
    ("text", "hand", "code", "place"),
    [
        ("1,500/4", HAND, "AMBIGUOUS", "1,500"),
        ("1,000*2", [1000, 2], "AMBIGUOUS", "1,000"),
        ("1.000*2", [1000, 2], "NOT_ALLOWED", "1.000"),
        ("75*10*2=1,400", HAND, "AMBIGUOUS", "1,400"),
        ("75*10*2=15,00", HAND, "AMBIGUOUS", "15,00"),
        ("75*10*2=1,500; 1,500/4=376", HAND, "WRONG_ARITHMETIC", "376"),
        ("75*10*2=1,500; 1,500+1,500", HAND, "NUMBER_REUSED", "1,500"),
    ],
)
def test_no_other_number_may(text, hand, code, place):
    assert faults(text, hand) == [(code, place)]
