"""Which RPC and protocol an HTTP request is for, by its path and its Content-Type."""

from numdeck_service.api import RPCS, Rpc
from numdeck_service.api.rpcs import SERVICE
from numdeck_service.server.http.connect import CONNECT_JSON, CONNECT_PROTOBUF
from numdeck_service.server.http.grpc_web import GRPC_WEB
from numdeck_service.server.http.protocol import RpcProtocol
from numdeck_service.server.http.replies import Header
from numdeck_service.server.http.rest import REST

SERVICE_PATH = f"/{SERVICE.full_name}/"
BY_MEDIA_TYPE = {
    protocol.media_type.decode(): protocol
    for protocol in (CONNECT_PROTOBUF, CONNECT_JSON, *GRPC_WEB)
}
RPC_AT: dict[tuple[str, RpcProtocol], Rpc] = {(rpc.path, REST): rpc for rpc in RPCS} | {
    (rpc.grpc_path, protocol): rpc for rpc in RPCS for protocol in BY_MEDIA_TYPE.values()
}
POSTED = {at: rpc for at, rpc in RPC_AT.items() if rpc.verb == "POST" or at[1] is not REST}


def decoded(headers: list[Header]) -> dict[str, str]:
    return {name.decode("latin-1"): text.decode("latin-1") for name, text in headers}


def protocol_of(path: str, content_type: str) -> RpcProtocol | None:
    """None for a Content-Type that the service's own paths do not take. REST takes any."""
    if not path.startswith(SERVICE_PATH):
        return REST
    return BY_MEDIA_TYPE.get(content_type.partition(";")[0].rstrip().lower())
