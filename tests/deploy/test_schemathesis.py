from tests.deploy.contract import run_schemathesis


def test_it_finds_no_500_and_no_mismatch(server, tmp_path):
    run_schemathesis(server, tmp_path, "--phases=examples,fuzzing", "--max-examples=15")
