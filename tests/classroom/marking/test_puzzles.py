"""Each answer is marked against its own hand and target, or else nothing is marked."""

import pytest

from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.games.numbers.dealing import deal_round
from numdeck_service.variants import Catalogue
from tests.classroom.marking.command import IN_ORDER, NO_HAND, refusal, report, scored, totals
from tests.classroom.marking.exports import FOR_247, FOR_274, TOTALS, moodle, plain, quiz
from tests.cli.running import HAND, printed

FIRST, SECOND = "from 75, 10, 7, 6, 4, 2", "from 100, 75, 50, 7, 5, 2"
FOR_562 = "100*5+50+7+5"
IN_24 = [["A", "Make 24 from 1, 2, 3, 4", "1*2*3*4"], ["B", "Make 24 from 6, 6, 6, 6", "6*6-6"]]


def test_shuffled_questions_are_lined_up():
    rows = quiz(
        ["A", "Make 274", FOR_274, "Make 247", "6*4*10"],
        ["B", "Make 247", FOR_247, "Make 274", "-"],
    )
    assert "Pupil 274 247 Total (of 20) A 10 3 13 B - 10 10" in report(rows)
    assert "Pupil 247 274 Total (of 20) A 3 10 13 B 10 - 10" in report(rows, "--target 247,274")


def test_each_pupil_may_have_another_hand():
    rows = quiz(*IN_24, ["C", "3 3 8 8", "8/(3-8/3)"], ["D", "5 5 5 1", "no idea"])
    assert totals(rows, "--variant twenty-four", NO_HAND) == {"A": 10, "B": 0, "C": 10, "D": 0}
    assert "it has 6, 6, 6 and 6" in refusal(
        rows, "--variant twenty-four --numbers 1,2,3,4", NO_HAND
    )


def test_several_rounds_need_no_flags():
    rows = [["Name", f"Round 1: make 274 {FIRST}", f"Round 2: make 562 {SECOND}"]]
    assert totals([*rows, ["A", FOR_274, "100*5+50+7+2"]], line=NO_HAND) == {"A": 17}


def test_the_one_hand_of_a_file_serves_every_question():
    assert totals(plain("Make 274", f"Make 247 {FIRST}"), line=NO_HAND) == TOTALS
    assert "No numbers are listed for B “Make 274”" in refusal(plain(), line=NO_HAND)


def test_among_several_hands_a_question_must_name_its_own():
    rows = [
        ["Name", f"Make 274 {FIRST}", f"Make 562 {SECOND}", "Make 85"],
        ["A", FOR_274, FOR_562, "75+10"],
    ]
    assert "not clear which goes with D “Make 85”" in refusal(rows, line=NO_HAND)
    assert totals(rows, "--answer B --answer D") == {"A": 20}


@pytest.mark.parametrize("numbers", ["75,10,7,6,4,3", "75,10,7,6,4", "75,10,7,6,4,2,1"])
def test_text_that_disagrees_with_the_numbers_is_refused_even_if_confirmed(numbers):
    rows = plain(f"Make 274 {FIRST}", "Make 247")
    assert "lists other numbers" in refusal(rows, f"--numbers {numbers} --confirm", NO_HAND)


@pytest.mark.parametrize("header", ["Make 247", "247", "Ottieni 247"])
def test_text_that_disagrees_with_the_targets_is_refused(header):
    assert "asks for 247" in refusal(plain("Make 274", header), "--target 274,248")


@pytest.mark.parametrize(
    "hand",
    [
        "Large: 75. Small: 10, 7, 6, 4, 2",
        "Top row 75, 10, 7, bottom row 6, 4, 2",
        "[75] [10] [7] [6] [4] [2]",
    ],
)
def test_a_hand_may_be_listed_in_pieces(hand):
    rows = plain(f"Make 274. {hand}", "Make 247")
    assert totals(rows) == totals(rows, line=NO_HAND) == TOTALS
    assert "lists other numbers" in refusal(rows, "--numbers 50,10,7,6,4,2", NO_HAND)


@pytest.mark.parametrize("hand", [f"{FIRST} or {SECOND}", "from 99999, 10, 7, 6, 4, 2"])
def test_numbers_that_cannot_be_a_hand_are_refused_with_their_column(hand):
    said = refusal([["Name", f"Make 274 {hand}"], ["A", FOR_274]], line=NO_HAND)
    assert "column B" in said
    assert "too many or too large" in said


@pytest.mark.parametrize(
    ("header", "answers"),
    [
        ("Any comments?", ["", "I liked 75x4", "Fun"]),
        ("Your confidence out of 10", ["7/10", "10", "7"]),
        ("Did you use a calculator for 274?", ["No", "Yes", "No"]),
        ("How hard? (1 = easy, 5 = hard)", ["3", "4/5", "2"]),
    ],
)
def test_one_answer_that_looks_like_working_brings_in_no_other_question(header, answers):
    rows = [[*row, cell] for row, cell in zip(plain(), [header, *answers], strict=True)]
    assert totals(rows) == TOTALS


