"""Five times capacity in heavy calls."""

from statistics import median

import httpx
import pytest

from numdeck import v1
from numdeck_service.cli.load import Plan, mix, run
from numdeck_service.cli.load.report import percentile
from tests.servers import start_server
from tests.soak.serving import assert_all_right, megabytes, target

OVERLOAD_SECONDS = 20
REFUSED = "RESOURCE_EXHAUSTED"


def worst_hands():
    """Mostly the solver's work, which frees the GIL."""
    return mix("worst", "overload", 12)


def whole_classes():
    """Mostly Python's work, which holds it."""
    deals = [call for call in mix("solver", "overload", 6) if call.variant != "twenty-four"]
    return [
        v1.ScoreRoundRequest(
            numbers=deal.numbers,
            targets=range(101, 119),
            players=[{"expressions": ["{} + {} = 1".format(*deal.numbers)] * 18}] * 30,
        )
        for deal in deals
    ]


def capacity(where, calls):
    """Calls answered in a second, with just enough in flight to keep the server busy."""
    report = run(where, calls, Plan(concurrency=4, seconds=5))
    assert_all_right(report)
    return report.calls / report.seconds


def overload(load, transport, concurrency):
    """Offer five times the capacity, check what must hold of any load, and give the report."""
    calls, sizes = load(), []
    with start_server() as server:
        where = target(server, transport)
        before = max(capacity(where, calls) for _ in range(2))  # the first also warms it up
        plan = Plan(concurrency, rate=5 * before, seconds=OVERLOAD_SECONDS)
        report = run(where, calls, plan, lambda *_: sizes.append(megabytes(server)))
        after = capacity(where, calls)
        assert "\nnumdeck_heavy_calls 0.0" in httpx.get(f"{server.http}/metrics").text

    answers, refusals = report.latencies(), report.latencies(REFUSED)
    half = len(sizes) // 2
    early, late = max(sizes[:half]), max(sizes[half:])
    print(
        f"\n{load.__name__}, {transport}: capacity {before:.0f}/s, then {after:.0f}/s."
        f" Offered {plan.rate:.0f}/s, answered"
        f" {len(answers) / report.seconds:.0f}/s in {median(answers):.0f} ms, refused"
        f" in {median(refusals):.1f} ms (p99 {percentile(refusals, 99):.0f})."
        f" Peak memory {early:.0f} MB, then {late:.0f} MB. {dict(report.errors)}"
    )
    # Figures are held only to others of the same run, so that a slow machine passes too.
    assert not report.wrong_answers
    assert len(answers) / report.seconds > before / 3
    assert late < 1.05 * early
    assert after > before / 2
    return report


@pytest.mark.parametrize("transport", ["grpc", "rest"])
@pytest.mark.parametrize("load", [worst_hands, whole_classes])
def test_five_times_capacity_in_heavy_calls_is_refused_quickly(load, transport):
    report = overload(load, transport, concurrency=500)
    answer, refusals = median(report.latencies()), report.latencies(REFUSED)
    assert set(report.errors) == {REFUSED}
    assert report.held_back < report.calls / 10, "the generator fell behind its rate"
    assert median(refusals) < answer / 20
    assert percentile(refusals, 95) < answer / 5
