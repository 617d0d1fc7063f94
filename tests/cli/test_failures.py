import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.cli.running import HAND, answered, refused
from tests.servers import NUMDECK, clean_environment, free_port, wait_until


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("scor 142", "did you mean score?"),
        ("--nope", "--nope"),
        ("score", "HAND"),
        ("score 1,201", "is ambiguous"),
        ("score 1 4 x", "must be cards"),
        ("score 142 --round 99999999999", "round: must be a whole number"),
        ("score 142 --variant poker-neighbour", "did you mean poker-neighbor?"),
        ("score 142 --variant countdown", "must be a poker variant"),
        ("score 142 --set calculater=scientific", "did you mean calculator?"),
        ("score 142 --set calculator=scientifik", "did you mean CALCULATOR_SCIENTIFIC?"),
        ("score 142 --set multiples", "needs a value"),
        ("score 142 --set multiples=yes", "true or false"),
        ("score 142 --set chart=[{", "not valid JSON"),
        ("score 142 --set useAll=true", "does not go with the poker variant"),
        ("score 142 --set useAll=true --set suits=1", "both games"),
        ("score 142 --claim-combination flush", "claim.combination"),
        ("score 142 --timeout nan", "--timeout"),
        ("score 142 --variants nowhere", "nowhere: No such file"),
        ("score 142 --api-key k", "need --server"),
        ("score 142 --server http://127.0.0.1:1", "a host and a port"),
        ("score 142 --server 127.0.0.1:1 --variants .", "cannot go with --server"),
        (f"solve {HAND}", "--target is needed"),
        (f"solve {HAND} -t 0", "targets[0]: must be 1 to"),
        (f"solve {HAND} -t 1-999999999", "at most 1,000"),
        (f"solve {HAND} -t 274 --timeout 0.000001", "deadline"),
        ("solve 7.5 -t 1", "not a whole number"),
        (f"hint {HAND} -t 1,2", "one target"),
        ("deal --draw large", "large=2"),
        ("deal --keep-numbers", "needs --after"),
        ("deal --seed \udcff", "seed: must be Unicode"),
        ("deal --max-numbers 1", "maxNumbers"),
        ("batch .", "Is a directory"),
        ("batch '\x1b[2Jno\nfile'", r"\x1b[2Jno\nfile: No such file"),
        ("variants show countdwn", "did you mean countdown?"),
        ("stats --players 4", "need a poker variant"),
        ("stats --variant calculator-poker --multiplier 3", "needs a variant that multiplies"),
        ("stats --set allowFractions=true --set handSize=7", "at most 6 numbers"),
        ("load --server ftp://127.0.0.1:1", "HOST:PORT"),
        ("load --rate 0", "--rate"),
    ],
)
def test_a_wrong_command_names_its_cause_in_one_line(command, cause):
    assert cause in refused(command)


@pytest.mark.parametrize(
    ("command", "stdin", "cause"),
    [
        ("batch -", "", "standard input: is empty"),
        ("batch -", '{"calls":\n [}', "line 2"),
        ("batch -", "{“calls”: []}", "curly quotes"),
        ("batch -", "[]", "one JSON object"),
        ("batch -", "[" * 100_000, "nested too deeply"),
        ("batch -", b'{"calls": "\xe9"}', "save the file as UTF-8"),
        ("score-game -", '{"player": []}', "did you mean players?"),
        ("score-game -", '{"numbersDeal": {}}', "not a deal of the poker game"),
        ("score-game - --name A", '{"players": [{}, {}]}', "1 for a table of 2"),
        ("score-game - --set suits=1", '{"config": {"numbers": {"useAll": true}}}', "both games"),
        ("deal --after -", "{}", "must be a deal"),
        ("deal --after -", '{"numbersDeal": {}}', "no piles"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_so_does_a_wrong_file(command, stdin, cause):
    assert cause in refused(command, stdin=stdin)


def test_a_server_refuses_in_the_same_words(server):
    assert refused("score 0 --server", server.grpc) == refused("score 0")


def test_a_server_that_is_not_there():
    assert "cannot reach" in refused(f"score 142 --server 127.0.0.1:{free_port()} --timeout 0.3")


def test_keys_and_certificates(guarded, tmp_path):
    score = f"score 142 --server {guarded.grpc}"
    file = tmp_path / "key"
    file.write_bytes("sesame\r\nolder\r\n".encode("utf-16"))
    for flags, env in [
        (["--api-key", "sesame"], {}),
        ([], {"NUMDECK_API_KEY": "sesame"}),
        (["--api-key-file", file], {"NUMDECK_API_KEY": "stale"}),
    ]:
        assert answered(score, *guarded.tls, *flags, env=env)["hand"]["points"] == 31
    assert "needs a valid key" in refused(score, *guarded.tls)
    assert "secret" not in refused(score, *guarded.tls, "--api-key", "sé secret")
    assert "together" in refused(score, "--client-cert", guarded.cert)
    assert "must be a PEM" in refused(score, "--tls-ca", file)
    assert "matches" in refused(score, "--client-cert", guarded.ca, "--client-key", guarded.key)


def start(*words, **details):
    details = {"stdout": subprocess.PIPE, "env": clean_environment()} | details
    return subprocess.Popen([NUMDECK, *words], stderr=subprocess.PIPE, text=True, **details)


def test_a_failed_handshake_is_one_line(guarded):
    process = start("score", "142", "--server", guarded.grpc, "--tls", "--timeout", "1")
    [error] = process.communicate()[1].splitlines()
    assert "TLS flags" in error


def test_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    process = start("variants", stdout=writing)
    os.close(writing)
    assert process.communicate()[1] == "Error: the output was closed before its end\n"
    assert process.returncode == 141


def test_ctrl_c(tmp_path, heeding_ctrl_c):
    os.mkfifo(tmp_path / "slow")
    process = start("batch", tmp_path / "slow")
    with (tmp_path / "slow").open("w"):  # opens once the command has opened it
        # Python would not notice a signal that came just as its read began.
        wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30) == ("", "Error: interrupted\n")
    assert process.returncode == 130


def test_a_terminal_without_unicode():
    env = clean_environment(PYTHONIOENCODING="latin-1")
    process = start("deal", "--seed", "七", env=env)
    assert r"\u4e03" in process.communicate()[0]


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"numba", "numpy", "grpc", "pydantic", "rich", "uvicorn"}),
        (["score", "142"], {"numba", "numpy", "uvicorn", "starlette"}),
        (["check", "1", "-t", "1", "-a", "1"], {"numba", "numpy"}),
    ],
    ids=["help", "score", "check"],
)
def test_light_commands_load_nothing_heavy(words, unwanted):
    command = [sys.executable, "-X", "importtime", NUMDECK, *words]
    done = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "click" in loaded
    assert not loaded & unwanted
