import json

import pytest

from numdeck_service.cli.load import Plan
from numdeck_service.cli.load.capacity import find_capacity
from numdeck_service.cli.load.generator import ServerState
from numdeck_service.cli.load.results import of_search
from numdeck_service.cli.load.thresholds import Thresholds
from tests.cli.faulty_server import faulty_server
from tests.cli.model_server import Model
from tests.cli.running import run


def search(model, concurrency=256, rate=None, time_limit=120, **limits):
    thresholds = Thresholds(**{"max_p99": 250} | limits)
    plan = Plan(concurrency, rate, seconds=5)
    found = find_capacity(model, plan, thresholds, time_limit, clock=lambda: model.now)
    return json.loads(json.dumps(of_search(found, thresholds)))


@pytest.mark.parametrize(
    ("capacity", "delay", "start"),
    [(13, 0.001, None), (700, 0.001, None), (700, 0.1, None), (300, 0.001, 10), (300, 0, 1000)],
)
def test_the_search_closes_in_on_the_capacity(capacity, delay, start):
    found = search(Model(capacity, delay), rate=start)
    assert capacity / 1.05 <= found["capacity"] <= capacity * 1.021
    assert found["capacity"] < found["failedAt"] <= 1.05 * found["capacity"]
    assert (found["limitedBy"], found["missed"], found["rate"]) == ("server", [], found["capacity"])
    assert all(
        bool(step["missed"]) == (step["rate"] > found["capacity"]) for step in found["steps"]
    )


def test_it_warms_up_and_lets_the_queue_drain_before_each_step():
    model = Model(400, delay=0.1)
    found = search(model)
    rates = [step["rate"] for step in found["steps"]]
    assert model.events[::2] == [None, *rates]
    assert model.events[1::2] == ["drain"] * model.runs
    assert rates[0] == pytest.approx(found["warmUp"]["throughput"] / 2, rel=0.01)
    assert rates[:4] == sorted(rates[:4])


def test_a_step_that_does_not_keep_up_fails_whatever_the_thresholds():
    found = search(Model(200), rate=400, max_p99=1e6)
    assert found["steps"][0]["missed"] == ["calls ended at only 50% of the rate"]
    assert 190 <= found["capacity"] <= 204


def test_a_near_miss_is_not_rounded_up_to_the_share_that_passes():
    found = search(Model(97.9), rate=100, max_p99=1e6)
    assert found["steps"][0]["missed"] == ["calls ended at only 97% of the rate"]


def test_slow_calls_alone_are_not_falling_behind():
    assert search(Model(100, delay=1), rate=50, max_p99=1e6)["capacity"] >= 95


def test_a_threshold_can_set_a_lower_capacity():
    def refuse_above_100(run, report):
        if report.rate and report.rate > 100:
            report.record("Deal", "RESOURCE_EXHAUSTED", 0.001, 1)

    assert 95 <= search(Model(300, spoil=refuse_above_100))["capacity"] <= 100
    assert search(Model(300, spoil=refuse_above_100), max_errors=1)["capacity"] >= 285


@pytest.mark.parametrize("stalled", [1, 3])
def test_one_stall_does_not_lower_the_result(stalled):
    def stall(run, report):
        if run == stalled:
            report.record("Deal", "DEADLINE_EXCEEDED", 15, 4)

    assert search(Model(200, spoil=stall), rate=25)["capacity"] >= 190


def test_it_ends_within_its_time_limit():
    model = Model(5000)
    found = search(model, rate=10, time_limit=22)
    assert model.now <= 22
    assert (found["capacity"], found["limitedBy"]) == (40, "time")
    assert "at least 40 calls a second" in found["conclusion"]


def test_thresholds_that_no_rate_meets_give_no_capacity():
    found = search(Model(300, delay=0.02), max_p50=10)
    assert (found["capacity"], found["failedAt"]) == (None, 1)
    assert found["missed"] == ["no rate met the thresholds"]


def test_min_throughput_is_asked_of_the_capacity():
    assert search(Model(200), min_throughput=150)["missed"] == []
    assert search(Model(200), min_throughput=250)["missed"][0].endswith("below 250")


@pytest.mark.parametrize(
    ("model", "concurrency", "remedy"),
    [
        (Model(5000, generator_capacity=300), 256, "raise --processes"),
        (Model(5000, delay=0.05), 10, "raise --concurrency"),
    ],
)
def test_it_says_when_the_generator_was_the_limit(model, concurrency, remedy):
    found = search(model, concurrency)
    assert found["limitedBy"] == "generator"
    assert "The capacity is at least" in found["conclusion"]
    assert remedy in found["conclusion"].partition("The generator was the limit")[2]


