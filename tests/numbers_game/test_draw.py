from collections import Counter
from itertools import product

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.draw import PileOptions, legal_splits, sort_into_piles

CARDS = st.lists(st.integers(1, 3), min_size=2, max_size=4)
PILES = st.lists(st.tuples(CARDS, st.integers(0, 1), st.integers(1, 3)), min_size=2, max_size=3)


def is_legal(piles, taken):
    return all(
        pile.fewest <= len(cards) <= pile.most and Counter(cards) <= Counter(pile.cards)
        for pile, cards in zip(piles, taken, strict=True)
    )


@settings(max_examples=500)
@given(PILES, st.lists(st.integers(1, 3), min_size=3, max_size=5))
def test_a_named_hand_is_sorted_into_piles_whenever_that_can_be_done(written, numbers):
    piles = [
        PileOptions.read({"name": f"p{at}", "cards": cards, "minDraw": fewest, "maxDraw": most})
        for at, (cards, fewest, most) in enumerate(written)
    ]
    assume(sum(pile.most for pile in piles) >= len(numbers))
    ways = [
        [[n for n, home in zip(numbers, homes, strict=True) if home is pile] for pile in piles]
        for homes in product(piles, repeat=len(numbers))
    ]
    try:
        taken = sort_into_piles(piles, legal_splits(piles, len(numbers), {}), numbers)
    except InvalidError:
        assert not any(is_legal(piles, way) for way in ways)
    else:
        assert is_legal(piles, taken)
        assert sorted(n for cards in taken for n in cards) == sorted(numbers)
