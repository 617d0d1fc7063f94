from tests.cli.running import answered, printed, refused

DEAL = "deal --variant poker-third-round-sum"


def test_it_prints_one_seats_cards_and_no_seed():
    hands = answered(f"{DEAL} --seed evening")["pokerDeal"]["players"][1]["hands"]
    first, second = (" ".join(map(str, hand["cards"])) for hand in hands)
    assert printed(f"{DEAL} --seed evening --seat 1").splitlines() == [
        "Variant  poker-third-round-sum",
        "",
        "          Round 1  Round 2  Round 3",
        "Presses   1        2        3",
        f"Player 2  {first}    {second}    the sum",
    ]


def test_seat_0_is_the_first_player():
    table = answered(f"{DEAL} --seed evening")["pokerDeal"]
    own = answered(f"{DEAL} --seed evening --seat 0")
    assert own["seed"] == ""
    assert own["pokerDeal"] == table | {"players": table["players"][:1], "seat": 0}


def test_it_needs_a_seed():
    assert "seed: is needed with seat" in refused(f"{DEAL} --seat 0")
