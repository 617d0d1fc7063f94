"""How hard a person finds a puzzle: its effort, and the variant's stars for that effort."""

from bisect import bisect_left
from collections.abc import Sequence

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.errors import NoSuchDealError
from numdeck_service.numbers_game import solving
from numdeck_service.numbers_game.dealing import Given, deal
from numdeck_service.numbers_game.limits import MAX_STARS
from numdeck_service.numbers_game.models import Rating
from numdeck_service.numbers_game.options import NumbersOptions


def rate(
    options: NumbersOptions, numbers: Sequence[int], targets: Sequence[int], budget: Budget
) -> tuple[Rating, ...]:
    efforts = solving.efforts(numbers, targets, options.step_rules, budget)
    return tuple(
        Rating(target, effort > 0, effort, options.stars(effort))
        for target, effort in zip(targets, efforts, strict=True)
    )


def dealt_efforts(options: NumbersOptions, seed: str, rounds: int) -> list[int]:
    """The effort of each target that can be made, in so many shuffled rounds. Lowest first."""
    efforts: list[int] = []
    for number in range(rounds):
        try:
            dealt = deal(options, f"{seed}/{number}", Given({}, (), ()), None, UNLIMITED)
        except NoSuchDealError:
            break
        efforts += solving.efforts(dealt.numbers, dealt.targets, options.step_rules, UNLIMITED)
    return sorted(filter(None, efforts))


def even_bands(efforts: Sequence[int]) -> list[int]:
    """The starBands that come nearest to cutting these sorted efforts into fifths."""
    bands = [efforts[0]]
    for star in range(1, MAX_STARS):
        wanted = len(efforts) * star / MAX_STARS
        starts = range(bands[-1] + 1, max(efforts[-1], bands[-1]) + 2)
        bands.append(min((abs(bisect_left(efforts, start) - wanted), start) for start in starts)[1])
    return bands[1:]
