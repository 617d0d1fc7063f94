import json
import subprocess
from pathlib import Path

from tests.programs import program
from tests.servers import clean_environment

SCRIPT = Path(__file__).parents[2] / "deploy" / "k6" / "numdeck.js"


def run_k6(server, folder, env=None, **settings):
    settings = {"DURATION": "1s", "DEALS": 5, "VUS": 2, "MAX_P99": 15_000} | settings
    settings |= {"GRPC_ADDRESS": server.grpc, "HTTP_URL": server.http}
    command = [program("k6"), "run", "--no-usage-report", "--address=127.0.0.1:0", SCRIPT]
    command += [f"--summary-export={folder / 'summary.json'}"]
    command += [f"--env={name}={value}" for name, value in settings.items()]
    environment = clean_environment(**env or {})
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)


def assert_both_transports_passed(done, folder):
    assert done.returncode == 0, done.stdout + done.stderr
    metrics = json.loads((folder / "summary.json").read_text())["metrics"]
    for transport in ("grpc", "rest"):
        checks = metrics[f"checks{{scenario:{transport}}}"]
        assert checks["passes"] >= 3
        assert checks["fails"] == 0


def test_the_script_loads_both_transports(server, tmp_path):
    assert_both_transports_passed(run_k6(server, tmp_path), tmp_path)


def test_it_takes_a_key_certificates_and_a_rate(guarded, tmp_path):
    trust = {"SSL_CERT_FILE": str(guarded.ca)}
    files = {"TLS_CA": guarded.ca, "CLIENT_CERT": guarded.cert, "CLIENT_KEY": guarded.key}
    done = run_k6(guarded, tmp_path, trust, API_KEY="sesame", RATE=4, VUS=5, **files)
    assert_both_transports_passed(done, tmp_path)

    refused = run_k6(guarded, tmp_path, trust, **files)
    assert refused.returncode != 0
    assert "check the address, the key" in refused.stderr
