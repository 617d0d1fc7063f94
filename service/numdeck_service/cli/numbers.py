"""The commands of the numbers game: solve, rate, check, hint, play and score-round."""

from collections.abc import Callable

import click

from numdeck import v1
from numdeck_service.api.context import Context, GameRequest
from numdeck_service.cli import arguments, views
from numdeck_service.cli.backend import Backend, backend_options
from numdeck_service.cli.connection import Command
from numdeck_service.cli.requests import (
    Document,
    Rules,
    language_option,
    read_document,
    read_numbers_deal,
    read_text,
    rules_options,
)
from numdeck_service.numbers_game import NumbersGame

_hand_argument = click.argument("numbers", nargs=-1, callback=arguments.whole_numbers)
_deal_option = click.option(
    "--deal", metavar="FILE", help="Take the numbers and rules of this deal; - is standard input."
)
_gentle_option = click.option(
    "--gentle", is_flag=True, help="Of the simplest solutions, give the one of least effort."
)


def _targets_option(described: str) -> Callable[[Command], Command]:
    return click.option(
        "--target",
        "-t",
        "targets",
        metavar="N",
        multiple=True,
        callback=arguments.spans,
        help=f"{described} It may be left out where the variant fixes it.",
    )


@click.command()
@_hand_argument
@_targets_option("A target. Repeat it, or give several: 274,247 or 101-120.")
@click.option(
    "--alternatives",
    metavar="[N]",
    type=int,
    default=0,
    is_flag=False,
    flag_value=5,
    help="List up to N other solutions for each target; 5 if N is left out.",
)
@_gentle_option
@_deal_option
@rules_options
@backend_options
def solve(
    backend: Backend,
    rules: Rules,
    numbers: list[int],
    targets: list[int],
    alternatives: int,
    gentle: bool,
    deal: str | None,
) -> None:
    """Find the simplest way from NUMBERS to each target, or to the nearest value.

    \b
    numdeck solve 75 10 7 6 4 2 --target 274
    numdeck solve 3 3 8 8 --variant twenty-four --alternatives 3
    numdeck deal --json | numdeck solve --deal -
    """
    numbers, targets, saved = _round(backend, rules, numbers, targets, deal)
    fields: Document = {"numbers": numbers, "targets": targets, "maxAlternatives": alternatives}
    request = rules.request(v1.SolveTargetRequest, fields | {"gentle": gentle}, saved)
    backend.answer(request, views.solve_target)


@click.command()
@_hand_argument
@_targets_option("A target. Repeat it, or give several: 274,247 or 101-120.")
@_deal_option
@rules_options
@backend_options
def rate(
    backend: Backend, rules: Rules, numbers: list[int], targets: list[int], deal: str | None
) -> None:
    """Rate how hard a person finds it to make each target from NUMBERS.

    \b
    numdeck rate 75 10 7 6 4 2 --target 300,274,953
    numdeck rate 3 3 8 8 --variant twenty-four
    """
    numbers, targets, saved = _round(backend, rules, numbers, targets, deal)
    fields = {"numbers": numbers, "targets": targets}
    backend.answer(rules.request(v1.RatePuzzleRequest, fields, saved), views.rate_puzzle)


@click.command()
@_hand_argument
@_targets_option("The target.")
@click.option(
    "--answer",
    "--expression",
    "-a",
    required=True,
    help="The answer as the pupil wrote it; - reads it from standard input.",
)
@_deal_option
@language_option
@rules_options
@backend_options
def check(
    backend: Backend,
    rules: Rules,
    numbers: list[int],
    targets: list[int],
    answer: str,
    deal: str | None,
    language: str | None,
) -> None:
    """Mark one answer made from NUMBERS. A wrong answer is a result, so it exits with 0.

    \b
    numdeck check 75 10 7 6 4 2 --target 274 --answer "75*4-10*2-6"
    """
    if answer == deal == "-":
        raise click.UsageError("only one of --answer and --deal can be standard input")
    numbers, targets, saved = _round(backend, rules, numbers, targets, deal)
    expression = read_text("-").rstrip("\r\n") if answer == "-" else answer
    fields = {"numbers": numbers, "target": _only(targets), "expression": expression}
    request = rules.request(v1.ValidateExpressionRequest, fields | {"language": language}, saved)
    backend.answer(request, views.validate_expression)


