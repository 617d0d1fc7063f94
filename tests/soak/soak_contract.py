from tests.deploy.contract import run_schemathesis
from tests.servers import start_server


def test_schemathesis_finds_nothing_at_any_boundary_of_any_field(tmp_path):
    with start_server("--api-keys", "sesame") as server:
        key = "--header=Authorization: Bearer sesame"
        report = run_schemathesis(server, tmp_path, key, "--max-examples=200")
    print("\n" + report.partition("Test cases:")[2].split("\n")[1].strip())
