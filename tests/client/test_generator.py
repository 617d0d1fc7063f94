from types import SimpleNamespace

from numdeck import v1
from numdeck.v1 import service_pb2
from numdeck_service.api import RPCS
from scripts import generate_client


def test_the_table_of_rpcs_is_the_contracts():
    [service] = service_pb2.DESCRIPTOR.services_by_name.values()
    assert {rpc.name for rpc in RPCS} == set(service.methods_by_name)


def test_a_request_may_have_enum_and_bool_fields():
    rpc = SimpleNamespace(
        name="SetRow",
        full_name="numdeck.v1.ScoringService.Deal",
        input_type=v1.ChartRow.DESCRIPTOR,
        output_type=v1.ChartRow.DESCRIPTOR,
    )
    method = generate_client.method(rpc, is_async=False)
    assert "combination: v1.Combination.ValueType | str | None" in method
    assert "bonus: bool | None" in method

    module = {}
    echo = "class Echo:\n    def call(self, request, timeout): return request"
    exec(generate_client.METHODS_HEAD + echo + method, module)
    row = module["Echo"]().set_row(combination="COMBINATION_RUN", bonus=False)
    assert row == v1.ChartRow(combination=v1.Combination.COMBINATION_RUN, bonus=False)
