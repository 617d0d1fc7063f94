"""Requests from flags and from files, checked just as REST checks them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import click
from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from numdeck import v1
from numdeck_service import files
from numdeck_service.api import json_in
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.cli import arguments
from numdeck_service.cli.connection import Command, setting
from numdeck_service.contract import map_value
from numdeck_service.errors import InvalidError, echo, one_of
from numdeck_service.numbers_game.options import OPERATION_NAMES

Request = TypeVar("Request", bound=Message)
Document = dict[str, Any]

_OPTIONS = {
    spelling.lower(): (game.name, field)
    for game in v1.Config.DESCRIPTOR.fields
    for field in cast(Any, game.message_type).fields
    for name in (field.json_name, field.name, field.name.replace("_", "-"))
    for spelling in (name, f"{game.name}.{name}")
}
_LARGEST_FILE = 4 * MAX_MESSAGE_BYTES  # room for indents and wide encodings

language_option = setting(
    "language", metavar="TAG", help="The language of what is said to pupils and teachers, as in de."
)


@dataclass(frozen=True)
class Rules:
    """What --variant and --set ask for."""

    variant: str | None
    config: Mapping[str, Document]

    def request(self, kind: type[Request], fields: Document, *saved: Document) -> Request:
        """A request under these rules, which win over those that were saved in files."""
        variant, config = None, v1.Config()
        for rules in (*saved, {"variant": self.variant, "config": self.config}):
            read = build(v1.DealRequest, {key: rules.get(key) for key in ("variant", "config")})
            variant = read.variant or variant
            _merge_config(config, read.config)
        request: Any = build(kind, fields | {"variant": variant, "config": None})
        if config.ListFields():
            request.config.CopyFrom(config)
        return cast(Request, request)


def rules_options(command: Command) -> Command:
    """Give a command --variant and --set, as one parameter, `rules`."""

    @click.option("--variant", metavar="NAME", help="The variant; `numdeck variants` lists them.")
    @click.option(
        "--set",
        "config",
        metavar="OPTION=VALUE",
        multiple=True,
        callback=_read_overrides,
        help="Override one option, as in calculator=scientific or useAll=true. May be repeated.",
    )
    @wraps(command)
    def with_rules(*, variant: str | None, config: dict[str, Document], **others: Any) -> None:
        command(rules=Rules(variant, config), **others)

    return with_rules


def build(kind: type[Request], fields: Document) -> Request:
    return cast(Request, json_in.parse(json.dumps(fields).encode(), kind))


def read_text(name: str) -> str:
    """A file, or standard input for "-", in whichever encoding an editor or shell gave it."""
    with click.open_file(name, "rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    try:
        if len(content) > _LARGEST_FILE:
            raise ValueError(f"must be at most {_LARGEST_FILE >> 20} MiB")
        return files.decode(content)
    except ValueError as error:
        raise file_error(name, error) from None


def read_document(name: str) -> Document:
    text = read_text(name)
    suffix = ".toml" if Path(name).suffix.lower() == ".toml" else ".json"
    try:
        if not text.strip():
            raise ValueError("is empty")
        return files.parse(text.encode(), suffix)
    except RecursionError:
        raise file_error(name, "is nested too deeply") from None
    except ValueError as error:
        raise file_error(name, error) from None


def file_name(name: str) -> str:
    return "standard input" if name == "-" else name


def file_error(name: str, fault: object) -> click.ClickException:
    return click.ClickException(f"{file_name(name)}: {fault}")


def deal_of(document: Document, game: str) -> Document | None:
    """The game's part of what `deal --json` or REST gave; None if this is no deal at all."""
    found = {key: value for key, value in document.items() if key.endswith(("Deal", "_deal"))}
    if not found:
        return None
    part = found.get(f"{game}Deal", found.get(f"{game}_deal"))
    if not isinstance(part, dict):
        raise InvalidError(f"{game}Deal", f"is needed: this is not a deal of the {game} game")
    return part