def test_a_full_server_is_not_blamed_on_the_concurrency():
    found = search(Model(300), concurrency=10)
    assert found["steps"][-1]["generator"]["bottleneck"]
    assert found["limitedBy"] == "server"


def test_a_wrong_answer_ends_the_search_with_no_capacity():
    found = search(Model(200, spoil=lambda run, r: r.wrong_answers.update(["no"] * (run == 2))))
    assert (found["capacity"], found["wrongAnswers"], len(found["steps"])) == (None, 1, 2)
    assert found["missed"] == ["the server gave wrong answers"]


def turning(state, after_run):
    model = Model(200, spoil=lambda run, _: run == after_run and setattr(model, "state", state))
    return model


@pytest.mark.parametrize(
    ("state", "time_limit", "limit", "missed"),
    [
        (ServerState.GONE, 120, "outage", ["the server stopped answering"]),
        (ServerState.GONE, 22, "outage", ["the server stopped answering"]),
        (ServerState.BUSY, 120, "outage", ["the server stopped answering"]),
        (ServerState.BUSY, 22, "time", []),
    ],
)
def test_a_server_that_stops_answering_ends_the_search(state, time_limit, limit, missed):
    found = search(turning(state, after_run=2), rate=10, time_limit=time_limit)
    assert (found["capacity"], found["limitedBy"], found["missed"]) == (20, limit, missed)


def test_a_server_that_dies_in_the_last_step_fails_the_search():
    steps = len(search(Model(200))["steps"])
    found = search(turning(ServerState.GONE, after_run=steps))
    assert (len(found["steps"]), found["limitedBy"]) == (steps, "outage")


@pytest.mark.parametrize(
    ("reply", "limit"),
    [("hang up", "outage"), ((502, "Bad Gateway"), "outage"), ((429, "Busy"), "time")],
)
def test_the_command_tells_a_dead_server_from_a_busy_one(reply, limit):
    with faulty_server(lambda turn, answer: reply) as at:
        flags = f"--rate 10 --duration 0.03 --time-limit 0.1 --server http://{at.address}"
        result = run(f"load --find-capacity --distinct 1 --json {flags}")
    assert (result.exit_code, json.loads(result.stdout)["limitedBy"]) == (3, limit)


def test_ctrl_c_keeps_the_steps_so_far():
    def in_a_step(run, report):
        report.was_interrupted = run == 3

    def between_steps(run, report):
        if run == 3:
            raise KeyboardInterrupt

    for interrupt in in_a_step, between_steps:
        found = search(Model(200, spoil=interrupt), rate=10)
        assert (found["capacity"], found["failedAt"], found["interrupted"]) == (20, None, True)


def test_ctrl_c_in_the_warm_up_blames_no_threshold():
    found = search(Model(200, spoil=lambda _, report: setattr(report, "was_interrupted", True)))
    assert (found["capacity"], found["missed"]) == (None, ["no step was run to its end"])


def test_the_command_searches_a_server(tmp_path):
    """Each run is at most two calls, and the mock refuses the last, so speed plays no part."""
    # The warm-up is turn 1 and the first step 3. Later steps have two, after the drain's one.
    with faulty_server(
        lambda turn, answer: "hang up" if turn > 3 and turn % 3 == 0 else None
    ) as at:
        flags = (
            f"--rate 10 --duration 0.1 --max-p99 60000 --distinct 1 --server http://{at.address}"
        )
        result = run(f"load --find-capacity {flags} --save", tmp_path / "found.json")
    found = json.loads((tmp_path / "found.json").read_text())
    assert (result.exit_code, found["capacity"], found["failedAt"]) == (0, 10, 10.4)
    assert [step["rate"] for step in found["steps"]] == [10, 20, 14.1, 11.9, 10.9, 10.4, 10.4]
    assert "10 calls a second. At 10.4 a second, 1 of 2 calls failed" in result.stdout
    assert "The errors were 1 UNAVAILABLE." in found["conclusion"]


def test_a_search_has_a_threshold_if_none_is_given(server):
    flags = "--rate 10 --duration 0.03 --time-limit 0.1 --distinct 1 --json --server"
    found = json.loads(run(f"load --find-capacity {flags}", server.http).stdout)
    assert found["settings"]["thresholds"]["maxP99"] == 250
    assert found["warmUp"]["answered"] == 1
    assert found["limitedBy"] == "time"
