"""`numdeck deal` and `numdeck deal-round`."""

from typing import Any

import click

from numdeck import v1
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli import arguments, views
from numdeck_service.cli.backend import Backend, backend_options
from numdeck_service.cli.connection import Command
from numdeck_service.cli.requests import (
    Document,
    Rules,
    dealt_round_of,
    file_error,
    read_document,
    read_numbers_deal,
    rules_options,
)

_draw_option = click.option(
    "--draw",
    metavar="PILE=COUNT",
    multiple=True,
    callback=lambda ctx, param, typed: arguments.split(typed),
    help="Call the split, as in large=1,middle=3.",
)
_DIFFICULTY_OPTIONS = [
    click.option(
        "--difficulty",
        "level",
        type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
        help="Deal only a round that is this hard.",
    ),
    click.option("--min-numbers", type=int, help="The fewest numbers that a target may need."),
    click.option("--max-numbers", type=int, help="The most numbers that a target may need."),
    click.option("--min-targets", type=int, help="How many targets must fit; all if absent."),
    click.option("--max-card", type=int, help="The largest number that the hand may hold."),
    click.option(
        "--needs-fractions/--needs-no-fractions",
        default=None,
        help="Whether a target must need a fraction, or must not.",
    ),
    click.option("--stars", type=int, help="The stars that a target must have, 1 to 5."),
    click.option("--min-stars", type=int, help="The fewest stars that a target may have."),
    click.option("--max-stars", type=int, help="The most stars that a target may have."),
]


def _difficulty_options(command: Command) -> Command:
    for option in reversed(_DIFFICULTY_OPTIONS):
        command = option(command)
    return command


@click.command()
@rules_options
@click.option("--seed", help="Any text. The same seed and options give the same deal.")
@click.option("--players", type=int, help="Poker: the players at the table; 3 if absent.")
@click.option(
    "--seat", type=int, help="Poker: only this seat's cards, counted from 0. It needs --seed."
)
@_draw_option
@click.option(
    "--numbers",
    metavar="N,N,...",
    multiple=True,
    callback=arguments.whole_numbers,
    help="A hand that is already on the table.",
)
@click.option(
    "--target-cards",
    metavar="DIGITS",
    multiple=True,
    help="Target cards that are already on the table, as in 274,204.",
)
@click.option("--after", metavar="FILE", help="Go on from the piles of this deal; - is stdin.")
@click.option("--keep-numbers", is_flag=True, help="With --after: its numbers stay.")
@_difficulty_options
@click.option(
    "--avoid",
    metavar="N,N,...",
    multiple=True,
    callback=lambda ctx, param, hands: [arguments.whole_numbers(ctx, param, [h]) for h in hands],
    help="A hand not to deal. May be repeated.",
)
@click.option(
    "--for-players",
    is_flag=True,
    help="Leave out the seed and the piles, which reveal cards to come.",
)
@backend_options
def deal(
    backend: Backend,
    rules: Rules,
    seed: str | None,
    players: int | None,
    seat: int | None,
    draw: dict[str, int],
    numbers: list[int],
    target_cards: tuple[str, ...],
    after: str | None,
    keep_numbers: bool,
    avoid: list[list[int]],
    for_players: bool,
    **difficulty: Any,
) -> None:
    """Deal a game of Calculator Poker, or a round of the numbers game.

    \b
    numdeck deal --variant countdown --draw large=2 --difficulty hard
    numdeck deal --variant twenty-four --stars 2 --avoid 1,2,3,4
    numdeck deal --variant calculator-poker --seed friday --players 4 --seat 0
    numdeck deal --json > first.json; numdeck deal --after first.json
    """
    if keep_numbers and (numbers or not after):
        raise click.UsageError("--keep-numbers needs --after, and cannot go with --numbers")
    fields: Document = {
        "seed": seed,
        "playerCount": players,
        "seat": seat,
        "draw": draw,
        "numbers": numbers,
        "targetCards": arguments.cards(target_cards, "--target-cards"),
        "difficulty": _difficulty(**difficulty),
        "avoidHands": [{"numbers": hand} for hand in avoid],
        "forPlayers": for_players,
    }
    saved: Document = {}
    if after:
        last, saved = read_numbers_deal(after)
        if not last.piles:
            raise click.ClickException("--after: this deal has no piles to go on from")
        fields["piles"] = [to_dict(pile) for pile in last.piles]
        fields["seed"] = seed or saved.get("seed")
        if keep_numbers:
            fields["numbers"] = last.numbers[:]

    backend.answer(rules.request(v1.DealRequest, fields, saved), views.deal)


@click.command()
@rules_options
@click.option("--seed", required=True, help="Any text. A play link with it deals the same rounds.")
@click.option("--round", "number", type=int, help="The round to deal; the next one if absent.")
@click.option("--after", metavar="FILE", help="Go on from this round; - is stdin.")
@_draw_option
@click.option("--keep-numbers", is_flag=True, help="The hand stays, and gets new targets.")
@click.option(
    "--numbers",
    metavar="N,N,...",
    multiple=True,
    callback=arguments.whole_numbers,
    help="Your own hand, which need not be in the variant's piles.",
)
@click.option(
    "--target",
    "-t",
    "targets",
    metavar="N,N,...",
    multiple=True,
    callback=arguments.spans,
    help="Your own targets.",
)
@_difficulty_options
@click.option("--for-players", is_flag=True, help="Leave out the piles and what has been seen.")
@backend_options
def deal_round(
    backend: Backend,
    rules: Rules,
    seed: str,
    number: int | None,
    after: str | None,
    draw: dict[str, int],
    keep_numbers: bool,
    numbers: list[int],
    targets: list[int],
    for_players: bool,
    **difficulty: Any,
) -> None:
    """Deal one of a seed's rounds of the numbers game, as a play link with that seed does.

    \b
    numdeck deal-round --variant countdown --seed friday --round 3
    numdeck deal-round --variant krypto --seed friday --stars 3 --json > first.json
    numdeck deal-round --seed friday --stars 3 --after first.json --keep-numbers
    """
    saved = read_document(after) if after else {}
    last = dealt_round_of(saved)
    if after and last is None:
        raise file_error(after, "must be a round, as `numdeck deal-round --json` prints it")
    fields: Document = {
        "seed": seed,
        "round": number,
        "after": last,
        "draw": draw,
        "keepNumbers": keep_numbers,
        "numbers": numbers,
        "targets": targets,
        "difficulty": _difficulty(**difficulty),
        "forPlayers": for_players,
    }
    backend.answer(rules.request(v1.DealRoundRequest, fields, saved), views.deal_round)


def _difficulty(level: str | None, stars: int | None, **bounds: Any) -> Document | None:
    """What the flags of a difficulty ask for, if anything."""
    if stars is not None:
        if (bounds["min_stars"], bounds["max_stars"]) != (None, None):
            raise click.UsageError("--stars cannot go with --min-stars or --max-stars")
        bounds |= {"min_stars": stars, "max_stars": stars}
    difficulty = {"level": level and f"LEVEL_{level.upper()}", **bounds}
    return difficulty if any(value is not None for value in difficulty.values()) else None
