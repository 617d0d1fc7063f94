import json

from tests.cli.running import answered, printed, refused


def test_it_prints_the_same_round_without_the_seed():
    whole, shown = (printed(f"deal --seed evening {flag}") for flag in ("", "--for-players"))
    assert "evening" in whole
    assert "evening" not in shown
    assert shown.partition("Numbers")[2] == whole.partition("Numbers")[2] != ""


def test_it_goes_on_from_the_hosts_deal_and_no_deal_goes_on_from_it():
    first = printed("deal --seed evening --json")
    shown = answered("deal --after - --for-players", stdin=first)
    second = answered("deal --after -", stdin=first)["numbersDeal"]
    assert shown == {"seed": "", "numbersDeal": second | {"piles": []}}
    assert "no piles to go on from" in refused("deal --after -", stdin=json.dumps(shown))
