"""`buf curl`, whose client is connect-go."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf import json_format

from numdeck import v1
from tests.connect.calls import LONG_ANSWER, WRONG_HAND
from tests.connect.wire import SERVICE
from tests.programs import ROOT

BUF = Path(sys.executable).with_name("buf")

pytestmark = pytest.mark.parametrize("protocol", ["connect", "grpcweb"])


def curl(server, protocol, method, request):
    command = [BUF, "curl", "--schema", ROOT / "protos", "--protocol", protocol, "--data", "@-"]
    return subprocess.run(
        [*command, f"{server.http}{SERVICE}/{method}"],
        input=json_format.MessageToJson(request),
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_it_reads_a_long_answer(server, client, protocol):
    printed = curl(server, protocol, "SolveTarget", LONG_ANSWER).stdout
    assert json_format.Parse(printed, v1.SolveTargetResponse()) == client.call(LONG_ANSWER)


def test_it_reads_an_error_with_its_details(server, protocol):
    error = json.loads(curl(server, protocol, "ScoreHand", WRONG_HAND).stderr)
    assert (error["code"], error["message"]) == ("invalid_argument", "round: must be 1 to 3; got 4")
    types = [detail["type"] for detail in error["details"]]
    assert types == ["google.rpc.ErrorInfo", "google.rpc.BadRequest"]
