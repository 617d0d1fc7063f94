"""The files that `numdeck load` writes."""

import json
from pathlib import Path

import pytest

from tests.cli.faulty_server import faulty_server
from tests.cli.running import refused, run
from tests.servers import free_port


@pytest.mark.parametrize("flag", ["--report", "--save"])
def test_a_file_that_cannot_be_written_fails_before_the_run(tmp_path, flag):
    seen = []
    with faulty_server(lambda turn, answer: seen.append(turn)) as target:
        load = f"load --count 3 --server http://{target.address} {flag}"
        assert "No such file or directory" in refused(load, tmp_path / "missing" / "run")
        assert "is a directory" in refused(load, tmp_path)
    assert seen == []


def test_a_run_that_cannot_start_changes_no_file(tmp_path):
    old, new = tmp_path / "old.html", tmp_path / "new.json"
    old.write_text("last week")
    load = f"load --count 1 --server 127.0.0.1:{free_port()} --report {old} --save {new}"
    assert "UNAVAILABLE" in refused(load)
    assert (old.read_text(), new.exists()) == ("last week", False)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
def test_a_full_disk_does_not_lose_the_run(server, tmp_path):
    load = f"load --count 3 --json --server {server.http} --report /dev/full --save"
    result = run(load, tmp_path / "run.json")
    assert (result.exit_code, result.stderr) == (1, "Error: /dev/full: No space left on device\n")
    assert json.loads(result.stdout) == json.loads((tmp_path / "run.json").read_text())


def test_a_run_with_no_answer_still_has_a_report(tmp_path):
    with faulty_server(lambda turn, answer: "hang up") as target:
        result = run(f"load --count 3 --server http://{target.address} --report", tmp_path / "run")
    assert result.exit_code == 3
    assert "no call was answered" in (tmp_path / "run").read_text()
