"""The rules that turn cards into targets: three target cards into six, or a deck's one by one."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, permutations

from numdeck_service.cards import Cards, without

CARDS_IN_SET = 3
TARGETS_IN_SET = 6
MAX_SETS = 3
CARD_TARGETS = range(1, 10**CARDS_IN_SET)

TargetCards = tuple[int, ...]


def deck_targets(cards: Iterable[int]) -> Cards:
    """The cards of a deck that can be turned as targets. A 0 is passed over."""
    return tuple(filter(None, cards))


@cache
def targets_of(cards: TargetCards) -> tuple[int, ...]:
    """ABC, ACB, BAC, BCA, CAB, CBA. A repeat loses its first digit, or else is left out."""
    targets: list[int] = []
    for hundreds, tens, units in permutations(cards):
        target = 100 * hundreds + 10 * tens + units
        if target in targets:
            target = int(str(target)[1:] or 0)
        if target and target not in targets:
            targets.append(target)
    return tuple(targets)


def is_full(cards: TargetCards) -> bool:
    return len(targets_of(cards)) == TARGETS_IN_SET


@lru_cache(maxsize=64)
def full_sets(pile: Cards) -> tuple[TargetCards, ...]:
    """Every three cards of the pile that give six targets, in ascending order."""
    return tuple(
        cards
        for cards in combinations_with_replacement(range(10), CARDS_IN_SET)
        if is_full(cards) and without(pile, cards) is not None
    )


def holds_sets(pile: Cards, count: int) -> bool:
    """Whether the pile, in some order, gives `count` full sets."""
    return not count or any(
        holds_sets(without(pile, cards) or (), count - 1) for cards in full_sets(pile)
    )


def in_sets(cards: Sequence[int]) -> list[TargetCards]:
    return [tuple(cards[at : at + CARDS_IN_SET]) for at in range(0, len(cards), CARDS_IN_SET)]


def turn_sets(pile: Cards, count: int) -> tuple[list[TargetCards], Cards] | None:
    """Turn `count` full sets. Short sets go under the pile at once, and the used ones last.

    None if the pile, in this order, keeps turning up short ones.
    """
    sets: list[TargetCards] = []
    for _ in range(count * len(pile)):
        cards, pile = pile[:CARDS_IN_SET], pile[CARDS_IN_SET:]
        if is_full(cards):
            sets.append(cards)
        else:
            pile += cards
        if len(sets) == count:
            return sets, sum(sets, start=pile)
    return None
