"""Dealing one round. A seed keeps its deal, so the order of every choice here is fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from numdeck_service.budget import Budget
from numdeck_service.cards import Chance, Pile, put_under, without
from numdeck_service.errors import InvalidError, NoSuchDealError
from numdeck_service.numbers_game import grading
from numdeck_service.numbers_game.draw import legal_splits, random_splits, sort_into_piles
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
    in_sets,
    targets_of,
    turn_sets,
)

_PASSES = 200


@dataclass(frozen=True)
class Table:
    """What the players have settled before the deal."""

    draw: Mapping[str, int] = field(default_factory=dict)
    numbers: Sequence[int] = ()
    target_cards: Sequence[int] = ()
    piles: Sequence[tuple[str, Pile]] = ()


@dataclass(frozen=True)
class Round:
    numbers: Sequence[int]
    targets: Sequence[int]
    target_sets: Sequence[TargetCards]
    piles: dict[str, Pile]
    """With the used cards underneath."""


def deal(
    options: NumbersOptions, seed: str, table: Table, difficulty: Difficulty | None, budget: Budget
) -> Round:
    if table.piles and difficulty:
        raise InvalidError("difficulty", "cannot go with piles, whose order fixes the deal")
    _check_table(options, table)
    if table.piles:
        return _go_on(options, seed, table, budget)

    chance = Chance(seed)
    piles = {name: chance.shuffle(cards) for name, cards in _new_piles(options).items()}
    if not difficulty and not options.solvable_only:
        return _turn_cards(options, chance, table, piles)

    splits = random_splits(options.piles, options.hand_size, table.draw or options.draw)
    grade = grading.Grade.of(options, difficulty, in_sets(table.target_cards))
    found = grading.search(grade, chance, splits, table.numbers, budget)
    chosen = Table(table.draw, found.numbers, sum(found.target_sets, start=()))
    return _turn_cards(options, chance, chosen, piles, found.targets)


def _go_on(options: NumbersOptions, seed: str, table: Table, budget: Budget) -> Round:
    """Deal from the piles as they lie. An unsolvable round goes under, where that is the rule."""
    sent = dict(table.piles)
    piles = {name: sent[name] for name in _new_piles(options)}
    # The piles join the seed, or an app that kept its seed would get one target all evening.
    chance = Chance(" ".join([seed, *(str(card) for pile in piles.values() for card in pile)]))
    for _ in range(_PASSES):
        dealt = _turn_cards(options, chance, table, piles)
        if not options.solvable_only or grading.all_solvable(
            options, dealt.numbers, dealt.targets, budget
        ):
            return dealt
        piles = dealt.piles
        budget.check()
    raise NoSuchDealError(
        "these piles turn up no solvable round: deal afresh, or turn solvableOnly off"
    )


def _turn_cards(
    options: NumbersOptions,
    chance: Chance,
    table: Table,
    piles: Mapping[str, Pile],
    targets: Sequence[int] = (),
) -> Round:
    after = dict(piles)
    numbers = table.numbers
    # Numbers that stay from the last round are under their piles already.
    if not (table.numbers and table.piles):
        drawn = _draw(options, chance, table, piles)
        numbers = [card for cards in drawn for card in cards]
        for pile, cards in zip(options.piles, drawn, strict=True):
            after[pile.name] = put_under(piles[pile.name], cards)

    sets = in_sets(table.target_cards)
    if sets:
        after[TARGET_PILE] = put_under(piles[TARGET_PILE], table.target_cards)
    elif options.target_source is TargetSource.CARDS:
        sets, after[TARGET_PILE] = _turn_targets(options, chance, piles[TARGET_PILE])

    if sets:
        targets = [target for cards in sets for target in targets_of(cards)]
    elif not targets:
        count = options.targets_in_round
        targets = options.fixed_targets or chance.sample(options.target_range, count)
    return Round(sorted(numbers, reverse=True), targets, sets, after)


def _turn_targets(
    options: NumbersOptions, chance: Chance, pile: Pile
) -> tuple[list[TargetCards], Pile]:
    """A school's small pile can lie so that it gives only short sets. It is then shuffled."""
    for _ in range(_PASSES):
        if turned := turn_sets(pile, options.targets_in_round // TARGETS_IN_SET):
            return turned
        pile = chance.shuffle(pile)
    raise NoSuchDealError("targetPile turns up only short sets: give it more different digits")


def _draw(
    options: NumbersOptions, chance: Chance, table: Table, piles: Mapping[str, Pile]
) -> Sequence[Sequence[int]]:
    """The cards that the hand takes from each pile."""
    if table.numbers:
        splits = legal_splits(options.piles, options.hand_size, table.draw)
        return sort_into_piles(options.piles, splits, table.numbers)
    called = table.draw or options.draw
    split = chance.choose(random_splits(options.piles, options.hand_size, called))
    return [piles[pile.name][:count] for pile, count in zip(options.piles, split, strict=True)]


def _new_piles(options: NumbersOptions) -> dict[str, Pile]:
    piles = {pile.name: pile.cards for pile in options.piles}
    return piles | {TARGET_PILE: options.target_pile} if options.target_pile else piles


def _check_table(options: NumbersOptions, table: Table) -> None:
    if table.numbers:
        splits = legal_splits(options.piles, options.hand_size, table.draw)
        sort_into_piles(options.piles, splits, table.numbers)
    if table.target_cards:
        _check_target_cards(options, table.target_cards)
    if table.piles:
        new = _new_piles(options)
        names = [name for name, _ in table.piles]
        if sorted(names) != sorted(new):
            raise InvalidError("piles", f"must be this variant's piles, {', '.join(new)}", names)
        for index, (name, cards) in enumerate(table.piles):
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
