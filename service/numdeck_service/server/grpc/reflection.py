"""gRPC reflection, which also describes the details of errors."""

from contextlib import suppress
from typing import Any, cast

import grpc
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha import reflection, reflection_pb2

from numdeck.v1 import errors_pb2, service_pb2

_VERSIONS = ("v1", "v1alpha")
_FILES = (service_pb2.DESCRIPTOR, health_pb2.DESCRIPTOR, reflection_pb2.DESCRIPTOR)


def reflection_methods() -> dict[str, Any]:
    # A pool of its own, where google.rpc can clash with nobody's copy.
    pool = DescriptorPool()
    for file in _FILES:
        _add(pool, file)
    details = _described(errors_pb2.DESCRIPTOR)
    details.name, details.package = "google/rpc/error_details.proto", "google.rpc"
    for message in details.message_type:
        for field in message.field:
            if field.type_name:
                field.type_name = field.type_name.replace(".numdeck.v1.", ".google.rpc.")
    pool.AddSerializedFile(details.SerializeToString())
    services = [service.full_name for file in _FILES for service in file.services_by_name.values()]
    handler = grpc.stream_stream_rpc_method_handler(
        reflection.ReflectionServicer(
            services, cast(DescriptorPool, _Pool(pool))
        ).ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    # The two versions are the same on the wire.
    return {
        f"/grpc.reflection.{v}.ServerReflection/ServerReflectionInfo": handler for v in _VERSIONS
    }


class _Pool:
    """A descriptor pool that also finds the symbols `Service.Method` and `Enum.VALUE`."""

    def __init__(self, pool: Any) -> None:
        self._pool = pool

    def __getattr__(self, name: str) -> Any:
        return getattr(self._pool, name)

    def FindFileContainingSymbol(self, symbol: str) -> Any:  # noqa: N802 (protobuf's name)
        parent, _, name = symbol.rpartition(".")
        with suppress(KeyError):
            return self._pool.FindMethodByName(symbol).containing_service.file
        with suppress(KeyError):
            return self._pool.FindEnumTypeByName(parent).values_by_name[name].type.file
        return self._pool.FindFileContainingSymbol(symbol)


def _add(pool: DescriptorPool, file: Any) -> None:
    for dependency in file.dependencies:
        _add(pool, dependency)
    pool.AddSerializedFile(_described(file).SerializeToString())


def _described(file: Any) -> FileDescriptorProto:
    """Generated code drops the JSON names, without which grpcurl's differ from REST's."""
    described = FileDescriptorProto.FromString(file.serialized_pb)
    for message in described.message_type:
        fields = file.message_types_by_name[message.name].fields_by_name
        for field in message.field:
            field.json_name = fields[field.name].json_name
    return described
