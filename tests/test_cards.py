import hashlib
from collections import Counter

from numdeck_service.cards import SeededRandom, put_under, without


def test_the_shuffle_is_the_documented_one():
    seed = "7b/week-3 é"
    stream = b"".join(
        hashlib.sha256(seed.encode() + block.to_bytes(8, "big")).digest() for block in range(9)
    )
    cards = list(range(52))
    for place in range(52):
        word = int.from_bytes(stream[4 * place : 4 * place + 4], "big")
        other = place + word % (52 - place)
        cards[place], cards[other] = cards[other], cards[place]
    assert SeededRandom(seed).shuffle(range(52)) == tuple(cards)


def test_every_order_is_about_as_likely():
    orders = Counter(SeededRandom(str(seed)).shuffle("abc") for seed in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


def test_a_large_bound_favours_no_values():
    chance, bound = SeededRandom("fair"), 3 * 2**30
    low = sum(chance.below(bound) < 2**30 for _ in range(3000))
    assert 900 < low < 1100  # a plain remainder would give half


def test_cards_go_under_in_the_order_given():
    assert put_under((1, 2, 3, 2), [2, 1]) == (3, 2, 2, 1)
    assert without((1, 2), [2, 2]) is None
