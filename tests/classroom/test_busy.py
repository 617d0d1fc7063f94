"""The pages behind a real server's queues."""

from pathlib import Path

import grpc
import httpx
import pytest

from numdeck import v1
from numdeck.v1.service_pb2_grpc import ScoringServiceStub
from tests.classroom.crowd import pupils_answered
from tests.classroom.seat import ONE_LINE, WORKING, text_of
from tests.servers import connect, metric, start_server, wait_until

LARGE_VARIANTS = Path(__file__).with_name("large_variants")
LIGHT = "/print/sheets?variant=countdown&fill=deal&seed=a"
EIGHT = "9973+8191+7057+6131+5003+4099+3001+2003"
HEAVY = f"/print/key?variant=countdown&numbers={EIGHT}&targets=999983"
ENDLESS_KEY = "/print/key?variant=eight-numbers&form=competition&fill=class&seed=a"
ENDLESS = {
    "numbers": [9973, 8191, 7057, 6131, 5003, 4099, 3001, 2003],
    "targets": [999_983],
    "config": {"numbers": {"use_all": True}},
}


@pytest.fixture(scope="module")
def narrow():
    """One heavy call at a time, and a budget so long that only a cancellation ends it."""
    flags = ["--heavy-calls", 1, "--heavy-queue", 0, "--work-seconds", 600]
    with start_server(*flags, "--variants", LARGE_VARIANTS) as server:
        yield server


def get(server, path):
    page = httpx.get(server.http + path, timeout=60)
    return f"{page.status_code} {text_of(page.text)}"


def wait_for_heavy_calls(server, count):
    wait_until(lambda: metric(server, "numdeck_heavy_calls") == count)


def test_a_full_queue_turns_away_only_the_heavy_pages(narrow):
    get(narrow, LIGHT)  # the first use of a template is long work
    with grpc.insecure_channel(narrow.grpc) as channel:
        batch = v1.BatchRequest(calls=[{"solve_target": ENDLESS}] * 1000)
        running = ScoringServiceStub(channel).Batch.future(batch)
        wait_for_heavy_calls(narrow, 1)
        shed = metric(narrow, "numdeck_shed_calls_total")
        assert get(narrow, HEAVY).startswith("503 The table is busy")
        assert get(narrow, LIGHT).startswith("200")
        assert metric(narrow, "numdeck_shed_calls_total") == shed + 1
        assert running.cancel()
    wait_for_heavy_calls(narrow, 0)
    assert get(narrow, HEAVY).startswith("200")


def test_a_key_stops_when_its_caller_hangs_up(narrow):
    """Solving this key would take minutes."""
    with connect(narrow) as browser:
        browser.sendall(f"GET {ENDLESS_KEY} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
        wait_for_heavy_calls(narrow, 1)
    narrow.wait_for_entry(method="page", status="CANCELLED")
    wait_for_heavy_calls(narrow, 0)


def test_a_spent_budget_gets_a_page_that_says_so():
    with start_server("--work-seconds", 1, "--variants", LARGE_VARIANTS) as server:
        page = get(server, ENDLESS_KEY)
    assert page.startswith("503 That cannot be played")
    assert "Ask for less" in page


@pytest.mark.parametrize("answer", [ONE_LINE, WORKING], ids=["one line", "working"])
def test_300_pupils_who_press_check_at_once_are_all_answered(patient_server, answer):
    """That they fit the usual budget is a matter of speed, which `make soak` shows."""
    assert pupils_answered(patient_server, 300, answer) == 300
