"""A sheet as a gradebook's comment: what people read in it, and what the pages read back."""

from dataclasses import replace
from html import escape

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from numdeck_service.budget import UNLIMITED
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.games.numbers.dealing import deal_round
from numdeck_service.classroom.games.poker.progress import SheetRow
from numdeck_service.classroom.play import comments
from numdeck_service.classroom.play.attempt import Attempt, Ticket
from numdeck_service.classroom.play.comment_text import plain
from numdeck_service.classroom.play.controller import controller_for
from numdeck_service.classroom.play.stamps import Stamp
from numdeck_service.classroom.site import Site
from numdeck_service.messages import in_language
from numdeck_service.messages.languages import TAGS
from numdeck_service.poker import Combination
from numdeck_service.variants import Catalogue
from tests.classroom.lti.courses import after_edit_grade, after_single_view

SITE = Site(Catalogue.load(), run=None)
ANSWERS = ["75 + 10", "75 × 4 = 300\n300 − 2 = 298", "75*75", ""]
NUMBERS_1 = """\
numdeck · Ordinals: 18 of 40
Cards: «75 10 7 6 4 2»
85: «75 + 10» ✓ Exactly! 10 points.
300: «75 × 4 = 300 ↵ 300 − 2 = 298» That makes 298: 8 points.
274: «75*75» ✗ You have no 75 left. Use each card only once.
512: «» Blank
(numdeck 1 18/40 2030-06-28T14:30:05.120Z ca4b4fae fa8a)"""
POKER_1 = """\
numdeck · Poker multiples: 1 of 12
Multiplier: «9»
Round 1, cards «1 4 5»: number «1» ✗, root «2.5» ✗, One pair ✓, points «20» ✗
Round 2, cards «7 9 8»: number «» ✗, root «» ✗, – ✗, points «» ✗
(numdeck 1ca 1/12 2030-06-28T14:30:05.120Z ce8cbd6f 0884)"""
SPELT_OUT_1 = """\
numdeck · Ordinals: 10 of 40
Cards: «75 10 7 6 4 2»
85: «75  + 10» ✓ Exactly! 10 points.
300: «75 × 4  ↵  ↵ {U+003C}3 {U+0026} {U+00AB}300{U+00BB} {U+1F600}» \
✗ "{U+003C}" cannot be read here. \
Write it with numbers, brackets, = and the signs of this game.
274: « » Blank
512: «№ 2{U+00A0}x» ✗ "№" cannot be read here. \
Write it with numbers, brackets, = and the signs of this game.
(numdeck 1 10/40 2030-06-28T14:30:05.120Z 4a5bac48 afb5)"""
SPACED_1 = """\
numdeck · Ordinals: 14 of 40
Cards: «75 10 7 6 4 2»
85: «75   + 10» ✓ Exactly! 10 points.
300: «75*4   ↵ 300-6  ↵ 294» That makes 294: 4 points.
274: «75  +     2» That makes 77: 0 points.
512: «» Blank
(numdeck 1 14/40 2030-06-28T14:30:05.120Z 93ba1f87 b0c0)"""
NUMBERS_2 = """\
numdeck · Ordinals: 18 of 40
Cards: «75 10 7 6 4 2»
85: «75 + 10» ✓ Exactly! 10 points.
300: «75 × 4 = 300 ↵ 300 − 2 = 298» That makes 298: 8 points.
274: «75*75» ✗ You have no 75 left. Use each card only once.
Left blank: «512»
Receipt № 2-18-40-1BC728E4240-8-1147F5EB10A6"""
POKER_2 = """\
numdeck · Poker multiples: 1 of 12
Multiplier: «9»
Round 1, cards «1 4 5»: number «1» ✗, root «2.5» ✗, One pair ✓, points «20» ✗
Round 2, cards «7 9 8»: left blank.
Receipt № 2CA-1-12-1BC728E4240-38-81149CF2DC7B"""
"""Comments in each version, as gradebooks hold them."""
ODD_ANSWERS = ["75  + 10", "75 × 4 \n\n<3 & «300» 😀", " ", "№ 2\u00a0x"]
EDITS = [
    str,
    after_edit_grade,
    after_single_view,
    lambda text: after_edit_grade(after_single_view(text)),
]


def ticket(seed="a", **fields):
    return Ticket(Activity.from_fields(fields, SITE.games), seed, key="", context={})


PUZZLE = ticket(variant="ordinals", numbers="75 10 7 6 4 2", targets="85 300 274 512")
POKER = ticket(variant="poker-multiples")


