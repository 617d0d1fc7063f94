"""The dashboard and the alerts, in a Prometheus that scrapes a sound server and a troubled one."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
import yaml
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from numdeck_service.classroom.lti.keys import ToolKeys
from tests.programs import ROOT, output, program
from tests.servers import start_server, wait_until

HERE, MONITORING = Path(__file__).parent, ROOT / "deploy/monitoring"
PAGE = (ROOT / "docs/monitoring.md").read_text()
DASHBOARD = json.loads((MONITORING / "dashboard.json").read_text())
TARGETS = {f"{p['title']} {t['refId']}": t for p in DASHBOARD["panels"] for t in p["targets"]}
[GROUP] = yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"]
ALERTS = {rule["alert"]: rule["expr"] for rule in GROUP["rules"] if "alert" in rule}
SOUND, TROUBLED = "numdeck", "numdeck-troubled"
KEY = {"authorization": "Bearer sesame"}


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """By job. Both want a key and have an outbox, and the sound one has two workers."""
    folder = tmp_path_factory.mktemp("monitoring")
    (folder / "keys.json").write_text(ToolKeys.make().written())
    (folder / "outbox").mkdir()
    (folder / f"outbox/{int(time.time() - 3600)}000-{'0' * 32}.grade").touch()
    flags = "--api-keys", "sesame", "--lti-keys", folder / "keys.json"
    flags += "--public-url", "http://localhost"
    command = sys.executable, HERE / "troubled_server.py"
    with (
        start_server(*flags, "--workers", 2) as sound,
        start_server(*flags, "--state-dir", folder, command=command) as troubled,
    ):
        yield {SOUND: sound, TROUBLED: troubled}


@contextmanager
def start_prometheus(folder, targets):
    """Gives a client of its API."""
    jobs = [
        {
            "job_name": job,
            "authorization": {"credentials": "sesame"},
            "static_configs": [{"targets": addresses}],
        }
        for job, addresses in targets.items()
    ]
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "500ms"},
        "rule_files": [str(MONITORING / "alerts.yaml")],
        "scrape_configs": jobs,
    }
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    flags = "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=warn"
    command = program("prometheus"), *flags, "--web.listen-address=127.0.0.1:0"
    with psutil.Popen(command, cwd=folder) as process, ExitStack() as stack:
        stack.callback(process.kill)
        [listening] = wait_until(
            lambda: [c for c in process.net_connections() if c.status == psutil.CONN_LISTEN], 60
        )
        url = f"http://127.0.0.1:{listening.laddr.port}"
        api = stack.enter_context(httpx.Client(base_url=url, timeout=60))
        wait_until(lambda: api.get("/-/ready").is_success, 60)
        yield api


@pytest.fixture(scope="module")
def prometheus(servers, tmp_path_factory):
    """It has seen calls to both servers. The troubled job also has a replica that is down."""

    def has_seen_calls():
        time.sleep(0.2)
        httpx.get(servers[SOUND].http + "/v1/variants", headers=KEY, verify=False)
        return len(query(api, "sum by (job) (job_caller:numdeck_calls:rate5m) > 0")) == 2

    targets = {job: [server.http.removeprefix("http://")] for job, server in servers.items()}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        targets[TROUBLED].append(f"127.0.0.1:{deaf.getsockname()[1]}")
        with start_prometheus(tmp_path_factory.mktemp("prometheus"), targets) as api:
            wait_until(has_seen_calls, 60)
            yield api


def query(prometheus, expression):
    """The labels of each series that an expression yields, and its value."""
    reply = prometheus.get("/api/v1/query", params={"query": expression}).json()
    assert reply["status"] == "success", reply
    return [(each["metric"], float(each["value"][1])) for each in reply["data"]["result"]]


def values_of(label, prometheus, expression):
    return {labels.get(label) for labels, _ in query(prometheus, expression)}


def filled_in(expression):
    """As Grafana sends it, with every job and replica chosen."""
    return re.sub(r"\$(job|instance)\b", ".+", expression).replace("$__rate_interval", "1m")


def check_labels(prometheus, expression):
    """Prometheus takes an unknown label for an empty one, so a misspelt one gives no error."""
    names = "|".join(re.findall(r"\b(?:up\b|(?:numdeck_|process_|job_caller:)[\w:]+)", expression))
    grouped = re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", expression)))
    used = {*grouped, *re.findall(r'(\w+)(?:=|!=|=~|!~)"', expression)}
    series = wait_until(lambda: query(prometheus, f'{{__name__=~"{names}"}}'))
    assert used <= {label for labels, _ in series for label in labels}


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_a_panel_shows_figures_under_their_names(prometheus, target):
    check_labels(prometheus, expression := filled_in(target["expr"]))
    shown = wait_until(lambda: [labels for labels, n in query(prometheus, expression) if n > 0])
    legend = set(re.findall(r"{{(\w+)}}", target["legendFormat"]))
    assert all(legend <= labels.keys() for labels in shown)


@pytest.mark.parametrize("name", ["job", "instance"])
def test_the_dashboard_offers_both_servers(prometheus, name):
    [asked] = [each["query"] for each in DASHBOARD["templating"]["list"] if each["name"] == name]
    series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", filled_in(asked)).groups()
    check_labels(prometheus, series)
    wait_until(lambda: len(values_of(label, prometheus, series)) == 2)


@pytest.mark.parametrize("name", ALERTS)
def test_an_alerts_condition_holds_only_for_the_troubled_server(prometheus, name):
    check_labels(prometheus, ALERTS[name])
    wait_until(lambda: values_of("job", prometheus, ALERTS[name]) == {TROUBLED})


def test_the_alert_on_shedding_names_the_caller_to_blame(prometheus):
    def notes():
        alerts = prometheus.get("/api/v1/alerts").json()["data"]["alerts"]
        found = [a["annotations"] for a in alerts if a["labels"]["alertname"] == "NumdeckShedding"]
        return {name for each in found for name, text in each.items() if "greedy" in text}

    wait_until(lambda: notes() == {"summary", "most_calls", "most_heavy_work"})


def test_each_alert_fires_in_its_time_and_not_otherwise():
    cases = yaml.safe_load((HERE / "alerts_test.yaml").read_text())["tests"]
    checks = [check for case in cases for check in case["alert_rule_test"]]
    for fires in True, False:
        assert {c["alertname"] for c in checks if ("exp_alerts" in c) == fires} == set(ALERTS)
    output(program("promtool"), "test", "rules", HERE / "alerts_test.yaml")


@pytest.mark.parametrize("job", [SOUND, TROUBLED], ids=["two workers", "one worker"])
def test_both_formats_are_valid_with_an_outbox(servers, job):
    url = servers[job].http + "/metrics"
    text = httpx.get(url, headers=KEY).content
    subprocess.run([program("promtool"), "check", "metrics"], input=text, check=True)
    strict = httpx.get(url, headers=KEY | {"accept": "application/openmetrics-text"}).text
    families = {family.name: family for family in text_string_to_metric_families(strict)}
    [waiting] = families["numdeck_waiting_grades"].samples
    assert waiting.value == (job == TROUBLED)


def test_the_docs_name_every_alert_and_metric(servers):
    text = httpx.get(servers[TROUBLED].http + "/metrics", headers=KEY).text
    names = [*ALERTS, *re.findall(r"^# TYPE (numdeck_\w+)", text, re.MULTILINE)]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_prometheus_takes_the_docs_configuration(tmp_path):
    [shown] = re.findall(r"^```yaml\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    (tmp_path / "prometheus.yml").write_text(shown)
    output(program("promtool"), "check", "config", "--syntax-only", tmp_path / "prometheus.yml")
