import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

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


@pytest.mark.parametrize(
    ("code", "said", "tries"),
    [
        ("UNKNOWN", "Stream removed (Data frame with END_STREAM flag received)", 2),
        ("INTERNAL", "Received RST_STREAM with error code 2", 2),
        ("CANCELLED", "Received RST_STREAM with error code 8", 2),
        ("CANCELLED", "CANCELLED", 2),
        ("CANCELLED", "Channel closed!", 1),
        ("UNIMPLEMENTED", "Method not found!", 1),
    ],
)
def test_a_call_that_a_proxy_breaks_off_is_retried(code, said, tries):
    tried = []

    def fail(request, context):
        tried.append(request)
        context.abort(grpc.StatusCode[code], said)

    handlers = {"ScoreHand": grpc.unary_unary_rpc_method_handler(fail)}
    service = grpc.method_handlers_generic_handler("numdeck.v1.ScoringService", handlers)
    proxy = grpc.server(ThreadPoolExecutor(1), [service])
    port = proxy.add_insecure_port("127.0.0.1:0")
    proxy.start()
    with Client(f"127.0.0.1:{port}", retries=1) as client, pytest.raises(NumdeckError):
        client.score_hand(number="142")
    proxy.stop(None)
    assert len(tried) == tries


def test_text_is_not_taken_for_a_list(client):
    with pytest.raises(InvalidRequestError, match="expressions must be a list"):
        client.score_round(numbers=[1, 2], targets=[1, 2, 3], players=[{"expressions": "1+2"}])
