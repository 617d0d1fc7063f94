"""Graded deals: searching for a round that is as hard as was asked.

Each attempt draws a hand, grades every target that could be dealt, and picks among those that
fit. The search is bounded by attempts, never by time, so that a seed fixes its outcome.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import ceil
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.cards import SeededRandom, without
from numdeck_service.errors import NoSuchDealError
from numdeck_service.numbers_game.criteria import Criteria
from numdeck_service.numbers_game.draw import Split
from numdeck_service.numbers_game.options import TargetSource
from numdeck_service.numbers_game.targets import (
    CARD_TARGETS,
    TARGETS_IN_SET,
    TargetCards,
    deck_targets,
    full_sets,
    targets_of,
)

_ATTEMPTS = 300
_ATTEMPTS_AT_FIXED_TARGETS = 5_000
"""With no targets to choose among, an attempt is cheaper and less likely to fit."""
_MOST_CANDIDATES = 1_000
_RATED_CANDIDATES = 10
"""For each target of the round. Rating one costs far more than counting its numbers."""


class Puzzle(NamedTuple):
    """A hand, and its targets or the cards that give them."""

    numbers: Sequence[int]
    targets: Sequence[int]
    target_sets: Sequence[TargetCards] = ()


def search(
    criteria: Criteria,
    rng: SeededRandom,
    splits: Sequence[Split],
    named: Sequence[Sequence[int]],
    budget: Budget,
) -> Puzzle:
    """Find a round that meets the criteria, with the numbers `named` from each pile, if any."""
    options, max_card = criteria.options, criteria.difficulty.max_card
    # A named hand comes again at every attempt.
    classify_cards = lru_cache(1)(partial(criteria.classify, targets=CARD_TARGETS, budget=budget))
    ruled_out = set(criteria.avoid_hands) if criteria.fixed_targets else set()
    for _ in range(_attempts(criteria, bool(named))):
        budget.check()
        drawn = named or [
            rng.sample(pile.cards, count)
            for pile, count in zip(options.piles, rng.choose(splits), strict=True)
        ]
        numbers = tuple(card for cards in drawn for card in cards)
        hand = tuple(sorted(numbers, reverse=True))
        if hand in ruled_out or (max_card and hand[0] > max_card):
            continue
        if criteria.fixed_targets:
            ruled_out.add(hand)
            found = _keep_targets(criteria, numbers, budget)
        elif options.target_source is TargetSource.CARDS:
            found = _pick_sets(criteria, rng, numbers, *classify_cards(numbers))
        elif options.target_source is TargetSource.RANGE:
            found = _pick_targets(criteria, rng, numbers, options.target_range, budget)
        else:
            deck = deck_targets(without(options.piles[-1].cards, drawn[-1]) or ())
            found = _pick_targets(criteria, rng, numbers, deck, budget)
        # Picking targets draws on the seed, so skipping it would change every later attempt.
        if found and hand not in criteria.avoid_hands:
            return found
    advice = ", or ".join(criteria.ways_to_relax(bool(named)))
    raise NoSuchDealError(f"found no such round: {advice}")


def _attempts(criteria: Criteria, has_named_numbers: bool) -> int:
    if not criteria.fixed_targets:
        return _ATTEMPTS
    if has_named_numbers:
        return 1
    rated = len(criteria.fixed_targets) if criteria.difficulty.stars else 1
    return max(_ATTEMPTS_AT_FIXED_TARGETS // rated, _ATTEMPTS)


def _keep_targets(criteria: Criteria, numbers: Sequence[int], budget: Budget) -> Puzzle | None:
    targets = criteria.fixed_targets
    fit, allowed = criteria.classify(numbers, targets, budget)
    if allowed.issuperset(targets) and sum(t in fit for t in targets) >= criteria.min_targets:
        return Puzzle(numbers, targets, criteria.named_sets)
    return None


def _pick_targets(
    criteria: Criteria,
    rng: SeededRandom,
    numbers: Sequence[int],
    candidates: Sequence[int],
    budget: Budget,
) -> Puzzle | None:
    """Pick from a range, or from a deck's cards, in which a value may come more than once."""
    count, most = criteria.options.targets_in_round, _MOST_CANDIDATES
    if criteria.difficulty.stars:
        most = min(most, _RATED_CANDIDATES * count)
    if len(candidates) > most:
        candidates = rng.sample(candidates, most)
    fit, allowed = criteria.classify(numbers, candidates, budget)
    fitting = sorted(target for target in candidates if target in fit)
    dealable = tuple(sorted(target for target in candidates if target in allowed))
    if len(fitting) < criteria.min_targets or len(dealable) < count:
        return None
    targets = rng.sample(fitting, criteria.min_targets)
    targets += rng.sample(without(dealable, targets) or (), count - len(targets))
    return Puzzle(numbers, rng.shuffle(targets))


def _pick_sets(
    criteria: Criteria, rng: SeededRandom, numbers: Sequence[int], fit: set[int], allowed: set[int]
) -> Puzzle | None:
    """Go through the possible sets in random order, taking each with enough targets that fit."""
    pile = criteria.options.target_pile
    candidates = [c for c in rng.shuffle(full_sets(pile)) if allowed.issuperset(targets_of(c))]
    sets: list[TargetCards] = []
    needed = criteria.min_targets
    for sets_left in range(criteria.options.targets_in_round // TARGETS_IN_SET, 0, -1):
        for cards in candidates:
            fitting = len(fit.intersection(targets_of(cards)))
            if fitting >= ceil(needed / sets_left) and (rest := without(pile, cards)) is not None:
                break
        else:
            return None
        pile, needed = rest, needed - fitting
        sets.append(rng.shuffle(cards))
        candidates.remove(cards)
    return Puzzle(numbers, (), rng.shuffle(sets))
