import pytest

from numdeck_service import in_language
from numdeck_service.classroom.games.poker.report import summarise
from numdeck_service.poker import Claim, Mark, playing_number
from numdeck_service.poker.claims import check_claim
from numdeck_service.poker.hands import score_number
from numdeck_service.poker.options import Combination
from tests.presets import options

POKER = options("calculator-poker")


def check(playing, round_number=1, card_number=None, rules=POKER, **claim):
    hand = score_number(rules, playing_number.read(rules.calculator, playing), round_number)
    cards = card_number and playing_number.read(rules.calculator, card_number)
    return check_claim(rules, hand, Claim(**claim), cards)


@pytest.mark.parametrize(
    ("playing", "column", "written", "slip"),
    [
        ("142", "number", "124", "wrong order"),
        ("38.2", "number", "382", "decimal point"),
        ("1201", "number", "1,201", "could mean thousands"),
        ("142", "number", "abc", "Write just the number"),
        ("142", "display", "11.91637", "missing at the end"),
        ("142", "display", "11.9163752", "too many digits"),
        ("142", "display", "3.4520102", "twice, not once"),
        ("296", "display", "17.204651", "different kind of calculator"),
        ("0.382", "display", ".6180614", "0 before the point"),
        ("142", "display", "<b>", "The display shows 11.916375."),
        ("142", "combination", Combination.ONE_PAIR, "something else scores more"),
        ("142", "combination", Combination.RUN, "not on the display"),
        ("142", "combination", Combination.NONE, "Look again"),
        ("142", "points", 30, "Remember the bonus"),
        ("142", "points", 39, "largest digit in the combination itself"),
        ("169", "points", 103, "no bonus"),
        ("142", "points", 0, "30 + 1 = 31"),
    ],
)
def test_each_slip_has_its_message(playing, column, written, slip):
    checked = check(playing, **{column: written})
    assert getattr(checked, column).mark is Mark.WRONG
    assert slip in getattr(checked, column).message
    assert not checked.correct


def test_forgetting_to_add_the_neighbor():
    assert "before any adding" in check("745", card_number="329", number="329").number.message


def test_points_that_follow_from_a_lesser_combination():
    checked = check("142", combination=Combination.ONE_PAIR, points=11)
    assert "right for one pair" in checked.points.message


@pytest.mark.parametrize(
    ("playing", "claim"),
    [
        ("142", {"display": " 11,916375 "}),
        ("169", {"display": "13."}),
        ("12/43", {"number": "12/43"}),
        ("12/43", {"number": "0.2790697"}),
        ("47/85", {"combination": Combination.NONE, "points": 0}),
    ],
)
def test_right_however_it_is_written(playing, claim):
    assert check(playing, **claim).correct


@pytest.mark.parametrize(
    ("calculator", "right"),
    [
        ("four-function", {"0.6666666"}),
        ("scientific", {"0.6666666", "0.666666667"}),
        ("scientific-rounded", {"0.6666667"}),
    ],
)
def test_a_fraction_may_be_claimed_as_its_own_calculator_shows_it(calculator, right):
    rules = options("calculator-poker", calculator=calculator)
    claims = {"0.6666666", "0.6666667", "0.666666667"}
    assert {claim for claim in claims if check("2/3", rules=rules, number=claim).correct} == right


def test_either_of_two_best_combinations_is_right():
    rules = options("calculator-poker", chart=[{"combination": "one pair", "basePoints": 30}])
    for combination in (Combination.ONE_PAIR, Combination.THREE_OF_A_KIND):
        assert check("142", rules=rules, combination=combination).correct


def test_a_blank_row_is_not_correct():
    checked = check("142", number="  ")
    assert {column.mark for column in checked} == {Mark.BLANK}
    assert not checked.correct


@pytest.mark.parametrize(
    ("tag", "playing", "claim"),
    [
        ("de", "31/99", {"number": "31:99"}),
        ("de", "16072", {"number": "16.072"}),
        ("de", "16.072", {"number": "16.072"}),
        ("fr", "16072", {"number": "16 072"}),
        ("fr", "16072", {"number": "16\u202f072", "display": "126,775 39"}),
        ("en", "142", {"display": "11.916375..."}),
    ],
)
def test_right_as_each_language_writes_it(tag, playing, claim):
    with in_language(tag):
        assert check(playing, **claim).correct


def test_in_english_a_point_is_never_for_thousands():
    assert check("16072", number="16.072").number.message_id == "claim.number.decimal_point"


def reasons(row):
    return [column.message_id.rpartition(".")[2] for column in row]


# 142 gives 11.916375, which scores 31. 124 gives 11.135528, a full house for 55.
@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("124", "11.135528", "full house", 55), "wrong_order follows follows follows"),
        (("124", None, "full house", 55), "wrong_order blank follows follows"),
        (("124", "11.135528", "full house", 50), "wrong_order follows follows bonus_forgotten"),
        (("124", "11.135528", "two pairs", 25), "wrong_order follows not_best not_best"),
        (("124", "11.13552", "full house", 55), "wrong_order too_few_digits follows follows"),
        (("124", "3.3369938", None, None), "wrong_order presses blank blank"),
        (("124", "11.916375", "full house", 55), "wrong_order right wrong wrong"),
        (("144", "12", "perfect square", 100), "wrong follows follows follows"),
        (("142", "11.916275", "three of a kind", 31), "right wrong right right"),
        (("142", "11.916675", "full house", 56), "right wrong follows follows"),
        (("142", "12", "perfect square", 100), "right wrong wrong wrong"),
    ],
)
def test_after_a_slip_the_later_reasons_go_by_what_was_written(row, expected):
    assert reasons(check("142", **Claim(*row)._asdict())) == expected.split()


def test_a_column_that_follows_from_a_slip_is_wrong_and_gives_the_right_entry():
    row = check("142", **Claim("124", "11.135528", "full house", 55)._asdict())
    assert {column.mark for column in row} == {Mark.WRONG}
    assert row.points.message.endswith("With the right root, the hand scores 30 + 1 = 31.")
    [mistake] = summarise([[row]]).mistakes
    assert mistake.example == row.number
