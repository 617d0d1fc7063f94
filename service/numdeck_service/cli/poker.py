"""The commands of Calculator Poker: score, explore and score-game."""

import click

from numdeck import v1
from numdeck_service.cli import arguments, views
from numdeck_service.cli.backend import Backend, backend_options
from numdeck_service.cli.connection import Command
from numdeck_service.cli.requests import (
    Document,
    Rules,
    build,
    deal_of,
    full_enum_name,
    language_option,
    read_document,
    rules_options,
)
from numdeck_service.messages import combination_name
from numdeck_service.poker import Combination

_NAMES_AS_PRINTED = {combination_name(each): each.value for each in Combination}


def _hand_options(command: Command) -> Command:
    for option in (
        click.option("--neighbor", metavar="CARDS", help="The neighbour's cards, as in 416."),
        click.option("--multiplier", type=int, help="The player's constant."),
        click.option("--round", "round_number", type=int, help="The round; 1 if absent."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("hand", nargs=-1, required=True)
@_hand_options
@click.option("--claim-number", metavar="TEXT", help="What the pupil wrote under Number.")
@click.option("--claim-root", metavar="TEXT", help="What the pupil wrote under Root.")
@click.option("--claim-combination", metavar="NAME", help="As in two-pairs or full-house.")
@click.option("--claim-points", type=int, help="What the pupil wrote under Points.")
@language_option
@rules_options
@backend_options
def score(
    backend: Backend,
    rules: Rules,
    hand: tuple[str, ...],
    round_number: int | None,
    multiplier: int | None,
    neighbor: str | None,
    claim_number: str | None,
    claim_root: str | None,
    claim_combination: str | None,
    claim_points: int | None,
    language: str | None,
) -> None:
    """Score one HAND of Calculator Poker: a playing number, or cards in order.

    \b
    numdeck score 142
    numdeck score 1 4 2 --round 2 --claim-points 31
    numdeck score 3 2 9 --variant poker-neighbor --neighbor 416
    """
    fields = _hand_fields(round_number, multiplier, neighbor) | {"language": language}
    typed = " ".join(hand)
    # One comma is a decimal comma, and "12 / 43" is one number.
    is_list = "/" not in typed and (len(typed.split()) > 1 or typed.count(",") > 1)
    if is_list or neighbor or multiplier is not None:
        fields["cards"] = arguments.cards(hand, "HAND")
    else:
        fields["number"] = typed
    claim = {
        "number": claim_number,
        "display": claim_root,
        "combination": _combination(claim_combination) if claim_combination else None,
        "points": claim_points,
    }
    if any(column is not None for column in claim.values()):
        fields["claim"] = claim
    backend.answer(rules.request(v1.ScoreHandRequest, fields), views.score_hand)


@click.command()
@click.argument("cards", nargs=-1, required=True)
@_hand_options
@rules_options
@backend_options
def explore(
    backend: Backend,
    rules: Rules,
    cards: tuple[str, ...],
    round_number: int | None,
    multiplier: int | None,
    neighbor: str | None,
) -> None:
    """Score every order of some CARDS, best first.

    \b
    numdeck explore 1 4 2 --round 2
    """
    fields = _hand_fields(round_number, multiplier, neighbor)
    fields["cards"] = arguments.cards(cards, "CARDS")
    backend.answer(rules.request(v1.ExploreHandRequest, fields), views.explore_hand)


@click.command("score-game")
@click.argument("file")
@click.option("--name", "names", multiple=True, help="A player's name. Repeat it for each seat.")
@click.option(
    "--multiplier",
    "multipliers",
    metavar="N,N,...",
    multiple=True,
    callback=arguments.whole_numbers,
    help="One constant for the table, or one for each seat.",
)
@language_option
@rules_options
@backend_options
def score_game(
    backend: Backend,
    rules: Rules,
    file: str,
    names: tuple[str, ...],
    multipliers: list[int],
    language: str | None,
) -> None:
    """Score a table. FILE holds a ScoreGame request or a deal, as JSON; - is standard input.

    \b
    numdeck deal --variant poker-neighbor --json | numdeck score-game -
    """
    document = read_document(file)
    deal = deal_of(document, "poker")
    fields = document if deal is None else {"players": deal.get("players")}
    fields = fields | {"language": language or fields.get("language")}
    request = rules.request(v1.ScoreGameRequest, fields, document)
    seats = len(request.players)
    if len(multipliers) == 1:
        multipliers *= seats
    for flag, field, values in (
        ("--name", "name", names),
        ("--multiplier", "multiplier", multipliers),
    ):
        if values and len(values) != seats:
            raise click.UsageError(f"{flag} gives {len(values)} for a table of {seats}")
        for seat, value in enumerate(values):
            request.players[seat].MergeFrom(build(v1.PokerPlayer, {field: value}))
    backend.answer(request, views.score_game)


def _hand_fields(
    round_number: int | None, multiplier: int | None, neighbor: str | None
) -> Document:
    neighbors = arguments.cards([neighbor or ""], "--neighbor")
    return {"round": round_number, "multiplier": multiplier, "neighborCards": neighbors}


def _combination(typed: str) -> str:
    printed = _NAMES_AS_PRINTED.get(typed.lower().replace("-", " "))
    return printed or full_enum_name(v1.Combination.DESCRIPTOR, typed)
