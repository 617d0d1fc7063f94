"""The gRPC transport, with health and reflection."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NoReturn, cast

import grpc
from google.protobuf.message import DecodeError, Message

from numdeck_service.api import RPCS, CallError, Rpc
from numdeck_service.api.limits import MAX_MESSAGE_BYTES
from numdeck_service.errors import InvalidError
from numdeck_service.network import address
from numdeck_service.server.access import ApiKeys
from numdeck_service.server.admission import Admission
from numdeck_service.server.grpc import health
from numdeck_service.server.grpc.arrivals import Arrivals, Handler
from numdeck_service.server.grpc.reflection import reflection_methods
from numdeck_service.server.grpc.threads import Threads
from numdeck_service.server.ports import cannot_listen
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry.calls import REQUEST_ID, CallRecord, Telemetry

_RUNNING_THREADS = 4
_LONGEST_BACKLOG = 256
"""Calls that may wait for a thread. More are refused with a hint."""
_RPCS_BY_PATH = {rpc.grpc_path: rpc for rpc in RPCS}


class GrpcServer:
    def __init__(
        self, settings: Settings, admission: Admission, keys: ApiKeys, telemetry: Telemetry
    ) -> None:
        threads = Threads(_RUNNING_THREADS)
        self._server = grpc.server(
            cast(ThreadPoolExecutor, threads),
            options=[
                ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
                ("grpc.so_reuseport", int(settings.workers > 1)),
                # Clients reconnect now and then, and so spread over new workers and replicas.
                ("grpc.max_connection_age_ms", 60_000),
                ("grpc.max_connection_age_grace_ms", int(2000 * settings.grace_seconds)),
            ],
        )
        self.arrivals = Arrivals(settings.http_timeout, threads)
        self._health = health.Health()
        methods = self._health.methods(self.arrivals) | reflection_methods()
        for path, rpc in _RPCS_BY_PATH.items():
            methods[path] = self.arrivals.unary(_handler(rpc, admission, threads, telemetry))
        self._server.add_generic_rpc_handlers([_Door(methods, keys, threads, telemetry)])
        _listen(self._server, settings)

    def start(self) -> None:
        self._server.start()

    def report_not_serving(self) -> None:
        self._health.enter_graceful_shutdown()

    def stop(self, grace: float) -> None:
        """Take no more calls, and wait up to `grace` seconds for those under way."""
        self._health.end_watches()
        self._server.stop(grace).wait()


def _listen(server: grpc.Server, settings: Settings) -> None:
    where = address(settings.host, settings.grpc_port)
    try:
        if settings.tls_cert and settings.tls_key:
            authority = settings.tls_client_ca.read_bytes() if settings.tls_client_ca else None
            pair = settings.tls_key.read_bytes(), settings.tls_cert.read_bytes()
            server.add_secure_port(
                where, grpc.ssl_server_credentials([pair], authority, bool(authority))
            )
        else:
            server.add_insecure_port(where)
    except RuntimeError:
        raise cannot_listen(settings, "grpc_port", "it is taken") from None


def _handler(rpc: Rpc, admission: Admission, threads: Threads, telemetry: Telemetry) -> Handler:
    """Takes and gives bytes, so that a garbled request is refused like any other bad one."""
    parse, service = rpc.request_type.FromString, admission.service

    def handle(sent: bytes, context: grpc.ServicerContext) -> bytes:
        call = CallRecord("grpc", rpc.name, dict(context.invocation_metadata()))  # type: ignore[arg-type]
        try:
            try:
                request = parse(sent)
            except DecodeError:
                allowed = f"must be a {rpc.request_type.DESCRIPTOR.full_name}, with text in UTF-8"
                raise InvalidError("body", allowed) from None
            if service.is_heavy(rpc, request):
                work = partial(service.call, rpc, request)
                turn = admission.submit(work, context.time_remaining(), context.is_active)
                with threads.waiting():
                    response: Message = turn.result()
            else:
                response = service.call(rpc, request, context.time_remaining())
            context.set_trailing_metadata(((REQUEST_ID, call.request_id),))
            return response.SerializeToString()
        except Exception as error:
            _abort(context, call, error)
        finally:
            telemetry.finish(call)

    return handle


def _abort(context: grpc.ServicerContext, call: CallRecord, cause: Exception) -> NoReturn:
    error = call.fail(cause)
    status = error.as_status().SerializeToString()
    context.set_trailing_metadata(
        ((REQUEST_ID, call.request_id), ("grpc-status-details-bin", status))
    )
    context.abort(error.code, error.message)


class _Door(grpc.GenericRpcHandler):
    """Finds each call's method, or turns it away before it queues. Health is always let in."""

    def __init__(
        self, methods: dict[str, Any], keys: ApiKeys, threads: Threads, telemetry: Telemetry
    ) -> None:
        self._methods = methods
        self._keys = keys
        self._threads = threads
        self._telemetry = telemetry
        self._refusing_threads = ThreadPoolExecutor(2, thread_name_prefix="refusals")

    def service(self, details: Any) -> Any:
        if not details.method.startswith(health.PATH):
            try:
                if self._keys:
                    self._keys.check(dict(details.invocation_metadata).get("authorization", ""))
                if len(self._threads.backlog) >= _LONGEST_BACKLOG:
                    raise CallError.overloaded()
            except CallError as error:
                return self._refusal(details, error)
        return self._methods.get(details.method)

    def _refusal(self, details: Any, error: CallError) -> Any:
        rpc = _RPCS_BY_PATH.get(details.method)
        call = CallRecord("grpc", rpc.name if rpc else "other", dict(details.invocation_metadata))

        def refuse(requests: object, context: grpc.ServicerContext) -> NoReturn:
            try:
                _abort(context, call, error)
            finally:
                self._telemetry.finish(call)

        refuse.experimental_thread_pool = self._refusing_threads  # type: ignore[attr-defined]
        # As a stream, so that it answers without waiting for the request.
        return grpc.stream_unary_rpc_method_handler(refuse)
