import subprocess

import pytest

from tests.programs import program


def describe(server, symbol):
    command = [program("grpcurl"), "-plaintext", server.grpc, "describe", symbol]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("symbol", "kind"),
    [
        ("numdeck.v1.ScoringService", "a service"),
        ("numdeck.v1.ScoringService.Deal", "a method"),
        ("numdeck.v1.DealRequest", "a message"),
        ("numdeck.v1.DealRequest.seed", "a field"),
        ("numdeck.v1.Call.request", "a one-of"),
        ("numdeck.v1.Combination", "an enum"),
        ("numdeck.v1.Combination.COMBINATION_THREE_OF_A_KIND", "an enum value"),
        ("grpc.health.v1.Health.Check", "a method"),
        ("grpc.health.v1.HealthCheckResponse.ServingStatus.SERVING", "an enum value"),
        ("google.rpc.BadRequest", "a message"),
    ],
)
def test_grpcurl_describes_every_kind_of_symbol(server, symbol, kind):
    assert describe(server, symbol).stdout.startswith(f"{symbol} is {kind}:")


@pytest.mark.parametrize(
    "symbol", ["numdeck.v1.ScoringService.Cheat", "numdeck.v1.Combination.FLUSH", "Deal"]
)
def test_an_unknown_symbol_is_not_found(server, symbol):
    assert f"Symbol not found: {symbol}" in describe(server, symbol).stderr
