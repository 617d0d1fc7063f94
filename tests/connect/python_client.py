"""The `connectrpc` client, driven from the table of RPCs in place of generated stubs."""

from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_codecs
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType

from numdeck_service.api import rpc_for
from numdeck_service.api.rpcs import SERVICE
from tests.transports import refusal

PROTOCOLS = {"connect": ProtocolType.CONNECT, "grpc-web": ProtocolType.GRPC_WEB}
CODECS = {codec.name(): codec for codec in google_protobuf_codecs()}


class PythonClient(ConnectClientSync):
    """Unless told otherwise, it compresses every request with gzip and accepts the same."""

    def __init__(self, url, protocol, codec="proto", **options):
        super().__init__(url, protocol=PROTOCOLS[protocol], codec=CODECS[codec], **options)

    def call(self, request, timeout_ms=30_000, **options):
        rpc = rpc_for(request)
        method = MethodInfo(
            name=rpc.name,
            service_name=SERVICE.full_name,
            input=rpc.request_type,
            output=rpc.response_type,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.UNARY,
        )
        try:
            return self.execute_unary(
                request=request, method=method, timeout_ms=timeout_ms, **options
            )
        except ConnectError as error:
            details = {detail.type_name: detail.message_bytes for detail in error.details}
            raise refusal(error.code.name, error.message, details) from None
