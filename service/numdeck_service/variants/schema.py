"""The shape of a variant file."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game.options import NumbersOptions
from numdeck_service.options import Options
from numdeck_service.poker.options import PokerOptions

GAMES: dict[str, type[PokerOptions | NumbersOptions]] = {
    "poker": PokerOptions,
    "numbers": NumbersOptions,
}
NAME = r"^\w([\w .-]{0,198}\w)?$"


class VariantFile(Options):
    """A numdeck variant: options for one of the two games."""

    name: Annotated[str, Field(pattern=NAME)] | None = None
    """What callers send as `variant`; the file's own name if absent."""
    description: Annotated[str, Field(max_length=1000)] = ""
    """A sentence for someone who is choosing a game."""
    extends: str | None = None
    """The variant whose options this one inherits; the game's default preset if absent."""
    # Checked only once they are laid over what they inherit.
    poker: dict[str, Any] | None = None
    numbers: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _check_one_game(self) -> Self:
        if self.poker is not None and self.numbers is not None:
            raise InvalidError("numbers", "cannot go with poker: a variant is of one game")
        if self.poker is None and self.numbers is None and self.extends is None:
            raise InvalidError("extends", "is needed, or else a poker or a numbers table")
        return self

    @property
    def changes(self) -> dict[str, dict[str, Any]]:
        """The options that it sets, under their game's name."""
        games = {"poker": self.poker, "numbers": self.numbers}
        return {game: options for game, options in games.items() if options is not None}


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a variant file, for editors and other tools."""
    schema = VariantFile.model_json_schema()
    schema["$defs"] = {}
    for game, options in GAMES.items():
        part = options.model_json_schema()
        del part["required"]  # whatever a file leaves out is inherited
        schema["$defs"] |= part.pop("$defs")
        schema["properties"][game] = part
    schema["properties"]["$schema"] = {"type": "string"}
    schema["not"] = {"required": list(GAMES)}
    schema["anyOf"] = [{"required": [key]} for key in ("extends", *GAMES)]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
