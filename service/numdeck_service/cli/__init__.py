"""The `numdeck` command. A command's module is imported only when it is used, to start quickly."""

import os
from importlib import import_module
from typing import Any

import click

from numdeck_service.cli.failures import one_line_errors
from numdeck_service.errors import echo, one_of

# Name: (module and function in this package, the line that `numdeck --help` shows).
COMMANDS = {
    "serve": ("serve:serve", "Serve gRPC, REST and Connect."),
    "deal": ("deal:deal", "Deal a poker game or a numbers round."),
    "deal-round": ("deal:deal_round", "Deal a seed's round, as a play link does."),
    "score": ("poker:score", "Score one poker hand, and check a claim."),
    "explore": ("poker:explore", "Score a poker hand's cards in every order."),
    "score-game": ("poker:score_game", "Score a whole poker table."),
    "solve": ("numbers:solve", "Find the simplest way to each target."),
    "check": ("numbers:check", "Mark one answer of the numbers game."),
    "hint": ("numbers:hint", "Give a hint for a target."),
    "play": ("numbers:play", "Play moves, and say what can still be made."),
    "rate": ("numbers:rate", "Rate how hard a person finds each target."),
    "score-round": ("numbers:score_round", "Mark every player's answers to a numbers round."),
    "mark": ("mark:mark", "Mark a class's answers from a form's CSV or .xlsx."),
    "batch": ("batch:batch", "Make many calls at once."),
    "variants": ("variants:variants", "List, show and check variants."),
    "stats": ("stats:stats", "Count how a variant plays, over all its hands."),
    "load": ("load.command:load", "Put a server under load, or find its capacity."),
    "lti-keys": ("lti_keys:lti_keys", "Make or rotate the LTI tool's keys."),
    "outbox": ("outbox:outbox", "List or send the grades that wait for a gradebook."),
}


class _Commands(click.Group):
    """A group that imports each command only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:  # a shell is completing the name
                return None
            ctx.fail(f"{echo(cmd_name)} is not a command; use {one_of(COMMANDS, cmd_name)}")
        module, function = COMMANDS[cmd_name][0].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # gRPC's own lines would repeat our errors, and are not JSON. It may read this on import.
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")
        # Nothing here uses NumPy's BLAS, whose threads would spin on every core as it loads.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        with one_line_errors():
            return super().invoke(ctx)


@click.group("numdeck", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="numdeck")
def main() -> None:
    """Deal, score, solve and mark Calculator Poker and the numbers game."""
