"""The load tester. `mixes` makes the calls, `driver` times them, `checks` marks the answers.

calls = mix("solver", seed="monday")
report = run(Target("grpc", "127.0.0.1", 50051), calls, Plan(concurrency=8, count=1000))
"""

from numdeck_service.cli.load.driver import Plan
from numdeck_service.cli.load.generator import run
from numdeck_service.cli.load.mixes import MIXES, mix
from numdeck_service.cli.load.remote import UnreachableError
from numdeck_service.cli.load.report import Report
from numdeck_service.cli.load.transports import Target

__all__ = ["MIXES", "Plan", "Report", "Target", "UnreachableError", "mix", "run"]
