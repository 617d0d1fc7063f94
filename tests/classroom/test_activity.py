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
        "numbers": (),
        "targets": (),
        "entry": None,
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


@pytest.mark.parametrize(
    "typed", ["75 10 7", "75,10,7", " 75, 10, 7, ", "75;10; 7", "75\t10\n07", "75\u00a010 7"]
)
def test_a_list_is_read_as_teachers_type_it_and_written_one_way(typed):
    activity = Activity.from_fields(
        {"variant": "ordinals", "numbers": typed, "targets": typed}, GAMES
    )
    assert activity.numbers == activity.targets == (75, 10, 7)
    fields = activity.to_fields()
    assert list(fields.items())[-2:] == [("numbers", "75 10 7"), ("targets", "75 10 7")]
    assert Activity.from_fields(fields, GAMES) == activity


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        *[
            ({"numbers": sent}, "The numbers must be up to 8 whole numbers from 0 to 10,000, ")
            for sent in ["1 2 3 4 5 6 7 8 9", "0358", "10001 5", "2.5 4", "-3 4", "five 4"]
        ],
        *[
            ({"targets": sent}, "The targets must be up to 30 whole numbers from 1 to 1,000,000, ")
            for sent in [
                "1,250",
                "1,250, 300",
                "300; 1,250",
                "1.250",
                "1 000",
                "1 050",
                "1,050,2",
                "7 " * 31,
                "0",
            ]
        ],
        ({"numbers": "3388"}, "Give at least two numbers, with spaces between them"),
        ({"targets": "5 24 7 24"}, "The target 24 is given more than once."),
        ({"variant": "calculator-poker", "targets": "24"}, "calculator-poker is Calculator Poker"),
        ({"variant": "twenty-four", "numbers": "1 2 3 4 5 6 7"}, "at most 6 numbers."),
        ({"numbers": "3 8", "targets": "24", "level": "easy"}, "no difficulty can apply"),
        ({"variant": "twenty-four", "numbers": "3 8", "level": "easy"}, "no difficulty can apply"),
    ],
)
def test_a_wrong_puzzle_is_refused_with_its_cause(fields, words):
    with pytest.raises(PageError) as refused:
        Activity.from_fields({"variant": "countdown", **fields}, GAMES)
    assert words in refused.value.message


@pytest.mark.parametrize(("own", "calls"), [("numbers", False), ("targets", True)])
def test_players_call_a_split_only_if_the_numbers_are_dealt(own, calls):
    fields = {"variant": "countdown", "caller": "player", own: "25 4"}
    assert Activity.from_fields(fields, GAMES).players_call is calls
