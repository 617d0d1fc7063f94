import click
import pytest

from numdeck_service.cli import arguments


def test_a_comma_that_may_mark_thousands_is_refused():
    assert arguments.words(["274,247", "75,10,100"]) == ["274", "247", "75", "10", "100"]
    with pytest.raises(click.BadParameter, match="write 1250, or 1 250"):
        arguments.words(["1,250"])


def test_a_ten_is_not_two_cards():
    with pytest.raises(click.BadParameter, match="1 4 10"):
        arguments.cards(["1", "4", "10"], "CARDS")
