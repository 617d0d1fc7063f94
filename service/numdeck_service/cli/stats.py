"""`numdeck stats`. The readable page is laid out from the same figures that --json prints."""

from collections import Counter
from collections.abc import Callable, Iterator
from heapq import nsmallest
from pathlib import Path

import click
from rich.console import RenderableType

from numdeck import v1
from numdeck_service.api.context import Context
from numdeck_service.checks import MAX_PLAYERS
from numdeck_service.cli import arguments, terminal
from numdeck_service.cli.backend import variants_option
from numdeck_service.cli.requests import Document, Rules, rules_options
from numdeck_service.cli.terminal import bar, counted, facts, spaced, table, text
from numdeck_service.messages import combination_name
from numdeck_service.numbers_game.limits import MAX_STARS
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.numbers_game.rating import dealt_efforts, even_bands
from numdeck_service.poker.options import USUAL_PLAYERS, Combination, PokerOptions
from numdeck_service.poker.stats import poker_stats
from numdeck_service.variants import load_catalogue

_HARDEST = 10
_LARGEST_SAMPLE = 1_000_000
_RATED_PUZZLES, _RATED_SLOW_PUZZLES = 2_000, 100
_MOST_NUMBERS_RATED_QUICKLY = 6


@click.command()
@rules_options
@click.option(
    "--sample",
    type=click.IntRange(1, _LARGEST_SAMPLE),
    metavar="HANDS",
    help="Count at most this many hands, as a sample if there are more.",
)
@click.option("--seed", default="stats", help="Any text, which fixes the sample.")
@click.option(
    "--players",
    type=click.IntRange(1, MAX_PLAYERS),
    metavar="N",
    help="Poker: the table, which sets the suits in the deck; 3 if absent.",
)
@click.option(
    "--multiplier",
    "multipliers",
    metavar="N",
    multiple=True,
    callback=arguments.spans,
    help="Poker: the constants, as in 14 or 8-16; 2-20 if the variant needs them.",
)
@terminal.json_option
@variants_option
def stats(
    rules: Rules,
    sample: int | None,
    seed: str,
    players: int | None,
    multipliers: list[int],
    as_json: bool,
    variants: Path | None,
) -> None:
    """Count how a variant plays over all its hands, for whoever designs one.

    \b
    numdeck stats --variant countdown
    numdeck stats --variant calculator-poker --set calculator=scientific
    """
    request = rules.request(v1.DealRequest, {"seed": seed})
    game = Context(load_catalogue(variants)).either_game(request)
    options = game.options
    figures: Document = {"variant": game.name}
    with terminal.progress("Counting") as advance:
        if isinstance(options, PokerOptions):
            figures |= _poker(options, players, multipliers, seed, sample, advance)
        elif players or multipliers:
            raise click.UsageError("--players and --multiplier need a poker variant")
        else:
            figures |= _numbers(options, seed, sample, advance)
    if as_json:
        terminal.show_json(figures)
    else:
        terminal.show((_poker_page if "rounds" in figures else _numbers_page)(figures))


def _numbers(
    options: NumbersOptions, seed: str, sample: int | None, advance: Callable[[float], None]
) -> Document:
    from numdeck_service.numbers_game.stats import numbers_stats  # loads Numba

    found = numbers_stats(options, seed, sample, advance)
    hands, targets = found.targets_made, found.hands_making
    label = {"seed": seed, "ofHands": found.all_hands, "ofTargets": found.all_targets}
    return {
        "sample": label if found.is_sample else None,
        "hands": len(hands),
        "targets": len(targets),
        "pairs": len(hands) * len(targets),
        "solvable": sum(hands.values()),
        "handsSolvingAll": sum(made == len(targets) for made in hands.values()),
        "byNumbersUsed": {str(used): pairs for used, pairs in found.by_numbers_used.items()},
        "hardestTargets": [
            {"target": target, "hands": targets[target]}
            for target in nsmallest(_HARDEST, targets, key=targets.__getitem__)
        ],
        "hardestHands": [
            {"numbers": hand, "targets": hands[hand]}
            for hand in nsmallest(_HARDEST, hands, key=hands.__getitem__)
        ],
        "seconds": round(found.seconds, 4),
    } | _stars(options, seed, sample)