@click.command()
@_hand_argument
@_targets_option("The target.")
@click.option("--level", type=int, help="From 1, which gives away least, to 4; 1 if absent.")
@click.option(
    "--working", "-w", help="What the pupil has written so far; - reads it from standard input."
)
@_deal_option
@language_option
@rules_options
@backend_options
def hint(
    backend: Backend,
    rules: Rules,
    numbers: list[int],
    targets: list[int],
    level: int | None,
    working: str | None,
    deal: str | None,
    language: str | None,
) -> None:
    """Give a hint for making a target from NUMBERS.

    \b
    numdeck hint 75 10 7 6 4 2 --target 274 --level 2
    numdeck hint 75 10 7 6 4 2 --target 274 --level 3 --working "75*4=300"
    """
    if working == deal == "-":
        raise click.UsageError("only one of --working and --deal can be standard input")
    numbers, targets, saved = _round(backend, rules, numbers, targets, deal)
    fields = {"numbers": numbers, "target": _only(targets), "level": level, "language": language}
    fields["working"] = read_text("-").rstrip("\r\n") if working == "-" else working
    backend.answer(rules.request(v1.GetHintRequest, fields, saved), views.get_hint)


@click.command()
@_hand_argument
@_targets_option("The target.")
@click.option(
    "--move",
    "-m",
    "moves",
    metavar="MOVE",
    multiple=True,
    callback=arguments.moves,
    help='A move, such as 75*4, 300-6=294 or "8 / 1/3". Repeat it for each, in order.',
)
@click.option("--hint", is_flag=True, help="Suggest the next move.")
@_deal_option
@language_option
@rules_options
@backend_options
def play(
    backend: Backend,
    rules: Rules,
    numbers: list[int],
    targets: list[int],
    moves: list[dict[str, str]],
    hint: bool,
    deal: str | None,
    language: str | None,
) -> None:
    """Play moves on NUMBERS. An illegal move is a result, so it exits with 0.

    \b
    numdeck play 75 10 7 6 4 2 --target 274 --move "75*4" --move "10*2" --hint
    """
    numbers, targets, saved = _round(backend, rules, numbers, targets, deal)
    fields = {"numbers": numbers, "target": _only(targets), "moves": moves, "hint": hint}
    request = rules.request(v1.PlayMovesRequest, fields | {"language": language}, saved)
    backend.answer(request, views.play_moves)


@click.command("score-round")
@click.argument("file")
@_gentle_option
@_deal_option
@language_option
@rules_options
@backend_options
def score_round(
    backend: Backend, rules: Rules, file: str, gentle: bool, deal: str | None, language: str | None
) -> None:
    """Mark a round. FILE holds a ScoreRound request, as JSON; - is standard input.

    With --deal, which gives the numbers and the targets, FILE needs only its players.

    \b
    numdeck score-round answers.json --deal first.json
    """
    if file == deal == "-":
        raise click.UsageError("only one of FILE and --deal can be standard input")
    document = read_document(file)
    saved: Document = {}
    if deal:
        if "numbers" in document or "targets" in document:
            raise click.UsageError("--deal cannot go with a FILE that has numbers or targets")
        numbers, targets, saved = _round(backend, rules, [], [], deal)
        document |= {"numbers": numbers, "targets": targets}
    fields = document | {"language": language or document.get("language")}
    request = rules.request(v1.ScoreRoundRequest, fields, saved, document)
    request.gentle |= gentle
    if not request.targets:
        request.targets.extend(_fixed_targets(backend, request))
    backend.answer(request, views.score_round)


def _round(
    backend: Backend, rules: Rules, numbers: list[int], targets: list[int], deal: str | None
) -> tuple[list[int], list[int], Document]:
    """The numbers and the targets, typed, dealt or fixed, and any deal that names their rules."""
    if bool(numbers) == bool(deal):
        raise click.UsageError("give either NUMBERS, as in 75 10 7 6 4 2, or --deal")
    if deal:
        dealt, saved = read_numbers_deal(deal)
        return dealt.numbers[:], targets or dealt.targets[:], saved
    targets = targets or _fixed_targets(backend, rules.request(v1.DealRequest, {}))
    if not targets:
        raise click.UsageError("--target is needed, since this variant fixes none")
    return numbers, targets, {}


def _fixed_targets(backend: Backend, request: GameRequest) -> list[int]:
    return list(Context(backend.catalogue()).game(request, NumbersGame).options.fixed_targets)


def _only(targets: list[int]) -> int:
    if len(targets) != 1:
        raise click.UsageError("--target must name one target")
    return targets[0]