def test_a_question_that_nobody_could_do_is_not_dropped():
    rows = answered([FOR_274, "no idea"], [FOR_274, ""], headers=["And 274?", "And 247?"])
    assert scored(rows)["bestPossible"] == 20
    rows[2][-1] = "too hard"
    assert "D “And 247?” names a target, but is answered in words" in refusal(rows)
    assert scored(rows, "--confirm")["bestPossible"] == 20
    assert scored(answered([FOR_274, "no idea"]), IN_ORDER)["bestPossible"] == 20


def test_a_number_that_counts_the_cards_is_no_card():
    rows = [["Name", "Make 274 from these 6 numbers: 75, 10, 7, 6, 4"], ["A", "75*4-6"]]
    assert "Check the numbers and the variant" in refusal(rows, line=NO_HAND)


def test_a_deal_gives_the_hand_and_is_checked_against_the_headers(tmp_path):
    deal = tmp_path / "deal.json"
    deal.write_text(printed(f"deal --numbers '{HAND}' --target-cards 274 --json"))
    line = f"mark - --deal {deal}"
    assert totals(plain(), line=line) == totals(moodle(), IN_ORDER, line) == TOTALS
    assert "targets of the deal are not in the file" in report(plain(), line=line)
    assert "asks for 300" in refusal(plain("Make 274", "Make 300"), line=line)
    assert "one target for each column" in refusal(moodle(), line=line)


def test_headers_keep_their_targets_whatever_the_order_of_the_flag():
    assert totals(plain(), "--target 247,274") == TOTALS


def linked(variant, count):
    """The command for a link, and the hand, first target and best answer of each of its rounds."""
    activity, dealt, rounds = Activity.from_fields({"variant": variant}, Catalogue.load()), None, []
    for number in range(1, count + 1):
        dealt = deal_round(activity, "a", number, UNLIMITED, after=dealt)
        [best] = activity.game.solve(dealt.numbers, dealt.targets[:1])
        rounds.append((" ".join(map(str, dealt.numbers)), best.target, best.expression))
    return f"mark - --link http://school.example/play?v=1&variant={variant}&seed=a", rounds


def is_perfect(headers, rounds, line):
    response = scored([["Name", *headers], ["A", *(best for _, _, best in rounds)]], line=line)
    return response["players"][0]["total"] == response["bestPossible"] > 10 * (len(rounds) - 1)


@pytest.mark.parametrize("variant", ["countdown", "twenty-four"])
@pytest.mark.parametrize("header", ["Response {at}", "Make {target}", "Round {at}", "{hand}"])
def test_a_link_gives_all_its_rounds(variant, header):
    line, rounds = linked(variant, 3)
    headers = [header.format(at=at, hand=h, target=t) for at, (h, t, _) in enumerate(rounds, 1)]
    assert is_perfect(headers, rounds, line)


def test_a_links_rounds_are_found_by_what_the_questions_name():
    line, (first, second, third) = linked("countdown", 3)
    assert is_perfect([f"Make {third[1]}", f"Make {first[1]}"], [third, first], line)
    assert is_perfect(["Round 2", "Round 3"], [second, third], line)
    assert "asks for 12" in refusal([["Name", "Make 12"], ["A", "1"]], line=line)


def test_a_links_round_is_honoured():
    line, (first, *later) = linked("countdown", 3)
    assert is_perfect(["Answer"], later[:1], f"{line}&round=2")
    assert is_perfect(["Response 1", "Response 2"], later, f"{line}&round=2")
    rows = [["Name", f"Make {first[1]} from {first[0]}"], ["A", first[2]]]
    assert "lists other numbers" in refusal(rows, line=f"{line}&round=2")
    assert "call the split" in refusal(rows, line=f"{line}&caller=player")


def test_the_teachers_targets_win_over_a_links():
    line, [(hand, _, _)] = linked("countdown", 1)
    card = hand.split()[0]
    assert totals([["Name", "Answer"], ["A", card]], f"--target {card}", line) == {"A": 10}


def answered(*answers, headers=("Response 1", "Response 2")):
    return [
        ["Name", "Email", *headers],
        *([f"P{at}", f"{at}@x", *a] for at, a in enumerate(answers)),
    ]


