"""Prints client/numdeck/_methods.py: a typed method for each RPC, plain and async."""

import textwrap

from google.protobuf.descriptor import FieldDescriptor, MethodDescriptor

from numdeck_service.api.contract import comment
from numdeck_service.api.rpcs import RPCS, SERVICE

HEAD = '''\
# Generated from protos/ by `make generate`. DO NOT EDIT.
"""A method for each RPC. A message may be given as a dict of its fields."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.message import Message

from numdeck import v1
from numdeck._requests import build
'''
CLASS = """

class {name}(ABC):
    @abstractmethod
    {async_}def call(self, request: Message, *, timeout: float | None = None) -> Any: ...
"""
METHOD = '''
    {async_}def {key}(self, *, {parameters} timeout: float | None = None) -> v1.{response}:
        """{summary}{fields}
        """
        request = build(v1.{request}, {arguments})
        response: v1.{response} = {await_}self.call(request, timeout=timeout)
        return response
'''


def annotation(field: FieldDescriptor) -> str:
    if field.message_type and field.message_type.GetOptions().map_entry:
        return f"Mapping[str, {annotation(field.message_type.fields_by_name['value'])}]"
    if field.message_type:
        one = f"v1.{field.message_type.name} | Mapping[str, Any]"
    else:
        one = {field.TYPE_STRING: "str", field.TYPE_INT32: "int"}[field.type]
    return f"Iterable[{one}]" if field.is_repeated else one


def method(rpc: MethodDescriptor, key: str, is_async: bool) -> str:
    fields = rpc.input_type.fields
    described = [
        textwrap.fill(f"{field.name}: {comment(field)}", 100, initial_indent=" " * 8,
                      subsequent_indent=" " * 12)
        for field in fields
    ]  # fmt: skip
    return METHOD.format(
        async_="async " if is_async else "",
        await_="await " if is_async else "",
        key=key,
        summary=comment(rpc),
        fields="\n\n" + "\n".join(described),
        parameters="".join(f"{field.name}: {annotation(field)} | None = None," for field in fields),
        arguments=", ".join(f"{field.name}={field.name}" for field in fields),
        request=rpc.input_type.name,
        response=rpc.output_type.name,
    )


print(HEAD)
for name, is_async in (("Methods", False), ("AsyncMethods", True)):
    print(CLASS.format(name=name, async_="async " if is_async else ""))
    for rpc in RPCS:
        print(method(SERVICE.methods_by_name[rpc.name], rpc.key, is_async))
