"""How often each combination falls in a variant, and what its hands score."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import combinations_with_replacement
from math import ceil, perm

from numdeck_service.cards import Cards
from numdeck_service.errors import InvalidError
from numdeck_service.poker import playing_number
from numdeck_service.poker.hands import score_number
from numdeck_service.poker.options import Combination, Neighbor, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber

Numbers = Counter[PlayingNumber | None]
"""How many hands play each number. None is a number too long for the calculator."""

_USUAL_MULTIPLIERS = range(2, 21)
_MOST_LISTED = 150_000
_USUAL_SAMPLE = 50_000


@dataclass
class RoundTally:
    """The hands of one round, counted."""

    presses: int
    is_sample: bool
    hands: int = 0
    points: int = 0
    combinations: Counter[Combination] = field(default_factory=Counter)
    too_long: int = 0
    """Hands whose number does not fit the calculator. They are in no other count."""


@dataclass(frozen=True)
class PokerStats:
    """What `poker_stats` counted."""

    rounds: list[RoundTally]
    hands: int
    """Equally likely draws counted: the cards in order, any neighbour's, and any multiplier."""
    all_hands: int
    suits: int
    multipliers: Sequence[int]

    @property
    def is_sample(self) -> bool:
        return any(tally.is_sample for tally in self.rounds)


def poker_stats(
    options: PokerOptions,
    player_count: int,
    multipliers: Sequence[int],
    seed: str,
    most_hands: int | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> PokerStats:
    """Score every hand that a table's deck can give, or a sample where there are too many."""
    multipliers = sorted(set(multipliers or (_USUAL_MULTIPLIERS if options.multiples else ())))
    factors: Sequence[int | None] = multipliers or [None]
    for factor in factors:
        playing_number.check_multiplier(options, factor)
    options.check_neighbors("players", player_count)
    options.check_whole_game()
    seats = 1 if options.neighbor is Neighbor.NONE else 2
    size = seats * options.cards_per_hand
    suits = options.suits_for(player_count)
    deck = options.deck * suits

    rng = random.Random(seed)
    all_hands = perm(len(deck), size) * len(factors)
    distinct = min(len(set(deck)) ** size * len(factors), all_hands)
    most_listed, sample_size = most_hands or _MOST_LISTED, most_hands or _USUAL_SAMPLE
    is_sample = distinct > most_listed
    draws: Iterable[tuple[Cards, int | None, int]]
    if is_sample:
        shuffles = (tuple(rng.sample(deck, size)) for _ in range(sample_size))
        draws = ((cards, rng.choice(factors), 1) for cards in shuffles)
    else:
        draws = ((cards, f, ways) for cards, ways in _orders(Counter(deck), size) for f in factors)
    dealt = _playing_numbers(options, draws)
    every_number: Numbers = Counter()
    for numbers in dealt:
        every_number.update(numbers)

    rounds = []
    for round_number in range(1, len(options.presses) + 1):
        on_progress(round_number / (len(options.presses) + 1))
        numbers, sums_are_sampled = every_number, False
        if options.is_sum(round_number):
            numbers, sums_are_sampled = _sums(options, dealt, most_listed, sample_size, rng)
        rounds.append(_tally(options, numbers, round_number, is_sample or sums_are_sampled))
    return PokerStats(rounds, every_number.total(), all_hands, suits, multipliers)


def _orders(deck: Counter[int], size: int) -> Iterator[tuple[Cards, int]]:
    """Each distinct row of cards, with the number of ways in which the deck can turn it up."""
    if not size:
        yield (), 1
        return
    for cards, ways in _orders(deck, size - 1):
        for card, copies in deck.items():
            if left := copies - cards.count(card):
                yield (*cards, card), ways * left


def _playing_numbers(
    options: PokerOptions, draws: Iterable[tuple[Cards, int | None, int]]
) -> list[Numbers]:
    """What the draws play, kept apart by multiplier, since a player keeps theirs all game."""
    form, own = cache(partial(playing_number.form, options)), options.cards_per_hand
    by_multiplier: dict[int | None, Numbers] = {}
    for cards, multiplier, ways in draws:
        neighbors = form(cards[own:]) if cards[own:] else None
        try:
            number = playing_number.combine(options, form(cards[:own]), neighbors, multiplier)
        except InvalidError:
            number = None
        by_multiplier.setdefault(multiplier, Counter())[number] += ways
    return list(by_multiplier.values())


def _sums(
    options: PokerOptions,
    dealt: Sequence[Numbers],
    most_listed: int,
    sample_size: int,
    rng: random.Random,
) -> tuple[Numbers, bool]:
    """The sums of two rounds' numbers, and whether they are a sample."""
    sums: Numbers = Counter()
    is_sample = sum(len(numbers) * (len(numbers) + 1) // 2 for numbers in dealt) > most_listed
    for numbers in dealt:
        if is_sample:
            count = ceil(sample_size / len(dealt))
            picks = rng.choices(list(numbers), list(numbers.values()), k=2 * count)
            sums.update(map(partial(_add, options), picks[:count], picks[count:]))
            continue
        for (first, ways), (second, more) in combinations_with_replacement(numbers.items(), 2):
            sums[_add(options, first, second)] += ways * more * (1 if first is second else 2)
    return sums, is_sample


def _add(
    options: PokerOptions, first: PlayingNumber | None, second: PlayingNumber | None
) -> PlayingNumber | None:
    try:
        return first and second and playing_number.add(options.calculator, first, second)
    except InvalidError:
        return None


def _tally(
    options: PokerOptions, numbers: Numbers, round_number: int, is_sample: bool
) -> RoundTally:
    tally = RoundTally(options.presses[round_number - 1], is_sample, too_long=numbers[None])
    for number, ways in numbers.items():
        if number:
            score = score_number(options, number, round_number).score
            tally.hands += ways
            tally.points += ways * score.points
            tally.combinations[score.combination] += ways
    return tally