def _stars(options: NumbersOptions, seed: str, sample: int | None) -> Document:
    """The stars of dealt puzzles, in fewer rounds where each has more to rate."""
    is_quick = options.hand_size <= _MOST_NUMBERS_RATED_QUICKLY
    rounds = (_RATED_PUZZLES if is_quick else _RATED_SLOW_PUZZLES) // options.targets_in_round + 1
    efforts = dealt_efforts(options, seed, min(rounds, sample or rounds))
    stars = Counter(map(options.stars, efforts))
    return {
        "byStars": {str(count): stars[count] for count in range(1, MAX_STARS + 1)},
        "evenStarBands": even_bands(efforts) if efforts else None,
    }


def _poker(
    options: PokerOptions,
    players: int | None,
    multipliers: list[int],
    seed: str,
    sample: int | None,
    advance: Callable[[float], None],
) -> Document:
    players = players or USUAL_PLAYERS
    found = poker_stats(options, players, multipliers, seed, sample, advance)
    return {
        "sample": {"seed": seed, "ofHands": found.all_hands} if found.is_sample else None,
        "hands": found.hands,
        "suits": found.suits,
        "multipliers": found.multipliers,
        "pointsByRound": [tally.points for tally in found.rounds],
        "rounds": [
            {
                "presses": tally.presses,
                "sampled": tally.is_sample,
                "hands": tally.hands,
                "tooLong": tally.too_long,
                "meanPoints": tally.points / (tally.hands or 1),
                "combinations": {c.value: tally.combinations[c] for c in Combination},
            }
            for tally in found.rounds
        ],
    }


def _numbers_page(figures: Document) -> Iterator[RenderableType]:
    hands, targets, pairs = figures["hands"], figures["targets"], figures["pairs"]
    yield from _sample_label(figures)
    yield facts(
        [
            ("Variant", figures["variant"]),
            ("Counted", f"{counted(hands, 'hand')} x {counted(targets, 'target')}"),
            ("Solvable", _share(figures["solvable"], pairs)),
            ("Hands that make all", _share(figures["handsSolvingAll"], hands)),
            ("Sweep", f"{figures['seconds']:.2f} s on one core"),
        ]
    )
    needs = {counted(int(used), "number"): n for used, n in figures["byNumbersUsed"].items()}
    yield ""
    yield _bars("Simplest solution", "Pairs", needs | {"none": pairs - figures["solvable"]})
    if bands := figures["evenStarBands"]:
        stars = {counted(int(count), "star"): n for count, n in figures["byStars"].items()}
        yield ""
        yield _bars("Dealt at random", "Puzzles", stars)
        yield f"For fifths, set starBands = {bands}"
    if targets > 1:
        rows = [(row["target"], _share(row["hands"], hands)) for row in figures["hardestTargets"]]
        yield ""
        yield table(["Hardest targets", ">Hands that make it"], rows)
    rows = [(spaced(r["numbers"]), _share(r["targets"], targets)) for r in figures["hardestHands"]]
    yield ""
    yield table(["Hardest hands", ">Targets made"], rows)


def _poker_page(figures: Document) -> Iterator[RenderableType]:
    yield from _sample_label(figures)
    counts = f"{counted(figures['hands'], 'hand')} from {counted(figures['suits'], 'suit')}"
    about = [("Variant", figures["variant"]), ("Counted", counts)]
    if figures["multipliers"]:
        about.append(("Multipliers", spaced(figures["multipliers"])))
    yield facts(about)
    for number, played in enumerate(figures["rounds"], start=1):
        presses = f"{played['presses']} press{'es' if played['presses'] > 1 else ''}"
        yield ""
        mean = f"mean {played['meanPoints']:.2f} points{' in a sample' * played['sampled']}"
        yield text(f"Round {number}, {presses}: {mean}", "bold")
        counts_by_name = {combination_name(name): n for name, n in played["combinations"].items()}
        yield _bars("Combination", "Hands", counts_by_name)
        if played["tooLong"]:
            yield f"Left out: {counted(played['tooLong'], 'hand')} too long for the calculator."


def _sample_label(figures: Document) -> Iterator[RenderableType]:
    if sample := figures["sample"]:
        whole = counted(sample["ofHands"], "hand")
        if "ofTargets" in sample:
            whole += f" x {counted(sample['ofTargets'], 'target')}"
        yield text(
            f"A sample, with seed {sample['seed']}. In all there are {whole}.", "bold yellow"
        )


def _bars(label: str, unit: str, counts: dict[str, int]) -> RenderableType:
    total, largest = sum(counts.values()) or 1, max(counts.values())
    rows = [(name, f"{n:,}", f"{n / total:.1%}", bar(n, largest)) for name, n in counts.items()]
    return table([label, f">{unit}", ">Share", ""], rows)


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.1%})"
