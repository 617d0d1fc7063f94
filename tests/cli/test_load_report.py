"""The HTML page of `numdeck load --report`."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from numdeck_service.cli.load import Plan, Report
from numdeck_service.cli.load.capacity import find_capacity
from numdeck_service.cli.load.charts import Axis, Chart
from numdeck_service.cli.load.html_page import html_page
from numdeck_service.cli.load.results import of_search, of_stages
from numdeck_service.cli.load.thresholds import Thresholds
from tests.accessibility import assert_accessible
from tests.cli.model_server import Model
from tests.cli.running import answered, printed

MARKUP = "</title><script>alert(1)</script><img src=x>{{ 7 * 7 }}"
CHARTS = ["Latency against rate", "Latency over time", "Calls over time"]


def in_a_thread(command, *words):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(command, *words).result()


def open_report(page, path):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(path.as_uri())
    assert fetched == [path.as_uri()]
    assert page.locator("script, img, link").count() == 0
    assert page.locator("figure h2").all_inner_texts() == CHARTS
    assert_accessible(page)


def dots(page, title, line):
    return page.get_by_role("img", name=title).locator(f".{line} circle")


@pytest.mark.parametrize(("pace", "rates"), [("", 1), ("--rate 200,400,800", 3)])
def test_a_report_stands_alone_and_shows_text_as_text(server, page, tmp_path, pace, rates):
    load = f"load {pace} --count 5 --server {server.http} --seed"
    in_a_thread(printed, load, MARKUP, "--report", tmp_path / "run.html")
    open_report(page, tmp_path / "run.html")
    assert f"seed {MARKUP}" in page.inner_text("main")
    assert dots(page, "Latency against rate", "p99").count() == rates
    assert dots(page, "Latency over time", "p50").count() >= rates


def test_the_report_of_a_search(server, page, tmp_path):
    saved = in_a_thread(answered, "load --count 1 --server", server.http)
    model, thresholds = Model(200), Thresholds(max_p99=250)
    search = find_capacity(model, Plan(256, seconds=2), thresholds, 120, clock=lambda: model.now)
    found = saved | of_search(search, thresholds)
    (tmp_path / "run.html").write_text(html_page(found))
    open_report(page, tmp_path / "run.html")
    assert page.inner_text(".note") == found["conclusion"]
    assert page.get_by_role("region", name="Steps").locator("tr").count() == 1 + len(search.steps)
    drawn = dots(page, "Latency against rate", "p99")
    lowest, highest = drawn.first.bounding_box(), drawn.last.bounding_box()
    assert lowest["x"] < highest["x"]
    assert lowest["y"] > highest["y"]


def test_stages_of_any_length_are_charted_in_true_seconds_and_rates(server):
    stages = [Report(seconds=0.5, rate=20), Report(seconds=1.25, rate=40)]
    for stage in stages:
        for call in range(round(stage.rate * stage.seconds)):
            stage.record("Deal", "UNAVAILABLE", 0.001, call / stage.rate)
    saved = in_a_thread(answered, "load --count 1 --server", server.http)
    page = html_page(saved | of_stages(stages, Thresholds()))
    assert re.findall("<title>(failed.*?)<", page) == ["failed: 20 at 0.5", "failed: 40 at 1.75"]


def test_a_chart_puts_each_point_in_its_place():
    x, y = Axis.linear("rate", [130, 750]), Axis.logarithmic("ms", [0.3, 900])
    assert (x.ticks, y.ticks) == ([0, 200, 400, 600, 800], [0.1, 1, 10, 100, 1000])
    line = [(200, 1), (400, 10), (600, None), (800, 1000)]
    assert Chart("", x, y, {"p50": line}).path("p50") == "M25,75 50,50M100,0"
