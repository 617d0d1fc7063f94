"""Questions as teachers word them."""

from pathlib import Path

import pytest

from numdeck_service.classroom.marking.wording import read_wording
from tests.classroom.marking.command import NO_HAND, refusal, totals
from tests.classroom.marking.exports import TOTALS, as_csv, plain

EXAMPLES = Path(__file__).parents[3] / "examples" / "variants"
HAND = (75, 10, 7, 6, 4, 2)
WITH_A_HAND = [
    "Make {} from 75, 10, 7, 6, 4, 2",
    "Q1. Make {} from 75, 10, 7, 6, 4 and 2 (10 points)",
    "Using 2,4,6,7,10,75, can you find {}?",
    "3) Numbers: 75 10 7 6 4 2. Target: {}",
    "Round 2 75 10 7 6 4 2 target {}",
    "Make {} 75 10 7 6 4 2",
    "75 10 7 6 4 2 {}",
    "75 | 10 | 7 | 6 | 4 | 2 → {}",
    "75-10-7-6-4-2 = {}",
    "Question 2 of 6 (4 March 2030, 9:30): make {} with 75, 10, 7, 6, 4, 2, 5 minutes",
    "Year 7, week 12, due 12/03/2030: 75; 10; 7; 6; 4; 2. Get within 10 of {}",
    "You get 75, 10, 7, 6, 4, and 2. Use at most 6 cards to reach {}, for 10, 7 or 5 marks",
    "Make {}\n75\n10\n7\n6\n4\n2",
    "7B homework 2029-30, March 4th: {} from 75 10 7 6 4 2",
    "Make {}, as in 75*4=300, from [75, 10, 7, 6, 4, 2]",
    "Note: only 75, 10, 7, 6, 4 and 2 may be used to make {}",
    "Make {} from the set 75, 10, 7, 6, 4, 2",
    "Aufgabe 3 (2,5 Punkte): Erreiche mit 75, 10, 7, 6, 4 und 2 die Zahl {}",
    "Bilde aus 75, 10, 7, 6, 4 und 2 {}. Abgabe am 4. März um 14.30 Uhr",
    "Klasse 7b, 04.03.2030, Runde 1: {} aus 75 / 10 / 7 / 6 / 4 / 2",
    "Ronda 2 (4 de marzo de 2030): consigue {} con 75, 10, 7, 6, 4 y 2 en 30 segundos",
    "1.º ESO. ¿Puedes llegar a {} usando 75, 10, 7, 6, 4 y 2? (1,5 puntos)",
    "Exercice n° 4 (sur 5 points) : trouve {} avec 75 ; 10 ; 7 ; 6 ; 4 et 2",
    "6e B, le 1er avril à 10h30 – Le compte est bon : {} avec 75 – 10 – 7 – 6 – 4 – 2",
]
WITHOUT = [
    "{}",
    "1. {}",
    "Target 1: {}",
    "Answer {}",
    "Round 3, question 1: make {}",
    "Make {} in 3 steps, by 3 pm on 12 May",
    "Make {} [2 marks] using numbers 1-10",
    "Erreiche {} am Montag",
    "Ottieni {}",
]


@pytest.mark.parametrize("text", WITH_A_HAND + WITHOUT)
def test_the_hand_and_the_target_are_found_among_other_numbers(text):
    wording = read_wording(text.format(274), len(HAND))
    assert (wording.target, wording.hand) == (274, HAND if text in WITH_A_HAND else ())


@pytest.mark.parametrize("text", WITH_A_HAND)
def test_such_questions_need_no_flags(text):
    rows = plain(text.format(274), text.format(247))
    assert totals(as_csv(rows, delimiter=";"), line=NO_HAND) == TOTALS


