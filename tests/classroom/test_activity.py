from datetime import UTC, datetime

import pytest

from numdeck_service.classroom.activity import Activity, Mode, ShowSolutions, SplitChooser
from numdeck_service.classroom.errors import PageError
from numdeck_service.variants import Catalogue

GAMES = Catalogue.load()


def test_stored_fields_keep_their_names_and_meaning():
    stored = {
        "variant": "countdown",
        "level": "hard",
        "mode": "competition",
        "time_limit": "90",
        "solutions": "after-closing",
        "closes_at": "2030-06-28T14:30:00+00:00",
        "caller": "player",
    }
    activity = Activity.from_fields(stored, GAMES)
    assert dict(activity) == {
        "game": GAMES.find("countdown"),
        "level": "hard",
        "mode": Mode.COMPETITION,
        "time_limit": 90,
        "solutions": ShowSolutions.AFTER_CLOSING,
        "closes_at": datetime(2030, 6, 28, 14, 30, tzinfo=UTC),
        "caller": SplitChooser.PLAYER,
        "multiplier": None,
    }
    assert list(activity.to_fields().items()) == list(stored.items())


def test_a_closing_date_is_read_in_the_teachers_zone():
    form = {"variant": "countdown", "closes_at": "2030-06-28T15:30", "utc_offset": "-03:30"}
    assert Activity.from_fields(form, GAMES).closes_at == datetime(2030, 6, 28, 19, 0, tzinfo=UTC)


@pytest.mark.parametrize(("sent", "seconds"), [(" 090 ", 90), (90, 90), ("", None), (None, None)])
def test_a_platform_may_send_a_number_as_a_number_or_leave_it_blank(sent, seconds):
    fields = {"variant": "countdown", "time_limit": sent}
    assert Activity.from_fields(fields, GAMES).time_limit == seconds


@pytest.mark.parametrize(
    ("field", "sent", "words"),
    [
        ("variant", "", "The variant must be one of add-and-take, calculator-poker, "),
        ("mode", "PRACTICE", "The mode must be practice or competition, not “PRACTICE”."),
        ("mode", "\ud800", "The mode must be practice or competition"),
        ("caller", "x" * 99, f"The caller must be player or dealer, not “{'x' * 60}”."),
        *[
            ("time_limit", sent, f"from 1 to 86,400, not “{sent}”.")
            for sent in ["0", "+5", "5.0", "1_0", True]
        ],
    ],
)
def test_a_wrong_field_is_named_with_what_it_allows(field, sent, words):
    with pytest.raises(PageError) as refused:
        Activity.from_fields({"variant": "countdown", field: sent}, GAMES)
    assert (refused.value.status, refused.value.title) == (400, "Check your choices")
    assert words in refused.value.message
