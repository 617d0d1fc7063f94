"""The RPCs over gRPC, and the interceptor that turns calls away."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn

import grpc

from numdeck_service.api import RPCS, CallError, Rpc
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.codecs import PROTOBUF
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.admission.memory import Reservation
from numdeck_service.server.grpc import health
from numdeck_service.server.grpc.transfers import Transfers
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.server.telemetry.record import REQUEST_ID, CallRecord, Headers

_NAMES_BY_PATH = {rpc.grpc_path: rpc.name for rpc in RPCS}
_SECONDS_BETWEEN_REFUSALS = 0.005


def rpc_handler(
    rpc: Rpc, admission: Admission, keys: ApiKeys, transfers: Transfers, telemetry: Telemetry
) -> "grpc.RpcMethodHandler[bytes, bytes]":
    """Takes and gives bytes, so that parsing and writing wait their turn, within the budget."""
    service = admission.service

    def handle(requests: Iterator[bytes], context: grpc.ServicerContext) -> bytes:
        sent = transfers.receive(requests, context)
        call = CallRecord("grpc", rpc.name, _headers(context.invocation_metadata()))
        reserved = Reservation(admission.memory)
        try:
            reserved.caller = call.caller = keys.caller(call.headers)
            reserved.hold(size := len(sent))
            budget = CallBudget(service.work_seconds, context.time_remaining(), call.caller)
            response = admission.run_on_thread(
                partial(service.answer, rpc, PROTOBUF, sent, budget),
                budget,
                size > rpc.longest_light,
                size,
                context.add_callback,
            )
            reserved.hold(len(response))
        except Exception as error:
            reserved.release()
            del sent  # the traceback outlives the call
            _abort(context, call, error)
        finally:
            telemetry.finish(call)
        if reserved.held:
            transfers.after_sending(context, reserved.release)
        context.set_trailing_metadata(((REQUEST_ID, call.request_id),))
        return response

    return grpc.stream_unary_rpc_method_handler(handle)


class RefusingInterceptor(grpc.ServerInterceptor):
    """Refuses a call that lacks a key, or that there is no room for, before it is read."""

    def __init__(
        self,
        keys: ApiKeys,
        is_full: Callable[[str], bool],
        health_is_full: Callable[[], bool],
        telemetry: Telemetry,
    ) -> None:
        self._keys = keys
        self._is_full, self._health_is_full = is_full, health_is_full
        self._telemetry = telemetry

    def intercept_service(self, continuation: Any, details: Any) -> Any:
        is_health, caller = details.method.startswith(health.PATH), ""
        try:
            if self._keys and not is_health:
                caller = self._keys.caller(_headers(details.invocation_metadata))
            if self._health_is_full() if is_health else self._is_full(caller):
                # A refusal from Python costs most of what an answer does. This is the thread that
                # takes new calls, so the pause leaves the bulk of a flood to gRPC's own code.
                time.sleep(_SECONDS_BETWEEN_REFUSALS)
                raise CallError.overloaded()
        except CallError as error:
            return self._refusal(details, caller, error)
        return continuation(details)

    def _refusal(
        self, details: Any, caller: str, error: CallError
    ) -> "grpc.RpcMethodHandler[bytes, bytes]":
        name = _NAMES_BY_PATH.get(details.method, "other")
        call = CallRecord("grpc", name, _headers(details.invocation_metadata))
        call.caller = caller

        def refuse(requests: object, context: grpc.ServicerContext) -> NoReturn:
            try:
                _abort(context, call, error)
            finally:
                self._telemetry.finish(call)

        return grpc.stream_unary_rpc_method_handler(refuse)


def _headers(metadata: Any) -> Headers:
    return {name.encode(): text.encode() for name, text in metadata if isinstance(text, str)}


def _abort(context: grpc.ServicerContext, call: CallRecord, cause: Exception) -> NoReturn:
    error = call.fail(cause)
    status = error.as_status().SerializeToString()
    context.set_trailing_metadata(
        ((REQUEST_ID, call.request_id), ("grpc-status-details-bin", status))
    )
    context.abort(error.code, error.message)