@pytest.mark.parametrize(
    "text",
    [
        "Make 10 from 0, 3, 5, 8",
        "Make 10 from 3,0,5,8.",
        "Q1 (0.5 points). Using 3, 5, 8 and 0, make 10",
        "Make 10 0 3 5 8",
        "3 5 8 0 10",
        "Ticket 3-0-5-8: make 10",
        "[0] [3] [5] [8] → 10",
        "Make 10. Odd and even: 3, 5, 8; spare: 0",
        "Erreiche 10 mit 0; 3; 5 und 8 (sonst 0 Punkte)",
    ],
)
def test_a_hand_may_hold_a_zero(text):
    wording = read_wording(text, 4, has_zeros=True)
    assert (wording.target, wording.hand) == (10, (8, 5, 3, 0))


@pytest.mark.parametrize(
    "text",
    ["Sheet 1.0 75 10 7 6 4 2 → 274", "274 from 75 10 7 6 4 2 0.5", "274 (or 0) 75 10 7 6 4 2"],
)
def test_a_zero_outside_the_list_is_neither_a_card_nor_the_target(text):
    wording = read_wording(text, len(HAND), has_zeros=True)
    assert (wording.target, wording.hand) == (274, HAND)


@pytest.mark.parametrize(
    ("text", "flags", "answer"),
    [
        ("Make 274 from 75, 10, 7, 6, 4, 2; 0 is not allowed as a step", "", "10*7*4-6"),
        ("Make 24 from 3, 4, 6, 8. You score 10, 7, 5, 0", "--variant twenty-four", "(8-6)*3*4"),
        ("Make 274 (0, 5, 7 or 10 points)", "--numbers 75,10,7,6,4,2", "10*7*4-6"),
        ("Make 10 from 3, 0, 5, 8", f"--variant make-ten --variants '{EXAMPLES}'", "8+5-3+0"),
        ("Make 24 from 3, 0, 1, 8", "--variant twenty-four --numbers 0,1,3,8", "8*3*1+0"),
    ],
)
def test_a_zero_is_a_card_only_if_the_variant_or_the_given_hand_has_one(text, flags, answer):
    assert totals([["Name", text], ["A", answer]], flags, NO_HAND) == {"A": 10}


@pytest.mark.parametrize(
    ("texts", "flags"),
    [
        (["Make 10 from 0, 3, 5, 8"], ""),
        (["Make 10 from 0, 3, 5, 8"], "--numbers 10,3,5,8"),
        (["Make 10 from 3, 0, 5, 8"], "--numbers 75,10,7,6,4,2"),
        (["Make 24 from 3, 0, 5, 8", "Make 21 from 1, 2, 3, 4, 5, 6"], ""),
    ],
)
def test_a_hand_with_a_zero_that_the_variant_lacks_is_doubted(texts, flags):
    rows = [["Name", *texts], ["A", *["8+5-3"] * len(texts)]]
    assert "lists 8, 5, 3 and 0, but this variant has no card" in refusal(rows, flags, NO_HAND)


@pytest.mark.parametrize("written", ["1,050", "1.050", "1 050", "1\u202f050", "1050"])
def test_a_target_may_have_thousands(written):
    assert totals([["Nom", f"Trouve {written} avec 75,10,7,6,4,2"], ["A", "75*7*2"]]) == {"A": 10}


@pytest.mark.parametrize(
    "text",
    [
        "Question 7",
        "Week 3, 4 March 2030",
        "Hausaufgabe vom 04.03.2030 (10 Punkte)",
        "Get 10 points",
        "Make 274 or make 247",
        "Make 274 and 247",
        "274, then 247",
        "Make 2.5",
        "Round 2: 75, 10, 7, 6, 4, 2",
    ],
)
def test_a_text_without_one_target_gives_none(text):
    assert read_wording(text, len(HAND)).target == 0


@pytest.mark.parametrize(
    "text",
    [
        "Target 2",
        "Make 2 sums that equal 274",
        "Find 1 solution",
        "Foglio 3",
        "Room 101",
        "Target 1 274",
        "1.274",
    ],
)
def test_a_number_that_may_be_something_else_is_only_a_guess(text):
    assert not read_wording(text, len(HAND)).is_sure
