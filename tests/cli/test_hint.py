"""`numdeck hint` with the pupil's working."""

from tests.cli.running import HAND, printed, refused

HINT = f"hint {HAND} --target 274"


def test_a_hint_goes_on_from_the_working():
    assert printed(f"{HINT} --level 3 --working 75*4=300") == (
        "Hint 3 of 4: The next step is 10 × 2 = 20.\n"
    )


def test_a_mistake_in_working_from_standard_input_is_underlined():
    assert printed(f"{HINT} --working -", stdin="75*4=300\n300-13\n").splitlines()[-2:] == [
        "  300-13",
        "      ^^",
    ]


def test_standard_input_is_read_once():
    assert "only one of --working and --deal" in refused("hint --working - --deal -")