RIGHT = [FOR_274, FOR_247]
WITH_75 = ["75*4-10*2-6", "75*(6/2)+10+7+4"]
DOUBTED = {
    "swapped targets": (moodle(), "--target 247,274", "aim at 2"),
    "swapped, and near misses": (
        answered(*[["75*4-10*2-7", "6*4*10"]] * 2),
        "-t 247,274",
        "aim at 274",
    ),
    "one pupil, both swapped": (answered(RIGHT), "--target 247,274", "aim at 274"),
    "other targets": (answered(*[RIGHT] * 3), "--target 724,742", "aim at 274"),
    "half shuffled": (answered(*[RIGHT, RIGHT[::-1]] * 4), IN_ORDER, "export their text"),
    "another hand": (answered(*[["25*10+24", "25*10-3"]] * 2), IN_ORDER, "most often 25"),
    "one other card": (
        answered(*[RIGHT, RIGHT, ["50*6-26", "50*4+47"]] * 4),
        IN_ORDER,
        "most often 50",
    ),
    "a second copy": (answered(*[["10*7*4-6", "10*10+7"]] * 2), "-t 274,107", "most often 10"),
    "formulas as results": (answered(*[["274", "247"]] * 3), IN_ORDER, "working that can be read"),
    "true or false": (
        quiz(*([name, "Make 274", FOR_274, "Can you make 999?", "False"] for name in "ABC")),
        "",
        "working that can be read",
    ),
    "an example": (
        answered(*[[FOR_274]] * 2, headers=["To make 300, write 75 x 4. Now try 274."]),
        "",
        "aim at 274",
    ),
    "a score out of ten": (
        answered(*[[FOR_274, "7/10"]] * 2, headers=["Make 274", "Your confidence out of 10"]),
        "",
        "taken for a target",
    ),
    "numbers that count": (
        answered(RIGHT, headers=["Target 1", "Target 2"]),
        "",
        "taken for a target",
    ),
    "an unknown word": (
        answered(RIGHT, headers=["Make 274", "Foglio 3"]),
        "",
        "taken for a target",
    ),
    "a blank column": (
        answered([FOR_274], headers=["Make 274", "Room 101"]),
        "",
        "taken for a target",
    ),
    "a variant's name": (plain("Countdown: make 274", "Make 247"), "", "speak of Countdown"),
    "fewer questions": (
        quiz(["A", "Make 274", "", "Make 247", ""], ["B", "Make 274", ""]),
        "",
        "only 1",
    ),
}


@pytest.mark.parametrize("case", DOUBTED)
def test_a_guess_that_the_answers_belie_writes_nothing_until_it_is_confirmed(tmp_path, case):
    rows, flags, words = DOUBTED[case]
    flags += f" --canvas {tmp_path / 'grades.csv'}"
    said = refusal(rows, flags)
    assert (words in said, said.endswith("use --confirm."), [*tmp_path.iterdir()]) == (
        True,
        True,
        [],
    )
    assert words in report(rows, f"{flags} --confirm")
    assert (tmp_path / "grades.csv").exists()


def test_a_hand_that_was_taken_from_another_question_is_checked():
    rows = answered(*[[FOR_274, FOR_562]] * 2, headers=[f"Make 274 {FIRST}", "Make 562"])
    assert "Many answers in D “Make 562” use other cards" in refusal(rows, line=NO_HAND)


def test_groups_with_a_hand_each_are_not_marked_out_of_all_the_hands():
    headers = [f"Make 274 {FIRST}", f"Make 562 {SECOND}"]
    rows = answered([FOR_274, ""], ["", FOR_562], [FOR_274, ""], headers=headers)
    assert "just one of the hands" in refusal(rows, line=NO_HAND)


@pytest.mark.parametrize("flags", ["", "--variant countdown", "--numbers 1,2,3,4"])
def test_another_variants_hand_is_doubted(flags):
    assert "Check the numbers and the variant" in refusal(quiz(IN_24[0]), flags, NO_HAND)


@pytest.mark.parametrize(
    "answers",
    [
        [RIGHT, WITH_75, ["99+1", "300-53"]],
        [["75*75", "75/10*4"]] * 5,
        [RIGHT, RIGHT, RIGHT[::-1]],
        [["75*4", "2"], ["75+4", "6*4"], ["7", "10*7"]],
        [["75*4-10*2-7", ""]] * 5,
        [RIGHT, ["274", "247"], ["274", "247"]],
    ],
    ids=[
        "some other cards",
        "all break a rule",
        "one swaps",
        "all far off",
        "all one away",
        "results",
    ],
)
def test_a_class_that_is_merely_wrong_is_marked(answers):
    assert len(totals(answered(*answers), IN_ORDER)) == len(answers)


def test_what_the_text_says_is_not_doubted_and_nor_is_a_hand_of_the_teachers_own():
    headers = [f"Make 274 {SECOND}", f"Make 247 {SECOND}"]
    assert totals(answered(*[RIGHT[::-1]] * 2, headers=headers), line=NO_HAND) == {"P0": 0, "P1": 0}
    assert totals(plain(), "--numbers 75,10,7,6,4,2,1", NO_HAND) == TOTALS