def dealt_round_of(document: Document) -> Document | None:
    """The round in what `deal-round --json` or REST gave; None if this is no such thing."""
    part = document.get("dealtRound", document.get("dealt_round"))
    return part if isinstance(part, dict) else None


def read_numbers_deal(name: str) -> tuple[v1.NumbersDeal, Document]:
    """A saved round, and the whole document, which may name its rules."""
    document = read_document(name)
    if part := dealt_round_of(document):
        dealt = build(v1.DealtRound, part)
        deal = v1.NumbersDeal(numbers=dealt.numbers, targets=dealt.targets, piles=dealt.piles)
        return deal, document
    part = deal_of(document, "numbers")
    if part is None:
        raise file_error(name, "must be a deal, as `numdeck deal --json` prints it")
    return build(v1.NumbersDeal, part), document


def full_enum_name(enum: EnumDescriptor, typed: str) -> str:
    """The contract's name for a value that may lack its prefix and capitals: "two pairs"."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    if enum is v1.Operation.DESCRIPTOR:
        typed = OPERATION_NAMES.get(typed, typed)
    return prefix + typed.upper().replace("-", "_").replace(" ", "_").removeprefix(prefix)


def _merge_config(config: v1.Config, changes: v1.Config) -> None:
    for game, options in changes.ListFields():
        if config.WhichOneof("game") not in (None, game.name):
            raise InvalidError("config", "cannot hold options of both games")
        for field, _ in options.ListFields():
            if field.name != "chart":  # a merge would join two lists
                getattr(config, game.name).ClearField(field.name)
            else:
                _drop_rows(config.poker, {row.combination for row in options.chart})
    config.MergeFrom(changes)


def _drop_rows(poker: v1.PokerConfig, combinations: set[int]) -> None:
    for row in [row for row in poker.chart if row.combination in combinations]:
        poker.chart.remove(row)


def _read_overrides(
    ctx: click.Context, param: click.Parameter, typed: Iterable[str]
) -> dict[str, Document]:
    config: dict[str, Document] = {}
    for item in typed:
        name, _, written = map(str.strip, item.partition("="))
        if name.lower() not in _OPTIONS:
            known = one_of((field.json_name for _, field in _OPTIONS.values()), name)
            raise click.BadParameter(f"{echo(name)} is not an option; use {known}")
        game, field = _OPTIONS[name.lower()]
        value = _with_full_enum_names(field, _read_value(field, written))
        if value in ("", [], {}, None):
            raise click.BadParameter(f"{name} needs a value that is not empty, after =")
        config.setdefault(game, {})[field.json_name] = value
    if len(config) > 1:
        raise click.BadParameter("cannot set options of both games")
    return config


def _read_value(field: FieldDescriptor, written: str) -> object:
    """JSON, or else bare words: scientific, 30s, a list such as 1,2,3, or large=2."""
    if written.startswith(("[", "{", '"')):
        try:
            return json.loads(written)
        except (ValueError, RecursionError) as error:
            raise click.BadParameter(f"{field.json_name} is not valid JSON: {error}") from None
    if field.type == FieldDescriptor.TYPE_BOOL:
        return {"true": True, "false": False}.get(written.lower(), written)
    if map_value(field):
        return arguments.split([written])
    return arguments.words([written]) if field.is_repeated else written


def _with_full_enum_names(field: FieldDescriptor, value: object) -> object:
    """The same value, with every enum in it spelt as the contract spells it."""
    if isinstance(value, list):
        return [
            item if isinstance(item, list) else _with_full_enum_names(field, item) for item in value
        ]
    if isinstance(value, str) and value and field.enum_type:
        return full_enum_name(field.enum_type, value)
    if isinstance(value, dict) and field.message_type:
        inner = {f.json_name: f for f in field.message_type.fields if f.enum_type}
        return {
            k: _with_full_enum_names(inner[k], v) if k in inner else v for k, v in value.items()
        }
    return value
