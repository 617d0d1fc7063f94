"""Prints a module of the client that derives from the contract: `messages` or `methods`.

It reads only protoc's descriptors, so it runs before the service has a handler for a new RPC.
"""

import sys
import textwrap
from pathlib import Path

from google.protobuf import any_pb2, descriptor_pool, duration_pb2  # noqa: F401 (the protos import them)
from google.protobuf.descriptor import FieldDescriptor, FileDescriptor, MethodDescriptor
from pydantic.alias_generators import to_snake

from numdeck_service.contract import comment, descriptor_set, map_value

GENERATED = "# Generated from protos/ by `make generate`. DO NOT EDIT."
METHODS_HEAD = '''\
"""A method for each RPC. A message may be given as a dict of its fields, and an enum by name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.message import Message

from numdeck import v1
from numdeck._requests import build
'''
CLASS = '''

class {name}(ABC):
    """{about}"""

    @abstractmethod
    {async_}def call(self, request: Message, *, timeout: float | None = None) -> Any: ...
'''
METHOD = '''
    {async_}def {key}(self, *, {parameters} timeout: float | None = None) -> v1.{response}:
        """{summary}{fields}
        """
        request = build(v1.{request}, {arguments})
        response: v1.{response} = {await_}self.call(request, timeout=timeout)
        return response
'''
SCALARS = {
    FieldDescriptor.TYPE_BOOL: "bool",
    FieldDescriptor.TYPE_DOUBLE: "float",
    FieldDescriptor.TYPE_INT32: "int",
    FieldDescriptor.TYPE_STRING: "str",
}


def annotation(field: FieldDescriptor) -> str:
    if value := map_value(field):
        return f"Mapping[str, {annotation(value)}]"
    if field.message_type:
        one = f"v1.{field.message_type.name} | Mapping[str, Any]"
    elif field.enum_type:
        one = f"v1.{field.enum_type.name}.ValueType | str"
    else:
        one = SCALARS[field.type]
    return f"Iterable[{one}]" if field.is_repeated else one


def method(rpc: MethodDescriptor, is_async: bool) -> str:
    fields = rpc.input_type.fields
    described = [
        textwrap.fill(f"{field.name}: {comment(field)}", 100, initial_indent=" " * 8,
                      subsequent_indent=" " * 12)
        for field in fields
    ]  # fmt: skip
    return METHOD.format(
        async_="async " if is_async else "",
        await_="await " if is_async else "",
        key=to_snake(rpc.name),
        summary=comment(rpc),
        fields="\n\n" + "\n".join(described),
        parameters="".join(f"{field.name}: {annotation(field)} | None = None," for field in fields),
        arguments=", ".join(f"{field.name}={field.name}" for field in fields),
        request=rpc.input_type.name,
        response=rpc.output_type.name,
    )


def methods(files: list[FileDescriptor]) -> list[str]:
    """client/numdeck/_methods.py: a typed method for each RPC, plain and async."""
    [service] = [service for file in files for service in file.services_by_name.values()]
    lines = [METHODS_HEAD]
    for name, about, is_async in (
        ("Methods", "The base of Client and of the service's LocalClient.", False),
        ("AsyncMethods", "The base of AsyncClient.", True),
    ):
        lines.append(CLASS.format(name=name, about=about, async_="async " if is_async else ""))
        lines += [method(rpc, is_async) for rpc in service.methods]
    return lines


def messages(files: list[FileDescriptor]) -> list[str]:
    """client/numdeck/v1/__init__.py: every message and enum under one name."""
    lines = ['"""The messages and enums of numdeck.v1, gathered from the generated modules."""\n']
    exported = []
    for file in sorted(files, key=lambda file: file.name):
        names = sorted([*file.message_types_by_name, *file.enum_types_by_name], key=str.lower)
        lines.append(f"from numdeck.v1.{Path(file.name).stem}_pb2 import {', '.join(names)}")
        exported += names
    return [*lines, f"\n__all__ = {sorted(exported)}"]


if __name__ == "__main__":
    module = {"messages": messages, "methods": methods}[sys.argv[1]]
    pool = descriptor_pool.Default()
    files = [pool.AddSerializedFile(file.SerializeToString()) for file in descriptor_set().file]
    print(GENERATED, *module(files), sep="\n")
