"""What LocalClient has beyond the `call` fixture, which holds its answers equal to a server's."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import grpc
import pytest

from numdeck import Client, InvalidRequestError, NumdeckError, v1
from numdeck_service import LocalClient

SLOW = {"numbers": [120, 240, 360, 720, 840, 2520, 5040, 8640], "targets": [425_216] * 1000}


def public(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


def failure(client, request, **options):
    with pytest.raises(NumdeckError) as raised:
        client.call(request, **options)
    return raised.value


def test_it_has_the_clients_methods():
    assert public(LocalClient) == public(Client)


@pytest.mark.parametrize(
    "request_",
    [
        v1.ScoreHandRequest(cards=[1, 4, 2], round=0),
        v1.DealRequest(difficulty={"min_numbers": 7}),
    ],
    ids=["invalid", "no such deal"],
)
def test_its_errors_are_the_clients(client, request_):
    with LocalClient() as local:
        here, there = (failure(each, request_, request_id="a") for each in (local, client))
    assert (type(here), vars(here)) == (type(there), vars(there))


def test_it_keeps_a_servers_limits():
    slow = v1.SolveTargetRequest(**SLOW)
    assert failure(LocalClient(work_seconds=0.01), slow).reason == "ERROR_REASON_TOO_MUCH_WORK"
    assert failure(LocalClient(timeout=0.01), slow).code is grpc.StatusCode.DEADLINE_EXCEEDED
    assert failure(LocalClient(), slow, timeout=0).code is grpc.StatusCode.DEADLINE_EXCEEDED
    huge = v1.ValidateExpressionRequest(expression="1" * 5_000_000)
    assert failure(LocalClient(), huge).code is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_pickled_client_carries_its_variants(tmp_path):
    file = tmp_path / "ours.toml"
    file.write_text("[poker]\ndecimalPlaces = 2")
    client = LocalClient(tmp_path)
    assert client.list_variants().variants[-1].name == "ours"
    pickled = pickle.dumps(client)
    file.unlink()
    assert pickle.loads(pickled).score_hand(variant="ours", cards=[3, 8, 2]).hand.number == "3.82"


def test_responses_and_errors_come_back_from_another_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        score = partial(pool.submit, LocalClient().score_hand)
        assert score(number="142").result().hand.points == 31
        with pytest.raises(InvalidRequestError) as raised:
            score(number="x").result()
    assert raised.value.field == "number"
