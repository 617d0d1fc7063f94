"""Answering a short, quick RPC where it is read, since ASGI would cost more than the call does.

Any other request is left to the app. A test holds the two to the same replies.
"""

from typing import NamedTuple

from numdeck_service.api import Rpc
from numdeck_service.api.budgets import CallBudget
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.http import routes
from numdeck_service.server.http.bodies import check_encoding, decompress
from numdeck_service.server.http.exchange import request_id_header
from numdeck_service.server.http.protocol import LONGEST_UNCOMPRESSED, Headers, RpcProtocol
from numdeck_service.server.http.replies import Header
from numdeck_service.server.telemetry.calls import CallRecord, Telemetry

LONGEST_BODY = 4 * 1024


class PlainCall(NamedTuple):
    """The head of an RPC that has no query, and needs no headers of CORS in its reply."""

    rpc: Rpc
    protocol: RpcProtocol
    headers: dict[str, str]


def plain_call(url: bytes, sent_headers: list[Header]) -> PlainCall | None:
    headers, path = routes.decoded(sent_headers), url.decode("latin-1")
    protocol = routes.protocol_of(path, headers.get("content-type", ""))
    rpc = protocol and routes.POSTED.get((path, protocol))
    if not (protocol and rpc) or "origin" in headers:
        return None
    return PlainCall(rpc, protocol, headers)


class DirectAnswers:
    def __init__(self, admission: Admission, keys: ApiKeys, telemetry: Telemetry) -> None:
        self._admission, self._keys, self._telemetry = admission, keys, telemetry

    def takes(self, plain: PlainCall) -> bool:
        """Whether the body is worth waiting for."""
        is_short = float(plain.headers.get("content-length", 0)) <= LONGEST_BODY
        return is_short and not plain.rpc.is_heavy and "upgrade" not in plain.headers

    def answer(self, plain: PlainCall, body: bytes, server_headers: list[Header]) -> bytes | None:
        """The whole HTTP response, or None if the call must wait for a turn after all."""
        rpc, protocol, headers = plain
        call = CallRecord(protocol.transport, rpc.name, headers)
        try:
            self._keys.check(headers.get("authorization", ""))
            budget = CallBudget(self._admission.service.work_seconds, protocol.time_left(headers))
            if (sent := _request_in(body, protocol, headers)) is None:
                return None
            response = self._admission.answer_at_once(rpc, protocol.codec, sent, budget)
            if response is None or len(response) > LONGEST_UNCOMPRESSED:
                return None
            reply = protocol.reply(response)
        except Exception as error:
            reply = protocol.fail(call, error)
        self._telemetry.finish(call)
        return reply.as_http([*server_headers, request_id_header(call)])


def _request_in(body: bytes, protocol: RpcProtocol, headers: Headers) -> bytes | None:
    """None if it is long once inflated."""
    encoding = check_encoding("Content-Encoding", headers.get("content-encoding", ""))
    if encoding and body:
        body = decompress(body, encoding, LONGEST_BODY)
    if len(body) > LONGEST_BODY:
        return None
    sent, encoding = protocol.unwrap(body, headers)
    if encoding:
        sent = decompress(sent, encoding, LONGEST_BODY)
    return sent if len(sent) <= LONGEST_BODY else None
