"""The base of the models that read a form, a link's query or an LMS's custom parameters."""

import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, ClassVar, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetCoreSchemaHandler,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from numdeck_service.classroom.errors import PageError

_MOST_DIGITS = 9
_MAY_BE_THOUSANDS = re.compile(r"(?<![^\s;])\d{1,2},\d{3},?(?![^\s;])|(?<!\d)0\d\d")


class Form(BaseModel):
    """Fields of text. Unknown ones are ignored, and a blank one takes its default.

    Each field that can be wrong has a message, `form.<field>`, which says what it allows.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    unstripped: ClassVar[frozenset[str]] = frozenset()
    """The fields that keep the spaces around their text."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, object], context: object = None) -> Self:
        """Read the fields, or raise a PageError. `context` is for the validators."""
        texts = {
            name: str(value) if name in cls.unstripped else str(value).strip()
            for name, value in fields.items()
            if value is not None
        }
        filled = {name: text for name, text in texts.items() if text}
        try:
            return cls.model_validate(filled, context=context)
        except ValidationError as error:
            raise _page_error(error) from None


class FormChoice(StrEnum):
    """The values of a field that is a choice. A refusal lists them."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.custom_error_schema(
            handler(source),
            "choice",
            custom_error_message="is not a choice",
            custom_error_context={"choices": ",".join(cls)},
        )


def not_allowed(**allowed: object) -> PydanticCustomError:
    """The error for a field's validator to raise, with the arguments of the field's message."""
    return PydanticCustomError("not_allowed", "is not allowed", allowed)


def between(least: int, most: int | Callable[[Any], int]) -> BeforeValidator:
    """Annotates a whole number, in digits alone. `most` may be a function of the context."""

    def read(text: str, info: ValidationInfo) -> int:
        limit = most(info.context) if callable(most) else most
        if _is_between(text, least, limit):
            return int(text)
        raise not_allowed(least=least, limit=limit)

    return BeforeValidator(read)


def whole_numbers(most: int, least: int, largest: int) -> BeforeValidator:
    """Annotates a list of up to `most` numbers that spaces, commas or semicolons part.

    1,250 could be one number or two, so it is refused, and so is the 050 of 1 050.
    """

    def read(text: str) -> list[int]:
        words = re.findall(r"[^\s,;]+", text)
        is_clear = len(words) <= most and not _MAY_BE_THOUSANDS.search(text)
        if is_clear and all(_is_between(word, least, largest) for word in words):
            return list(map(int, words))
        raise not_allowed(most=most, limit=largest)

    return BeforeValidator(read)


def _is_between(text: str, least: int, most: int) -> bool:
    return text.isdecimal() and len(text) <= _MOST_DIGITS and least <= int(text) <= most


def _page_error(error: ValidationError) -> PageError:
    """The first wrong field, with what it allows and what was sent."""
    fault = error.errors()[0]
    field, allowed = fault["loc"][-1], fault.get("ctx", {})
    return PageError(400, "form.title", f"form.{field}", sent=fault["input"], **allowed)
