"""Requests from proto3 JSON: quicker than `json_format`, and each refusal names its field."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.checks import LONGEST_LIST
from numdeck_service.contract import is_duration, map_value
from numdeck_service.errors import InvalidError, echo_name, one_of

Convert = Callable[[Any], Any]
Reader = Callable[[Message, Any, Budget], object]
"""Checks a JSON value, and writes it into a message."""

_SHORT_TEXT = 64 * 1024
_MOST_PARTS = 500_000
"""More lists, or fields, than a valid request has room for. Each takes 100 bytes once decoded."""
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_LEAST, _MOST = -(2**31), 2**31 - 1
_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?([eE][+-]?[0-9]{1,3})?")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_DURATION = re.compile(r"-?[0-9]{1,11}(\.[0-9]{1,9})?s")
# An object arrives as a tuple of pairs, which tells it from a list and keeps repeated keys.
_decode = json.JSONDecoder(object_pairs_hook=tuple).decode


def parse(body: bytes, kind: type[Message], budget: Budget = UNLIMITED) -> Message:
    """Read a request, raising InvalidError for anything that is not one."""
    try:
        text = body.decode(json.detect_encoding(body)) if body else "{}"
        sent = _decode(text) if len(text) <= _SHORT_TEXT else _decode_long(text, budget)
    except RecursionError:
        raise InvalidError("body", "must not be nested so deeply") from None
    except InvalidError:
        raise
    except ValueError as error:
        raise InvalidError("body", f"must be JSON: {str(error)[:120]}") from None
    if type(sent) is not tuple:
        raise InvalidError("body", "must be a JSON object", _shown(sent))
    request = kind()
    _object_reader(kind.DESCRIPTOR)(request, sent, budget)
    return request


def _decode_long(text: str, budget: Budget) -> Any:
    # Calling Python code also lets other threads have the GIL.
    def make_object(pairs: list[Any]) -> tuple[Any, ...]:
        budget.check()
        return tuple(pairs)

    def leave_out(string: re.Match[str]) -> str:
        budget.check()
        return ""

    def is_past_limit(text: str) -> bool:
        return max(text.count("["), text.count(":")) > _MOST_PARTS

    if is_past_limit(text) and is_past_limit(_STRING.sub(leave_out, text)):
        raise InvalidError("body", f"must hold at most {_MOST_PARTS:,} lists, and as many fields")
    return json.loads(text, object_pairs_hook=make_object)


@cache
def _object_reader(descriptor: Descriptor) -> Reader:
    readers = {}
    for field in descriptor.fields:
        # Each field fills a slot, which the members of a oneof share.
        slot = field.containing_oneof.name if field.containing_oneof else field.name
        readers[field.name] = readers[field.json_name] = field, slot, _field_reader(field)

    def read_object(message: Message, sent: Any, budget: Budget) -> None:
        if type(sent) is not tuple:
            raise InvalidError("", "must be an object", _shown(sent))
        filled: dict[str, str] = {}
        for key, value in sent:
            if key not in readers:
                known = one_of((field.json_name for field in descriptor.fields), key)
                raise InvalidError(echo_name(key), f"is not a field; use {known}")
            field, slot, read = readers[key]
            if value is None:
                continue
            if slot in filled:
                raise InvalidError(key, f"cannot go with the {filled[slot]} before it")
            filled[slot] = key
            try:
                read(message, value, budget)
            except InvalidError as error:
                error.move_under(field.json_name)
                raise

    return read_object


def _field_reader(field: FieldDescriptor) -> Reader:
    name = field.name
    if value := map_value(field):
        read_map = _map_reader(_scalar_reader(value))
        return lambda message, sent, _: getattr(message, name).update(read_map(sent))
    if is_duration(field):
        return lambda message, sent, _: getattr(message, name).FromJsonString(_read_duration(sent))
    if not field.message_type:
        read = _scalar_reader(field)
        if field.is_repeated:
            return lambda message, sent, _: getattr(message, name).extend(_read_list(read, sent))
        return lambda message, sent, _: setattr(message, name, read(sent))
    read_object = _object_reader(field.message_type)

    def read_one(message: Message, sent: Any, budget: Budget) -> None:
        getattr(message, name).SetInParent()
        read_object(getattr(message, name), sent, budget)

    def read_many(message: Message, sent: Any, budget: Budget) -> None:
        budget.check()
        add = getattr(message, name).add
        _read_list(lambda item: read_object(add(), item, budget), sent)

    return read_many if field.is_repeated else read_one


def _scalar_reader(field: FieldDescriptor) -> Convert:
    if field.enum_type:
        return _enum_reader(field.enum_type)
    if field.name in ("expression", "expressions"):
        return _read_answer
    return _SCALAR_READERS[field.type]


def _read_list(read: Convert, sent: Any) -> list[Any]:
    if type(sent) is not list:
        raise InvalidError("", "must be a list", _shown(sent))
    if sent and type(sent[0]) is tuple:
        _check_length(sent)
    try:
        for at, item in enumerate(sent):
            sent[at] = read(item)  # in place, so that an object is freed once it is a message
    except InvalidError as error:
        error.move_under(f"[{at}]")
        raise
    return sent


def _map_reader(read: Convert) -> Convert:
    def read_map(sent: Any) -> dict[str, Any]:
        if type(sent) is not tuple:
            raise InvalidError("", "must be an object", _shown(sent))
        _check_length(sent)
        entries = {}
        for key, value in sent:
            try:
                if key in entries:
                    raise InvalidError("", "is given twice")
                entries[_read_text(key)] = read(value)
            except InvalidError as error:
                error.move_under(echo_name(key))
                raise
        return entries

    return read_map


def _enum_reader(enum: EnumDescriptor) -> Convert:
    numbers: dict[int | str, int] = {}
    for value in enum.values:
        numbers[value.name] = numbers[value.number] = value.number

    def read_enum(sent: Any) -> int:
        if type(sent) not in (str, int) or sent not in numbers:
            known = one_of([v.name for v in enum.values if v.number], str(_shown(sent)))
            raise InvalidError("", f"must be {known}", _shown(sent))
        return numbers[sent]

    return read_enum


def _read_integer(sent: Any) -> int:
    if type(sent) is int and _LEAST <= sent <= _MOST:
        return sent
    # Proto3 JSON also allows "5" and 5.0.
    if type(sent) is float or (type(sent) is str and _NUMBER.fullmatch(sent)):
        number = float(sent)
        if number.is_integer() and _LEAST <= number <= _MOST:
            return int(number)
    raise InvalidError("", "must be a whole number that fits in 32 bits", _shown(sent))


def _read_text(sent: Any) -> str:
    if type(sent) is not str:
        raise InvalidError("", "must be text, in quotes", _shown(sent))
    try:
        sent.encode()
    except UnicodeEncodeError:
        raise InvalidError("", "must be Unicode text, with no lone surrogate", sent) from None
    return sent


def _read_answer(sent: Any) -> str:
    """Replace a lone surrogate, so that half an emoji fails one answer and not the whole call."""
    return _read_text(_SURROGATE.sub("\ufffd", sent) if type(sent) is str else sent)


def _read_bool(sent: Any) -> bool:
    if type(sent) is not bool:
        raise InvalidError("", "must be true or false", _shown(sent))
    return sent


def _read_duration(sent: Any) -> str:
    if type(sent) is not str or not _DURATION.fullmatch(sent):
        raise InvalidError("", 'must be seconds as text, such as "90s"', _shown(sent))
    return sent


_SCALAR_READERS: dict[int, Convert] = {
    FieldDescriptor.TYPE_INT32: _read_integer,
    FieldDescriptor.TYPE_STRING: _read_text,
    FieldDescriptor.TYPE_BOOL: _read_bool,
}


def _check_length(sent: list[Any] | tuple[Any, ...]) -> None:
    if len(sent) > LONGEST_LIST:
        raise InvalidError("", f"is too long: no list may pass {LONGEST_LIST:,} items", len(sent))


class _Unquoted:
    """Words that an error shows without quotes."""

    def __init__(self, words: str) -> None:
        self._words = words

    def __repr__(self) -> str:
        return self._words


def _shown(sent: Any) -> Any:
    """A JSON value fit to echo: containers may be huge, so they are only named."""
    if sent is None or isinstance(sent, bool):
        return _Unquoted(json.dumps(sent))
    if isinstance(sent, list | tuple):
        return _Unquoted("a list" if isinstance(sent, list) else "an object")
    return sent
