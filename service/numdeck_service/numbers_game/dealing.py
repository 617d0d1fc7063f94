"""Dealing one round. A seed keeps its deal, so the order of every choice here is fixed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from numdeck_service.budget import Budget
from numdeck_service.cards import Cards, SeededRandom, put_under, without
from numdeck_service.errors import InvalidError, NoSuchDealError
from numdeck_service.numbers_game import grading
from numdeck_service.numbers_game.criteria import Criteria, dealable, rules_to_relax
from numdeck_service.numbers_game.draw import legal_splits, random_splits, sort_into_piles
from numdeck_service.numbers_game.models import NumbersDeal, Pile, TargetSet
from numdeck_service.numbers_game.options import (
    TARGET_PILE,
    Difficulty,
    NumbersOptions,
    TargetSource,
)
from numdeck_service.numbers_game.targets import (
    CARDS_IN_SET,
    MAX_SETS,
    TARGETS_IN_SET,
    TargetCards,
    deck_targets,
    in_sets,
    targets_of,
    turn_sets,
)

_ATTEMPTS = 200
_ATTEMPTS_TO_AVOID = 5_000


class Given(NamedTuple):
    """What the players have settled before the deal."""

    draw: Mapping[str, int]
    numbers: Sequence[int]
    target_cards: Sequence[int]
    piles: Sequence[Pile] = ()
    avoid_hands: frozenset[Cards] = frozenset()
    """Each in descending order."""


class _Round(NamedTuple):
    """A round as the cards fell."""

    numbers: Cards
    targets: Sequence[int]
    target_sets: Sequence[TargetCards]
    piles: dict[str, Cards]
    """With the used cards underneath."""


def deal(
    options: NumbersOptions, seed: str, given: Given, difficulty: Difficulty | None, budget: Budget
) -> NumbersDeal:
    if given.piles and difficulty:
        raise InvalidError("difficulty", "cannot go with piles, whose order fixes the deal")
    _check_given(options, given)
    if given.piles:
        dealt = _deal_from_piles(options, seed, given, budget)
    else:
        dealt = _shuffle_and_deal(options, seed, given, difficulty, budget)
    return NumbersDeal(
        seed,
        dealt.numbers,
        tuple(dealt.targets),
        tuple(TargetSet(cards, targets_of(cards)) for cards in dealt.target_sets),
        tuple(Pile(name, cards) for name, cards in dealt.piles.items()),
        options.duration,
    )


def _shuffle_and_deal(
    options: NumbersOptions, seed: str, given: Given, difficulty: Difficulty | None, budget: Budget
) -> _Round:
    rng = SeededRandom(seed)
    if difficulty or options.solvable_only or not options.allow_target_in_hand:
        return _search(options, rng, given, difficulty, budget)
    for _ in range(_ATTEMPTS_TO_AVOID):
        dealt = _turn_cards(options, rng, given, _shuffled_piles(options, rng))
        if dealt.numbers not in given.avoid_hands:
            return dealt
        budget.check()
    raise NoSuchDealError("found no such round: name fewer avoidHands")


def _search(
    options: NumbersOptions,
    rng: SeededRandom,
    given: Given,
    difficulty: Difficulty | None,
    budget: Budget,
) -> _Round:
    piles = _shuffled_piles(options, rng)
    splits = random_splits(options.piles, options.hand_size, given.draw or options.draw)
    criteria = Criteria.of(options, difficulty, in_sets(given.target_cards), given.avoid_hands)
    named = _draw(options, rng, given, piles) if given.numbers else ()
    found = grading.search(criteria, rng, splits, named, budget)
    numbers = given.numbers or found.numbers
    chosen = Given(given.draw, numbers, sum(found.target_sets, start=()))
    return _turn_cards(options, rng, chosen, piles, found.targets)


def _deal_from_piles(options: NumbersOptions, seed: str, given: Given, budget: Budget) -> _Round:
    """Deal from the piles as they lie. A round that may not be dealt goes under."""
    sent = dict(given.piles)
    piles = {name: sent[name] for name in _new_piles(options)}
    # The piles join the seed, or an app that kept its seed would get one target all evening.
    rng = SeededRandom(" ".join([seed, *(str(card) for pile in piles.values() for card in pile)]))
    for _ in range(_ATTEMPTS):
        dealt = _turn_cards(options, rng, given, piles)
        if dealt.numbers not in given.avoid_hands and dealable(
            options, dealt.numbers, dealt.targets, budget
        ).issuperset(dealt.targets):
            return dealt
        piles = dealt.piles
        budget.check()
    advice = ", or ".join(["deal afresh", *rules_to_relax(options, given.avoid_hands)])
    raise NoSuchDealError(f"these piles turn up no round that may be dealt: {advice}")


def _turn_cards(
    options: NumbersOptions,
    rng: SeededRandom,
    given: Given,
    piles: Mapping[str, Cards],
    targets: Sequence[int] = (),
) -> _Round:
    after = dict(piles)
    numbers = given.numbers
    # Numbers that stay from the last round are under their piles already.
    if not (given.numbers and given.piles):
        drawn = _draw(options, rng, given, piles)
        numbers = [card for cards in drawn for card in cards]
        for pile, cards in zip(options.piles, drawn, strict=True):
            after[pile.name] = put_under(piles[pile.name], cards)

    sets = in_sets(given.target_cards)
    if sets:
        after[TARGET_PILE] = put_under(piles[TARGET_PILE], given.target_cards)
    elif options.target_source is TargetSource.CARDS:
        sets, after[TARGET_PILE] = _turn_targets(options, rng, piles[TARGET_PILE])

    if sets:
        targets = [target for cards in sets for target in targets_of(cards)]
    elif options.target_source is TargetSource.PILES:
        deck = options.piles[-1].name
        targets, after[deck] = _turn_from_deck(options, after[deck], numbers, targets)
    elif not targets:
        count = options.targets_in_round
        targets = options.fixed_targets or rng.sample(options.target_range, count)
    return _Round(tuple(sorted(numbers, reverse=True)), targets, sets, after)


def _turn_from_deck(
    options: NumbersOptions, deck: Cards, numbers: Sequence[int], chosen: Sequence[int]
) -> tuple[Sequence[int], Cards]:
    """The next cards as targets, unless some are chosen, and the deck with them underneath."""
    if chosen:
        return chosen, put_under(deck, chosen)
    # A hand that has stayed for many rounds is back at the top, but is still on the table.
    splits = legal_splits(options.piles, options.hand_size, {})
    held = sort_into_piles(options.piles, splits, numbers)[-1]
    rest = (without(deck[::-1], held) or ())[::-1]
    # A 0 that is passed over goes under too, or the zeros would gather in one hand.
    last = [at for at, card in enumerate(rest) if card][options.targets_in_round - 1]
    turned = rest[: last + 1]
    return deck_targets(turned), put_under(deck, turned)


def _turn_targets(
    options: NumbersOptions, rng: SeededRandom, pile: Cards
) -> tuple[list[TargetCards], Cards]:
    """Turn the target cards. A small pile that gives only short sets is shuffled first."""
    for _ in range(_ATTEMPTS):
        if turned := turn_sets(pile, options.targets_in_round // TARGETS_IN_SET):
            return turned
        pile = rng.shuffle(pile)
    raise NoSuchDealError("targetPile turns up only short sets: give it more different digits")


def _draw(
    options: NumbersOptions, rng: SeededRandom, given: Given, piles: Mapping[str, Cards]
) -> Sequence[Sequence[int]]:
    """The cards that the hand takes from each pile."""
    if given.numbers:
        splits = legal_splits(options.piles, options.hand_size, given.draw)
        return sort_into_piles(options.piles, splits, given.numbers)
    called = given.draw or options.draw
    split = rng.choose(random_splits(options.piles, options.hand_size, called))
    return [piles[pile.name][:count] for pile, count in zip(options.piles, split, strict=True)]


def _shuffled_piles(options: NumbersOptions, rng: SeededRandom) -> dict[str, Cards]:
    return {name: rng.shuffle(cards) for name, cards in _new_piles(options).items()}


def _new_piles(options: NumbersOptions) -> dict[str, Cards]:
    piles = {pile.name: pile.cards for pile in options.piles}
    return piles | {TARGET_PILE: options.target_pile} if options.target_pile else piles


def _check_given(options: NumbersOptions, given: Given) -> None:
    if given.numbers:
        splits = legal_splits(options.piles, options.hand_size, given.draw)
        sort_into_piles(options.piles, splits, given.numbers)
        if tuple(sorted(given.numbers, reverse=True)) in given.avoid_hands:
            raise InvalidError("numbers", "must not be one of avoidHands", given.numbers)
    if given.target_cards:
        _check_target_cards(options, given.target_cards)
    if given.piles:
        new = _new_piles(options)
        names = [name for name, _ in given.piles]
        if sorted(names) != sorted(new):
            raise InvalidError("piles", f"must be this variant's piles, {', '.join(new)}", names)
        for index, (name, cards) in enumerate(given.piles):
            if sorted(cards) != sorted(new[name]):
                allowed = f"must be all the cards of the {name} pile, as Deal returned them"
                raise InvalidError(f"piles[{index}].cards", allowed, cards)


def _check_target_cards(options: NumbersOptions, cards: Sequence[int]) -> None:
    if options.target_source is not TargetSource.CARDS:
        raise InvalidError("targetCards", "needs a variant whose targets come from cards", cards)
    if len(cards) % CARDS_IN_SET or len(cards) > MAX_SETS * CARDS_IN_SET:
        raise InvalidError("targetCards", "must be 3, 6 or 9 cards", cards)
    if without(options.target_pile, cards) is None:
        pile = "".join(map(str, sorted(options.target_pile)))
        raise InvalidError("targetCards", f"must be digits from the target pile, {pile}", cards)
    if not all(map(targets_of, in_sets(cards))):
        raise InvalidError("targetCards", "must give a target, which three zeros do not", cards)
