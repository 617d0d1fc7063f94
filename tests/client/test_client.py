import asyncio
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest

from numdeck import AsyncClient, Client, InvalidRequestError, NumdeckError, v1
from numdeck.v1 import service_pb2
from numdeck_service.api import RPCS
from tests.servers import free_port, start_server


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_each_rpc_is_a_method_with_its_fields_as_keywords(kind):
    for rpc in RPCS:
        parameters = list(inspect.signature(getattr(kind, rpc.key)).parameters)
        assert parameters == [
            "self",
            *(f.name for f in rpc.request_type.DESCRIPTOR.fields),
            "timeout",
        ]


def test_every_message_and_enum_is_in_v1():
    files = [service_pb2.DESCRIPTOR, *service_pb2.DESCRIPTOR.dependencies]
    names = {name for f in files for name in [*f.message_types_by_name, *f.enum_types_by_name]}
    assert names == set(v1.__all__)


def test_an_exception_shows_the_field_at_fault(client):
    with pytest.raises(InvalidRequestError) as refused:
        client.score_game(players=[{"hands": [{"cards": [1, 10, 2]}]}])
    assert refused.value.field == "players[0].hands[0].cards"
    assert str(refused.value).startswith("INVALID_ARGUMENT: players[0].hands[0].cards: must be")


def test_the_async_client(server):
    async def play():
        async with AsyncClient(server.grpc) as client:
            scored = await asyncio.gather(*(client.score_hand(number=n) for n in ("142", "169")))
            with pytest.raises(InvalidRequestError) as refused:
                await client.score_hand(number="0")
            return [response.hand.points for response in scored], refused.value.field

    assert asyncio.run(play()) == ([31, 100], "number")


def test_a_call_is_retried_until_the_server_is_there():
    port = free_port()
    with (
        Client(f"127.0.0.1:{port}", timeout=120, retries=200) as client,
        ThreadPoolExecutor() as pool,
    ):
        early = pool.submit(client.score_hand, number="142")
        with start_server("--grpc-port", port):
            assert early.result().hand.points == 31


def test_retries_come_to_an_end():
    with (
        Client(f"127.0.0.1:{free_port()}", retries=2) as client,
        pytest.raises(NumdeckError) as down,
    ):
        client.list_variants()
    assert down.value.code is grpc.StatusCode.UNAVAILABLE


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"number": 142}, "number"),
        ({"neighbor_cards": 3}, "neighborCards"),
        ({"claim": {"point": 3}}, "claim"),
        ({"number": "142", "config": {"numbers": {}, "poker": {}}}, "config"),
    ],
)
def test_an_argument_that_protobuf_cannot_take_is_named(client, arguments, field):
    with pytest.raises(InvalidRequestError) as refused:
        client.score_hand(**arguments)
    assert refused.value.field == field


def test_an_endless_timeout_is_no_deadline(client):
    assert client.score_hand(number="142", timeout=float("inf")).hand.points == 31


@contextmanager
def serving(score_hand):
    """A bare gRPC server with this handler. Gives its address."""
    handlers = {"ScoreHand": grpc.unary_unary_rpc_method_handler(score_hand)}
    service = grpc.method_handlers_generic_handler("numdeck.v1.ScoringService", handlers)
    server = grpc.server(ThreadPoolExecutor(1), [service])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(None)


@pytest.mark.parametrize(
    ("code", "said", "tries"),
    [
        ("UNKNOWN", "Stream removed (Data frame with END_STREAM flag received)", 2),
        ("INTERNAL", "Received RST_STREAM with error code 2", 2),
        ("CANCELLED", "Received RST_STREAM with error code 8", 2),
        ("CANCELLED", "CANCELLED", 2),
        ("CANCELLED", "Channel closed!", 2),
        ("UNIMPLEMENTED", "Method not found!", 1),
    ],
)
def test_a_call_that_a_proxy_breaks_off_is_retried(code, said, tries):
    tried = []

    def fail(request, context):
        tried.append(request)
        context.abort(grpc.StatusCode[code], said)

    with (
        serving(fail) as address,
        Client(address, retries=1) as client,
        pytest.raises(NumdeckError),
    ):
        client.score_hand(number="142")
    assert len(tried) == tries


@pytest.fixture
def silent():
    """The address of a server that never answers, and an event for a call's arrival."""
    arrived, released = threading.Event(), threading.Event()

    def hold(request, context):
        arrived.set()
        released.wait(60)

    with serving(hold) as address:
        yield address, arrived
        released.set()


def test_closing_a_client_ends_its_call_with_no_retry(silent):
    address, arrived = silent
    with ThreadPoolExecutor() as pool:
        with Client(address) as client:
            call = pool.submit(client.score_hand, number="142")
            assert arrived.wait(10)
        assert call.exception().code is grpc.StatusCode.CANCELLED


def test_closing_an_async_client_cancels_its_call(silent):
    address, arrived = silent

    async def close_during_a_call():
        async with AsyncClient(address) as client:
            call = asyncio.create_task(client.score_hand(number="142"))
            assert await asyncio.to_thread(arrived.wait, 10)
        await asyncio.wait([call])
        return call

    assert asyncio.run(close_during_a_call()).cancelled()


def test_text_is_not_taken_for_a_list(client):
    with pytest.raises(InvalidRequestError, match="expressions must be a list"):
        client.score_round(numbers=[1, 2], targets=[1, 2, 3], players=[{"expressions": "1+2"}])
