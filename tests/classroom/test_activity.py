from datetime import UTC, datetime

from numdeck import v1
from numdeck_service.classroom.activity import Activity, Caller, Mode, Solutions


def test_stored_fields_keep_their_names_and_meaning(client):
    variants = {variant.name: variant for variant in client.list_variants().variants}
    stored = {
        "variant": "countdown",
        "level": "hard",
        "mode": "competition",
        "time_limit": "90",
        "solutions": "after-closing",
        "closes_at": "2030-06-28T14:30:00+00:00",
        "caller": "player",
    }
    closes_at = datetime(2030, 6, 28, 14, 30, tzinfo=UTC)
    activity = Activity(
        "countdown", "hard", Mode.COMPETITION, 90, Solutions.AFTER_CLOSING, closes_at, Caller.PLAYER
    )
    assert Activity.from_fields(stored, variants) == activity
    assert activity.to_fields() == stored


def test_a_closing_date_is_read_in_the_teachers_zone():
    form = {"variant": "own", "closes_at": "2030-06-28T15:30", "utc_offset": "-03:30"}
    activity = Activity.from_fields(form, {"own": v1.Variant()})
    assert activity.closes_at == datetime(2030, 6, 28, 19, 0, tzinfo=UTC)