def graded(ticket, **progress):
    attempt = Attempt(
        ticket, ticket.begin(handed_in=True, handed_in_at=1908887405.12, **progress), now=0
    )
    return comments.graded(controller_for(SITE, attempt, {}, UNLIMITED))


def numbers_comment(answers, ticket=PUZZLE):
    turned = deal_round(ticket.activity, ticket.seed, 1, UNLIMITED)
    return graded(ticket, turned=turned, answers=answers).comment


def test_a_comment_gives_the_advice_that_the_pupil_got():
    comment = numbers_comment(["", "6-2*75"])
    assert "so you need brackets: (6 − 2) × 75." in comment
    assert comments.read(comment, PUZZLE).answers[1] == "6-2*75"


def poker_comment(*rows):
    orders = [[2, 0, 1], [0, 1, 2]][: len(rows)]
    return graded(POKER, multiplier=9, round=max(1, len(rows)), orders=orders, rows=rows).comment


ROWS = [
    SheetRow(number="1", root="2.5", combination=Combination.ONE_PAIR, points="20"),
    SheetRow(),
]


def test_a_comment_reads_as_it_stands():
    assert numbers_comment(ANSWERS) == NUMBERS_2
    assert poker_comment(*ROWS) == POKER_2


@pytest.mark.parametrize("tag", TAGS)
def test_nothing_in_a_comment_looks_like_an_error(tag):
    with in_language(tag):
        comment = numbers_comment(["<3 😀", "", "6-2*75", " "])
    assert "«﹤3 ⟨grinning face⟩»" in comment
    assert ("«300, 512»" in comment, "U+" in comment, "«»" in comment) == (True, False, False)
    assert comments.read(comment, PUZZLE).answers == ["<3 😀", "", "6-2*75", ""]


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(
    ("numbers", "poker"), [(NUMBERS_1, POKER_1), (NUMBERS_2, POKER_2)], ids=["1", "2"]
)
def test_each_version_is_read_in_every_later_release(numbers, poker, edit):
    assert Stamp.find(edit(numbers))[1:4] == (18, 40, "2030-06-28T14:30:05.120Z")
    sheet = comments.read(edit(numbers), ticket(variant="ordinals"))
    assert (sheet.turned.numbers, sheet.turned.targets) == (
        [75, 10, 7, 6, 4, 2],
        [85, 300, 274, 512],
    )
    assert sheet.answers == ANSWERS
    sheet = comments.read(edit(poker), POKER)
    assert (sheet.multiplier, sheet.rows, sheet.orders) == (9, ROWS, [[2, 0, 1], [0, 1, 2]])


@pytest.mark.parametrize("edit", EDITS)
def test_version_1_keeps_its_spaces_and_the_signs_that_it_spelt_out(edit):
    assert comments.read(edit(SPELT_OUT_1), PUZZLE).answers == ODD_ANSWERS


def test_version_1_gets_back_the_spaces_that_an_editor_took():
    edited = after_edit_grade(SPACED_1)
    answers = ["75   + 10", "75*4  \n300-6 \n294", "75  +     2", ""]
    assert comments.read(edited, PUZZLE).answers == answers
    assert comments.read(edited.replace("300-6", "300-7"), PUZZLE) is None


@pytest.mark.parametrize("note", ["x<y, see Q&A; ", "if x<p then y>2, good ", "<style> a<b>c "])
def test_a_teachers_plain_words_are_no_markup(note):
    assert plain(note + NUMBERS_2) == note + NUMBERS_2
    for comment in note + NUMBERS_2, f"<i>So</i> {note}{NUMBERS_2}>":
        assert comments.read(comment, PUZZLE).answers == ANSWERS


def test_an_editors_tags_are_not_shown():
    edited = '<p dir="ltr">x&lt;y, <a href="/?a&amp;b">see</a><img alt=""></p><ul><li>Q&amp;A</li>'
    assert plain(edited) == "x<y, see\nQ&A"
    assert plain('<p><audio controls title="1 > 0">Listen</audio></p>') == "Listen"
    assert plain('<td style = "x"><a href=https://a.example/b>1</a></td><td>2</td>') == "1\n2"


@pytest.mark.parametrize("groups", [None, "", "4,17"])
def test_a_stamp_carries_the_pupils_groups(groups):
    comment = numbers_comment(ANSWERS, replace(PUZZLE, context={"groups": groups}))
    assert Stamp.find(after_edit_grade(comment).replace("№ ", "&numero;&nbsp;")).groups == groups


