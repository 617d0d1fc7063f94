"""A call's budget covers its wait, its parsing and its writing."""

import json
import math
import time
from unittest.mock import Mock

import pytest

from numdeck import v1
from numdeck_service.api import CallError, Service, batch, budgets
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.codecs import JSON, PROTOBUF
from numdeck_service.api.json_out import to_json
from numdeck_service.budget import UNLIMITED, Budget
from numdeck_service.errors import AbandonedError, InvalidError
from numdeck_service.variants import Catalogue
from tests.transports import BY_NAME

SERVICE = Service(Catalogue.load())
GONE = Budget(is_wanted=lambda: False)
LONG_GAME = v1.ScoreGameRequest(players=[{"hands": [{"cards": [1, 4, 2]}] * 100}] * 400)
PADDED = {"validate_expression": {"numbers": [7], "target": 7, "expression": "7" + " " * 900}}
LONG_BATCH = v1.BatchRequest(calls=[PADDED, {}, {"score_hand": {"number": "142"}}] * 300)


def answer(name, codec, sent):
    return SERVICE.answer(BY_NAME[name], codec, sent, CallBudget(math.inf))


@pytest.mark.parametrize("codec", [PROTOBUF, JSON], ids=["protobuf", "JSON"])
def test_a_long_request_is_read_whole_unless_its_caller_has_gone(codec):
    sent = codec.write(LONG_GAME, UNLIMITED)
    assert codec.read(sent, v1.ScoreGameRequest, UNLIMITED) == LONG_GAME
    with pytest.raises(AbandonedError):
        codec.read(sent, v1.ScoreGameRequest, GONE)


def test_writing_json_stops_if_the_caller_has_gone():
    with pytest.raises(AbandonedError):
        to_json(LONG_GAME, GONE)


def test_a_long_batch_is_answered_as_its_parts_are():
    part = answer(
        "Batch", PROTOBUF, v1.BatchRequest(calls=LONG_BATCH.calls[:3]).SerializeToString()
    )
    unknown_fields = b"\x10\x81\x01" + b"\x19" + bytes(8) + b"\x25" + bytes(4) + b"\x2a\x01a"
    assert answer("Batch", PROTOBUF, unknown_fields + LONG_BATCH.SerializeToString()) == part * 300


@pytest.mark.parametrize("damage", [b"\x0a\x05a", b"\x80", b"\x0f", b"\x0a\x01\xff"])
def test_a_long_batch_that_is_garbled_is_refused(damage):
    with pytest.raises(CallError, match="body: must be a numdeck"):
        answer("Batch", PROTOBUF, LONG_BATCH.SerializeToString() + damage)


@pytest.mark.parametrize(
    ("codec", "kind", "sent", "complaint"),
    [
        (PROTOBUF, v1.ScoreGameRequest, b"\x1a\x00" * 100_001, "no list may pass 1,000"),
        (PROTOBUF, v1.BatchRequest, b"\x0a\x00" * 100_001, "calls: must hold 0 to 1,000"),
        (JSON, v1.DealRequest, b"[%b[]]" % (b"[]," * 500_000), "at most 500,000 lists"),
    ],
    ids=["players", "calls", "lists"],
)
def test_a_request_that_would_swell_is_refused_unparsed(codec, kind, sent, complaint):
    with pytest.raises(InvalidError, match=complaint):
        codec.read(sent, kind, UNLIMITED)


def test_brackets_in_text_are_not_lists():
    text = '\\"[:' * 500_001
    sent = json.dumps({"expression": text}).encode()
    assert JSON.read(sent, v1.ValidateExpressionRequest, UNLIMITED).expression == text


def test_a_batch_keeps_the_results_that_fit_in_its_json(monkeypatch):
    monkeypatch.setattr(batch, "MAX_JSON_BYTES", 15_000)
    solve = {"solveTarget": {"numbers": [100, 75, 50, 25, 9, 8], "targets": [9001] * 30}}
    calls = [solve, solve, {"scoreHand": {"number": "142"}}]
    written = answer("Batch", JSON, json.dumps({"calls": calls}).encode())
    first, second, third = json.loads(written)["results"]
    assert len(first["solveTarget"]["solutions"]) == 30
    assert second["error"]["reason"] == "ERROR_REASON_TOO_LARGE"
    assert third["scoreHand"]["hand"]["points"] == 31


def test_a_budget_spent_on_waiting_is_overload_and_not_too_much_work():
    prompt, queued = CallBudget(600), CallBudget(0.01)
    time.sleep(0.01)
    for budget in (prompt, queued):
        budget.end_wait()
    assert prompt.error().reason == v1.ErrorReason.ERROR_REASON_TOO_MUCH_WORK
    assert queued.error().reason == v1.ErrorReason.ERROR_REASON_OVERLOADED


def test_a_budget_is_spent_in_its_turns_and_not_between_them(monkeypatch):
    clock = Mock(**{"monotonic.return_value": 0})
    monkeypatch.setattr(budgets, "time", clock)
    budget = CallBudget(5)
    with budget.turn():
        clock.monotonic.return_value += 2
    clock.monotonic.return_value += 60
    with budget.turn():
        budget.end_wait()
        assert budget.seconds_left == 3
    assert budget.error().reason == v1.ErrorReason.ERROR_REASON_TOO_MUCH_WORK
