"""Reading the contract: its kinds of field, and the comments that generated modules drop."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, Protocol

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.duration_pb2 import Duration

_NAMED_PARTS = {"message_type", "field", "enum_type", "value", "service", "method"}


class Described(Protocol):
    """Any descriptor."""

    @property
    def full_name(self) -> str: ...


def map_value(field: FieldDescriptor) -> FieldDescriptor | None:
    """The field of a map's values, or None for any other field."""
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None


def is_duration(field: FieldDescriptor) -> bool:
    return field.message_type is Duration.DESCRIPTOR


def enum_name(enum: EnumDescriptor, number: int) -> str | int:
    """The name of an enum's value, or the number itself if this release does not know it."""
    value = enum.values_by_number.get(number)
    return value.name if value else number


def comment(descriptor: Described) -> str:
    """The comment on a message, field, enum, service or RPC, as one line."""
    return comments()[descriptor.full_name]


def descriptor_set() -> FileDescriptorSet:
    """The protos as protoc compiled them, with their comments."""
    return FileDescriptorSet.FromString((files(__package__) / "contract.binpb").read_bytes())


@cache
def comments() -> dict[str, str]:
    """Every comment by full name. An enum's value goes under its enum's name."""
    found = {}
    for file in descriptor_set().file:
        at_path = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
        for name, path in _parts(file, file.package, ()):
            found[name] = " ".join(at_path.get(path, "").split())
    return found


def _parts(owner: Any, name: str, path: tuple[int, ...]) -> Iterator[tuple[str, tuple[int, ...]]]:
    for field, parts in owner.ListFields():
        if field.name in _NAMED_PARTS:
            for index, part in enumerate(parts):
                place = f"{name}.{part.name}", (*path, field.number, index)
                yield place
                yield from _parts(part, *place)