def test_each_combination_keeps_its_letter():
    rows = [SheetRow(combination=each) for each in sorted(Combination)]
    letters = [Stamp.find(poker_comment(row)).letters for row in rows]
    assert "".join(letters) == "ojigbclknmefdh"


@pytest.mark.parametrize("tag", TAGS)
def test_a_sheet_has_one_stamp_and_comes_back_from_every_language(tag):
    with in_language(tag):
        numbers, poker = numbers_comment(ANSWERS), poker_comment(*ROWS)
    assert Stamp.find(numbers) == Stamp.find(NUMBERS_2) != Stamp.find(poker)
    assert Stamp.find(poker) == Stamp.find(POKER_2)
    assert comments.read(numbers, PUZZLE).answers == ANSWERS
    assert comments.read(poker, POKER).rows == ROWS


PIECES = [
    "«",
    "»",
    " ↵ ",
    "\n",
    "{U+0041}",
    "⟨digit one⟩",
    "﹤",
    "  ",
    "\u00a0",
    "<b>",
    "&amp;",
    "85: ",
    "numdeck ·",
    "\0",
    "𝟓",
    "75",
    "+",
]
TEXTS = st.lists(
    st.sampled_from([*PIECES, NUMBERS_1.splitlines()[-1], NUMBERS_2.splitlines()[-1]])
    | st.text(max_size=3),
    max_size=8,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(TEXTS.map("".join), min_size=4, max_size=4), st.sampled_from(TAGS))
@example(["\n", " ", "\n\n7\n", "\r\n"], "en")
def test_whatever_was_written_comes_back_and_stays_text(answers, tag):
    row = SheetRow(number=answers[0], root=answers[1], points=answers[2])
    with in_language(tag):
        numbers, poker = numbers_comment(answers), poker_comment(row)
    kept = [answer.replace("\u00a0", " ") if answer.strip() else "" for answer in answers]
    assert comments.read(numbers, PUZZLE).answers == kept
    assert numbers.endswith(str(stamp := Stamp.find(numbers)))
    for edit in EDITS:
        edited = comments.read(edit(numbers), PUZZLE).answers
        assert list(map(str.split, edited)) == list(map(str.split, answers))
        assert Stamp.find(numbers_comment(edited)).points == stamp.points
        assert comments.read(edit(poker), POKER).rows[0].points.split() == row.points.split()
    assert not set(numbers + poker) & set("<&\0\r𝟓")


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: f"Good «work», Ada!\n{text}\nSee me about 274: «75*75».",
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", ""),
        lambda text: "<p>" + escape(text).replace("\n", "<br />").replace("«", "&laquo;") + "</p>",
        lambda text: f"Is x<y?\n{text}",
        lambda text: after_edit_grade(text).replace("75 + 10", "<strong>75</strong> + 10"),
        lambda text: text.replace("Exactly!", "Lovely."),
    ],
)
def test_a_teachers_words_around_the_answers_do_no_harm(edit):
    for comment in NUMBERS_1, NUMBERS_2:
        assert comments.read(edit(comment), PUZZLE).answers == ANSWERS


@pytest.mark.parametrize(
    ("comment", "of"),
    [(NUMBERS_1, PUZZLE), (POKER_1, POKER), (NUMBERS_2, PUZZLE), (POKER_2, POKER)],
    ids=range(4),
)
def test_a_cut_or_changed_comment_is_never_read_as_another_sheet(comment, of):
    whole = comments.read(comment, of)
    for at in range(len(comment)):
        assert comments.read(comment[:at], of) is None
        for changed in comment[:at] + comment[at + 1 :], f"{comment[:at]}7{comment[at:]}":
            assert comments.read(changed, of) in (None, whole)


def test_a_sheet_of_another_game_or_deal_is_not_read():
    assert comments.read(NUMBERS_1, ticket(variant="countdown")) is None
    assert comments.read(NUMBERS_1, POKER) is None
    assert comments.read(POKER_1, ticket(variant="poker-multiples", multiplier="7")) is None
    assert comments.read(POKER_1, ticket("b", variant="poker-multiples")) is None


def test_the_longest_sheet_is_cut_to_the_limit_and_keeps_every_target():
    ordinals = ticket(variant="ordinals")
    comment = numbers_comment(["😀" * 1001] * 18, ordinals)
    assert (len(comment) <= comments.MAX_COMMENT, comment.count("…»")) == (True, 18)
    assert Stamp.find(comment)
    assert comments.read(comment, ordinals) is None
