"""Using up spare cards without changing a value, where every card must be used."""

from collections.abc import Callable, Iterator
from functools import cache, reduce

from numdeck_service.numbers_game.solver.alternatives.search import Cards, Search, Tables, choices
from numdeck_service.numbers_game.solver.alternatives.ways import SUM, Way, card, join


def burner(tables: Tables, positive_steps: bool) -> Callable[[Way, Cards], Way | None]:
    """A function that adds spare cards to a way, or gives None if they would change its value."""
    search = Search(tables, is_padded=lambda _: False)

    def zeros(cards: Cards) -> Iterator[Way]:
        for part, rest, _ in tables.splits(cards):
            for value in tables.values(part):
                for way in search.ways(rest, value):
                    yield join(way, "-", next(iter(search.ways(part, value))))

    def neutrals(spare: Cards) -> Iterator[Way]:
        yield from search.ways(spare, 1)
        yield from zeros(spare)
        if not positive_steps:
            for size in range(2, len(spare)):
                for cards, others in choices(spare, size):
                    for zero in zeros(cards):
                        yield reduce(_times, map(card, others), zero)

    first_neutral = cache(lambda spare: next(neutrals(spare), None))

    def burn(way: Way, spare: Cards) -> Way | None:
        if not spare:
            return way
        neutral = first_neutral(spare)
        return neutral and _attach(way, neutral)

    return burn


def _times(left: Way, right: Way) -> Way:
    return join(left, "*", right)


def _attach(way: Way, neutral: Way) -> Way:
    if neutral.value == 0:
        return join(way, "+", neutral)
    if way.kind != SUM:
        return _times(way, neutral)
    # Multiplying one term by 1, and not the whole sum, saves a pair of brackets.
    total = _times(way.direct[0], neutral)
    for sign, terms in (("+", way.direct[1:]), ("-", way.inverse)):
        for term in terms:
            total = join(total, sign, term)
    return total
