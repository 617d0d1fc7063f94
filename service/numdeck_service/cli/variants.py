"""`numdeck variants`."""

from pathlib import Path

import click
from rich.table import Table

from numdeck import v1
from numdeck_service.api.json_out import to_dict
from numdeck_service.api.variants import catalogue_of
from numdeck_service.cli import terminal
from numdeck_service.cli.backend import Backend, backend_options
from numdeck_service.errors import InvalidError
from numdeck_service.variants import json_schema, load_catalogue
from numdeck_service.variants.files import read_file, variant_files
from numdeck_service.variants.writing import as_toml


class _ListingByDefault(click.Group):
    """A group whose default command is `list`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ListingByDefault)
def variants() -> None:
    """List, show and check variants. With no command, list them."""


@variants.command("list")
@backend_options
def list_all(backend: Backend) -> None:
    """List the presets, then a school's own variants."""
    backend.answer(v1.ListVariantsRequest(), lambda _, response: [_overview(response)])


@variants.command()
@click.argument("name")
@backend_options
def show(backend: Backend, name: str) -> None:
    """Show every option of a variant, as a file to save and edit."""
    listed = backend.call(v1.ListVariantsRequest())
    game = catalogue_of(listed).find(name)
    if backend.as_json:
        terminal.show_json(next(to_dict(each) for each in listed.variants if each.name == name))
    else:
        terminal.show_file(as_toml(game))


@variants.command()
@terminal.json_option
def schema(as_json: bool) -> None:
    """Print the JSON Schema of a variant file."""
    terminal.show_json(json_schema())


@variants.command()
@click.argument("folder", type=click.Path(path_type=Path))
@terminal.json_option
def check(folder: Path, as_json: bool) -> None:
    """Check a FOLDER of variant files, as a server would at its start."""
    games = load_catalogue(folder)
    own = [games.find(read_file(path).name or "") for path in variant_files(folder)]
    if not own:
        raise click.ClickException(f"{folder}: holds no .toml or .json file")
    for game in own:
        try:
            game.options.check_whole_game()
        except InvalidError as error:
            click.echo(
                f"Warning: {game.name} cannot be played from deal to score: {error}", err=True
            )
    names = [game.name for game in own]
    if as_json:
        terminal.show_json({"variants": names})
    else:
        terminal.show([f"No fault in {terminal.counted(len(own), 'variant')}: {', '.join(names)}"])


def _overview(response: v1.ListVariantsResponse) -> Table:
    rows = [(v.name, v.config.WhichOneof("game"), v.description) for v in response.variants]
    return terminal.table(["Name", "Game", "Description"], rows)
