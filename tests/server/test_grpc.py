import json
import subprocess

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_status import rpc_status

from numdeck import NumdeckError, v1
from tests.programs import program


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.grpc) as opened:
        yield opened


def refusal(channel, method, sent):
    with pytest.raises(grpc.RpcError) as failure:
        channel.unary_unary(f"/numdeck.v1.ScoringService/{method}")(sent)
    return failure.value


@pytest.mark.parametrize("service", ["", "numdeck.v1.ScoringService"])
def test_health(channel, service):
    health = health_pb2_grpc.HealthStub(channel).Check(
        health_pb2.HealthCheckRequest(service=service)
    )
    assert health.status == health_pb2.HealthCheckResponse.SERVING


@pytest.mark.parametrize("sent", [b"\xff", b"x" * 2000], ids=["garbled", "long"])
def test_a_bad_request_for_health_is_the_callers_fault(channel, sent):
    call = channel.unary_unary("/grpc.health.v1.Health/Check").future(sent)
    assert call.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_grpcurl_plays_by_reflection(server):
    def grpcurl(method, request):
        command = [program("grpcurl"), "-plaintext", "-d", json.dumps(request), server.grpc]
        return json.loads(
            subprocess.check_output([*command, f"numdeck.v1.ScoringService/{method}"])
        )

    deal = grpcurl("Deal", {"seed": "a"})["numbersDeal"]
    solved = grpcurl("SolveTarget", {"numbers": deal["numbers"], "targets": deal["targets"]})
    first = solved["solutions"][0]
    answer = {
        "numbers": deal["numbers"],
        "target": first["value"],
        "expression": first["expression"],
    }
    assert len(solved["solutions"]) == 18
    assert grpcurl("ValidateExpression", answer)["verdict"]["points"] == 10
    assert grpcurl("ScoreHand", {"number": "142"})["hand"]["points"] == 31


def test_googles_own_messages_read_the_details(channel):
    sent = v1.ScoreHandRequest(number="٠" * 40).SerializeToString()
    status = rpc_status.from_call(refusal(channel, "ScoreHand", sent))
    info, bad_request = error_details_pb2.ErrorInfo(), error_details_pb2.BadRequest()
    assert status.details[0].Unpack(info)
    assert status.details[1].Unpack(bad_request)
    assert (info.metadata["field"], bad_request.field_violations[0].field) == ("number", "number")


@pytest.mark.parametrize(
    ("method", "sent"),
    [
        ("Deal", b"\xff\xff"),
        ("Deal", b"\x1a\x01\xff"),
        ("Deal", v1.DealRequest(config={"numbers": {"notation": 99}}).SerializeToString()),
        (
            "Deal",
            v1.DealRequest(
                config={"numbers": {"time_limit": {"nanos": -1, "seconds": 1}}}
            ).SerializeToString(),
        ),
        ("Deal", v1.DealRequest(difficulty={"level": 99}).SerializeToString()),
        (
            "ScoreHand",
            v1.ScoreHandRequest(number="1", claim={"combination": 99}).SerializeToString(),
        ),
    ],
    ids=["garbled", "not UTF-8", "option", "duration", "level", "claim"],
)
def test_what_only_the_wire_can_carry_is_refused_too(channel, method, sent):
    assert refusal(channel, method, sent).code() is grpc.StatusCode.INVALID_ARGUMENT


def test_a_request_past_4_mib_is_refused(client):
    with pytest.raises(NumdeckError) as refused:
        client.validate_expression(expression="1" * 5_000_000)
    assert (refused.value.code, refused.value.retry_after) == (
        grpc.StatusCode.RESOURCE_EXHAUSTED,
        None,
    )


def test_grpcurl_can_read_an_errors_details(server):
    method = "numdeck.v1.ScoringService/ScoreHand"
    command = [program("grpcurl"), "-plaintext", server.grpc, method]
    assert '"field": "cards"' in subprocess.run(command, capture_output=True, text=True).stderr
