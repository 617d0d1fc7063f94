"""The split: how many cards a hand takes from each pile."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field, model_validator

from numdeck_service.errors import InvalidError, echo_name, one_of
from numdeck_service.numbers_game.limits import MAX_NUMBER, MAX_NUMBERS
from numdeck_service.options import Options, whole

Split = tuple[int, ...]
"""A count for each pile."""
Count = Annotated[int, whole(0, MAX_NUMBERS)]


class PileOptions(Options):
    """One pile of number cards, and how many a hand takes from it."""

    name: Annotated[str, Field(pattern=r"^\w[\w -]{0,39}$")]
    """Its name in `draw` and `piles`."""
    cards: Annotated[
        tuple[Annotated[int, whole(0, MAX_NUMBER)], ...], Field(min_length=1, max_length=200)
    ]
    """Its cards."""
    min_draw: Count | None = None
    """The fewest cards that a hand takes from it; 0 if absent."""
    max_draw: Count | None = None
    """The most cards that a hand takes from it; no limit if absent."""
    max_random_draw: Count | None = None
    """The most that it gives when nobody calls its count; maxDraw if absent."""

    @property
    def fewest(self) -> int:
        return self.min_draw or 0

    @property
    def most(self) -> int:
        return len(self.cards) if self.max_draw is None else min(self.max_draw, len(self.cards))

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        fewest = self.fewest
        if fewest > self.most:
            raise InvalidError("minDraw", f"must be at most {self.most} for this pile", fewest)
        if self.max_random_draw is not None and not fewest <= self.max_random_draw <= self.most:
            allowed = f"must be {fewest} to {self.most} for this pile"
            raise InvalidError("maxRandomDraw", allowed, self.max_random_draw)
        return self


def legal_splits(
    piles: Sequence[PileOptions], hand_size: int, called: Mapping[str, int]
) -> tuple[Split, ...]:
    """Every split that keeps the piles' limits and the called counts, in ascending order."""
    spare = hand_size - sum(pile.fewest for pile in piles)
    counts = {p.name: range(p.fewest, min(p.most, p.fewest + spare) + 1) for p in piles}
    for name, count in sorted(called.items()):
        field = f"draw.{echo_name(name)}"
        if name not in counts:
            raise InvalidError(field, f"is not a pile; use {one_of(counts, name)}")
        if count not in counts[name]:
            raise InvalidError(field, f"must be {counts[name][0]} to {counts[name][-1]}", count)
        counts[name] = range(count, count + 1)
    splits = _splits(tuple(counts.values()), hand_size)
    if not splits:
        allowed = f"must come to {hand_size} cards in all, within each pile's limits"
        raise InvalidError("draw", allowed, dict(sorted(called.items())))
    return splits


def random_splits(
    piles: Sequence[PileOptions], hand_size: int, called: Mapping[str, int]
) -> Sequence[Split]:
    """The splits to choose among at random: those within maxRandomDraw, if there are any."""
    splits = legal_splits(piles, hand_size, called)
    capped = [
        (index, pile.max_random_draw)
        for index, pile in enumerate(piles)
        if pile.max_random_draw is not None and pile.name not in called
    ]
    return [split for split in splits if all(split[at] <= most for at, most in capped)] or splits


def sort_into_piles(
    piles: Sequence[PileOptions], splits: Sequence[Split], numbers: Sequence[int]
) -> list[list[int]]:
    """Which pile each number of a named hand came from, given that piles may share values.

    Each number is matched to a pile with room. Room starts at the least that the splits take
    from each pile, and only then widens to the most, so that those minimums are met first.
    """
    fewest = [min(counts) for counts in zip(*splits, strict=True)]
    most = [max(counts) for counts in zip(*splits, strict=True)]
    taken: list[list[int]] = [[] for _ in piles]

    def place(number: int, room: list[int], tried: set[tuple[int, int]]) -> bool:
        for at, cards in enumerate(taken):
            if (at, number) in tried or cards.count(number) >= piles[at].cards.count(number):
                continue
            tried.add((at, number))
            cards.append(number)
            if len(cards) <= room[at]:
                return True
            for other in sorted(set(cards) - {number}):  # make room by moving another number on
                if (at, other) not in tried:
                    tried.add((at, other))
                    cards.remove(other)
                    if place(other, room, tried):
                        return True
                    cards.append(other)
            cards.remove(number)
        return False

    left = list(numbers) if len(numbers) == sum(splits[0]) else []
    for room in (fewest, most):
        left = [number for number in left if not place(number, room, set())]
    if left or tuple(map(len, taken)) not in splits:
        allowed = f"must be a legal draw of {sum(splits[0])} cards from this variant's piles"
        raise InvalidError("numbers", allowed, numbers)
    return [sorted(cards, key=list(numbers).index) for cards in taken]


@lru_cache(maxsize=32)
def _splits(counts: tuple[range, ...], total: int) -> tuple[Split, ...]:
    def extend(split: Split, left: int) -> Iterator[Split]:
        if len(split) < len(counts):
            for count in counts[len(split)][: left + 1]:
                if count <= left:
                    yield from extend((*split, count), left - count)
        elif not left:
            yield split

    return tuple(extend((), total))
