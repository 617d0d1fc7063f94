"""`numdeck deal`."""

from typing import Any

import click

from numdeck import v1
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli import arguments, views
from numdeck_service.cli.backend import Backend, backend_options
from numdeck_service.cli.requests import Document, Rules, read_numbers_deal, rules_options


@click.command()
@rules_options
@click.option("--seed", help="Any text. The same seed and options give the same deal.")
@click.option("--players", type=int, help="Poker: the players at the table; 3 if absent.")
@click.option(
    "--seat", type=int, help="Poker: only this seat's cards, counted from 0. It needs --seed."
)
@click.option(
    "--draw",
    metavar="PILE=COUNT",
    multiple=True,
    callback=lambda ctx, param, typed: arguments.split(typed),
    help="Call the split, as in large=1,middle=3.",
)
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
@click.option(
    "--difficulty",
    "level",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="Deal only a round that is this hard.",
)
@click.option("--min-numbers", type=int, help="The fewest numbers that a target may need.")
@click.option("--max-numbers", type=int, help="The most numbers that a target may need.")
@click.option("--min-targets", type=int, help="How many targets must fit; all if absent.")
@click.option("--max-card", type=int, help="The largest number that the hand may hold.")
@click.option(
    "--needs-fractions/--needs-no-fractions",
    default=None,
    help="Whether a target must need a fraction, or must not.",
)
@click.option("--stars", type=int, help="The stars that a target must have, 1 to 5.")
@click.option("--min-stars", type=int, help="The fewest stars that a target may have.")
@click.option("--max-stars", type=int, help="The most stars that a target may have.")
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
    level: str | None,
    stars: int | None,
    avoid: list[list[int]],
    for_players: bool,
    **bounds: Any,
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
    if stars is not None:
        if (bounds["min_stars"], bounds["max_stars"]) != (None, None):
            raise click.UsageError("--stars cannot go with --min-stars or --max-stars")
        bounds |= {"min_stars": stars, "max_stars": stars}
    difficulty = {"level": level and f"LEVEL_{level.upper()}", **bounds}
    fields: Document = {
        "seed": seed,
        "playerCount": players,
        "seat": seat,
        "draw": draw,
        "numbers": numbers,
        "targetCards": arguments.cards(target_cards, "--target-cards"),
        "difficulty": difficulty if any(v is not None for v in difficulty.values()) else None,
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
