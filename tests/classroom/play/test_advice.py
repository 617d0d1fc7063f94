"""Advice shows wherever a pupil is shown problems."""

import pytest

from tests.classroom.seat import Seat, answers

ADVICE = "Multiplying and dividing come first, so you need brackets: (75 + 4) × 6."


@pytest.mark.parametrize("answer", ["75+4 x 6", "75+4 x 6 = 474"])
def test_a_check_and_the_marked_sheet_point_to_forgotten_brackets(rest, answer):
    seat = Seat.at_link(rest, variant="countdown", numbers="75 10 7 6 4 2", targets="474")
    seat.move("turn")
    [feedback] = seat.move("check", answers(answer))["feedback"]
    assert "<mark>75+4</mark> x 6" in feedback.replace("<wbr>", "")
    assert ADVICE in feedback
    seat.move("hand-in", answers(answer))
    assert ADVICE in seat.text
