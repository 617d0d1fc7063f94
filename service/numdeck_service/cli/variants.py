"""`numdeck variants`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import click
from rich.table import Table

from numdeck import v1
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli import terminal
from numdeck_service.cli.calling import Caller, calls, load_catalogue
from numdeck_service.errors import InvalidError, one_of
from numdeck_service.variants import json_schema

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


class _ListingByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ListingByDefault)
def variants() -> None:
    """List, show and check variants. With no command, list them."""


@variants.command("list")
@calls
def list_all(caller: Caller) -> None:
    """List the presets, then a school's own variants."""
    caller.answer(v1.ListVariantsRequest(), lambda _, response: [_overview(response)])


@variants.command()
@click.argument("name")
@calls
def show(caller: Caller, name: str) -> None:
    """Show every option of a variant, as a file to save and edit."""
    known = {variant.name: variant for variant in caller.call(v1.ListVariantsRequest()).variants}
    if name not in known:
        raise InvalidError("variant", f"must be {one_of(known, name)}", name)
    if caller.as_json:
        terminal.show_json(to_dict(known[name]))
    else:
        terminal.show(_as_file(known[name]))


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
    presets = {variant.name for variant in load_catalogue(None)}
    own = [variant.name for variant in load_catalogue(folder) if variant.name not in presets]
    if not own:
        raise click.ClickException(f"{folder}: holds no .toml or .json file")
    if as_json:
        terminal.show_json({"variants": own})
    else:
        terminal.show([f"No fault in {terminal.counted(len(own), 'variant')}: {', '.join(own)}"])


def _overview(response: v1.ListVariantsResponse) -> Table:
    rows = [(v.name, v.config.WhichOneof("game"), v.description) for v in response.variants]
    return terminal.table(["Name", "Game", "Description"], rows)


def _as_file(variant: v1.Variant) -> Iterator[str]:
    [(game, options)] = to_dict(variant.config).items()
    yield f"# {variant.name}"
    yield f"description = {_toml(variant.description)}"
    yield ""
    yield f"[{game}]"
    for name, value in options.items():
        if value and isinstance(value, list) and isinstance(value[0], dict):
            yield f"{name} = ["
            yield from (f"    {_toml(row)}," for row in value)
            yield "]"
        elif value not in ([], {}):
            yield f"{name} = {_toml(value)}"


def _toml(value: object) -> str:
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    keys = (key if _BARE_KEY.fullmatch(key) else _toml(key) for key in value)
    pairs = (f"{key} = {_toml(item)}" for key, item in zip(keys, value.values(), strict=True))
    return f"{{ {', '.join(pairs)} }}"
