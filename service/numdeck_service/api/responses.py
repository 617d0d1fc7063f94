"""The library's results as responses, whose fields bear the same names."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from numdeck_service.contract import is_duration, map_value

AnyMessage = TypeVar("AnyMessage", bound=Message)


def fill(message: AnyMessage, result: object) -> AnyMessage:
    """Set each field of a message from the result's attribute of that name, unless it is None."""
    _writer(message.DESCRIPTOR)(message, result)
    return message


@cache
def _writer(descriptor: Descriptor) -> Callable[[Message, object], None]:
    """A function with a statement for each field, made from source as `dataclasses` makes one.

    A loop over the fields takes half as long again.
    """
    names: dict[str, Any] = {}
    body = [line for field in descriptor.fields for line in _statements(field, names)]
    source = "\n    ".join(["def write(message, result):", *body])
    exec(compile(source, f"<writer of {descriptor.name}>", "exec"), names)
    write: Callable[[Message, object], None] = names["write"]
    return write


def _statements(field: FieldDescriptor, names: dict[str, Any]) -> Iterator[str]:
    """The source that writes one field. What it calls is added to `names`."""
    target, helper = f"message.{field.name}", f"convert_{field.name}"
    yield f"if (value := result.{field.name}){' is not None' if field.has_presence else ''}:"
    if map_value(field):
        yield f"    for key, item in value.items(): {target}[key] = item"
    elif is_duration(field):
        yield f"    {target}.FromTimedelta(value)"
    elif field.message_type:
        names[helper] = _writer(field.message_type)
        if field.is_repeated:
            yield f"    add = {target}.add"
            yield f"    for item in value: {helper}(add(), item)"
        else:
            yield f"    {helper}({target}, value)"
    else:
        if field.enum_type:
            names[helper] = {each.name: each.number for each in field.enum_type.values}.__getitem__
            converted = f"map({helper}, value)" if field.is_repeated else f"{helper}(value)"
            yield f"    value = {converted}"
        yield f"    {target}.extend(value)" if field.is_repeated else f"    {target} = value"
