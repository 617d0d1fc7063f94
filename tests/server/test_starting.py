import socket
import subprocess
from pathlib import Path

import pytest

from numdeck_service.flags import flag
from numdeck_service.server.settings import Settings, SettingsError
from tests.servers import NUMDECK, clean_environment, start_server


def failure(*flags, **env):
    """The one line that a server prints when it cannot start."""
    env = clean_environment(NUMDECK_GRPC_PORT="0", NUMDECK_HTTP_PORT="0") | env
    command = [NUMDECK, "serve", *map(str, flags)]
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    [line] = ended.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("flags", "env", "complaint"),
    [
        (["--workers", 0], {}, "--workers (NUMDECK_WORKERS): input should be greater"),
        ([], {"NUMDECK_HTTP_PORT": "http"}, "NUMDECK_HTTP_PORT"),
        (["--grpc-port", 5, "--http-port", 5], {}, "must differ"),
        (["--variants", "no-such-folder"], {}, "--variants"),
        (["--tls-cert", __file__], {}, "--tls-key"),
        (["--tls-cert", __file__, "--tls-key", __file__], {}, "PEM certificate"),
        (["--cors-origins", "school.example"], {}, "scheme and host"),
        ([], {"NUMDECK_API_KEYS": " , "}, "holds no key"),
        (["--api-keys", ""], {"NUMDECK_API_KEYS": "top-secret"}, "holds no key"),
        ([], {"NUMDECK_API_KEYS": "top secret"}, "no spaces"),
    ],
)
def test_a_bad_setting_is_one_line(flags, env, complaint):
    line = failure(*flags, **env)
    assert complaint in line
    assert "top secret" not in line


@pytest.mark.parametrize("system", ["darwin", "win32", "freebsd14"])
def test_several_workers_are_refused_where_a_port_is_not_balanced(system, monkeypatch):
    monkeypatch.setattr("sys.platform", system)
    assert Settings.read({"workers": 1}).workers == 1
    with pytest.raises(SettingsError, match=r"--workers .*only Linux .*use 1"):
        Settings.read({"workers": 2})


def test_a_bad_variant_file_is_one_line(tmp_path):
    (tmp_path / "bad.toml").write_text("[poker]\nsuit = 1")
    assert "bad.toml: poker.suit" in failure("--variants", tmp_path)


@pytest.mark.parametrize("port_flag", ["--grpc-port", "--http-port"])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_taken_port_is_one_line_even_if_its_holder_would_share(port_flag, workers):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder:
        port = holder.getsockname()[1]
        line = failure(port_flag, port, "--workers", workers)
    assert f"127.0.0.1:{port}: address already in use" in line
    assert port_flag in line


def test_listening_beyond_loopback_without_keys_warns(server):
    with start_server("--host", "0.0.0.0") as exposed:
        assert "no API keys" in exposed.wait_for_entry(level="warning")["message"]
    assert "no API keys" not in server.log


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()
    assert [name for name in Settings.model_fields if f"`{flag(name)}`" not in page] == []
