"""The base of both games' options: how they are spelt, and how their errors are worded."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema, core_schema

from numdeck_service.errors import InvalidError, echo_name, one_of

MAX_POINTS = 10_000

_PLAIN_ERRORS = {
    "missing": "is needed",
    "tuple_type": "must be a list",
    "dict_type": "must be a table of names and counts",
    "model_type": "must be a table of options",
    "int_type": "must be a whole number",
    "string_pattern_mismatch": "must be a short name of letters, digits, spaces and hyphens",
    "bool_type": "must be true or false",
}


def whole(low: int, high: int) -> Any:
    """Annotates an integer option. Strict, so that `true` is never read as 1."""
    return Field(strict=True, ge=low, le=high)


class Choice(StrEnum):
    """An option with named values, spelt as in the contract: CALCULATOR_SCIENTIFIC."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        """People may leave out the prefix and the capitals: "four-function"."""
        name = str(value).upper().replace("-", "_").replace(" ", "_")
        for member in cls:
            if name in (member.name, member.value):
                return member
        raise InvalidError("", f"must be {one_of(cls, str(value))}", value)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        # Left to itself, pydantic would drop the suggestion above for a message of its own.
        return core_schema.no_info_before_validator_function(cls, handler(source))


class Options(BaseModel):
    """A frozen set of options, named in camelCase or snake_case."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def read(cls, written: object) -> Self:
        """Check options as they were written, raising InvalidError for the first fault."""
        try:
            return cls.model_validate(written)
        except ValidationError as error:
            raise _first_error(error) from None

    def to_dict(self) -> dict[str, Any]:
        """The options as a file or JSON would hold them."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    @classmethod
    def in_camel_case(cls, written: Mapping[str, Any]) -> dict[str, Any]:
        """The same options under their camelCase names, less any that are null."""
        names = {spelling: to_camel(f) for f in cls.model_fields for spelling in (f, to_camel(f))}
        options: dict[str, Any] = {}
        for key, value in written.items():
            if key not in names:
                known = one_of(names.values(), str(key))
                raise InvalidError(echo_name(str(key)), f"is not an option; use {known}")
            if names[key] in options:
                raise InvalidError(names[key], "is given twice")
            options[names[key]] = value
        return {name: value for name, value in options.items() if value is not None}

    @model_validator(mode="before")
    @classmethod
    def _use_camel_case(cls, written: object) -> object:
        return cls.in_camel_case(written) if isinstance(written, Mapping) else written


class GameOptions(Options):
    """All the options of one game."""

    @abstractmethod
    def overridden(self, changes: Mapping[str, Any]) -> Self:
        """These options with some changed. Raises InvalidError if they do not fit together."""

    @abstractmethod
    def check_whole_game(self) -> None:
        """Raise InvalidError if a deal may not be scorable. Single hands and answers still are."""


def _first_error(error: ValidationError) -> InvalidError:
    fault = error.errors()[0]
    invalid = fault.get("ctx", {}).get("error")
    if not isinstance(invalid, InvalidError):
        said = re.sub(r"^\w+ should", "must", fault["msg"]).replace(" after validation", "")
        sent = None if fault["type"] == "missing" else fault["input"]
        invalid = InvalidError("", _PLAIN_ERRORS.get(fault["type"], said), sent)
    for part in reversed(fault["loc"]):
        invalid.move_under(f"[{part}]" if isinstance(part, int) else echo_name(part))
    return invalid
