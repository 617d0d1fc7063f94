import pytest

from numdeck_service.classroom.games.numbers import wording
from tests.classroom.seat import Seat


@pytest.mark.parametrize(
    ("cards", "shown"),
    [
        ([2, 3, 5, 7, 11, 13], "2, 3, 5, 7, 11, 13"),
        ([100, 25, 25, 75, 50], "25, 50, 75, 100"),
        ([1, 2, 3, 4], "1, 2, 3, 4"),
        ([6, 6, 7, 8, 9, 10], "6 to 10"),
        ([*range(1, 11), 25, 50], "1 to 10, 25, 50"),
        (range(1, 201), "1 to 200"),
        (range(2, 402, 2), "2, 4, 6, 8, 10, 12, 14, 16 and 192 more"),
    ],
)
def test_only_a_consecutive_run_of_a_pile_is_a_range(cards, shown):
    assert wording.pile(cards) == shown


def test_the_call_shows_what_each_pile_holds(course):
    seat = Seat.at_link(course.http, variant="primes", caller="player")
    seat.move("look")
    assert "Primes 2, 3, 5, 7, 11, 13 Any 1234" in seat.text
    assert "Small 1 to 5 Any 2345" in seat.text
