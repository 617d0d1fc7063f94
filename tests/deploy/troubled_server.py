"""`numdeck`, with every trouble that an alert should notice and that no caller can bring about."""

import threading
import time

from numdeck_service.api import CallError
from numdeck_service.cli import main
from numdeck_service.server.settings import Settings
from numdeck_service.server.telemetry import metrics
from numdeck_service.server.telemetry.calls import Telemetry
from numdeck_service.server.telemetry.record import CallRecord


def fail_slowly():
    telemetry = Telemetry(Settings(log_level="error"))
    while True:
        for error in KeyError(), CallError.overloaded():
            call = CallRecord("grpc", "Deal", {})
            call.caller = "greedy"
            call.started -= 2
            call.fail(error)
            telemetry.finish(call)
        telemetry.flush()
        metrics.count_heavy("greedy", 0.2)
        metrics.HEAVY_CALLS.set(1)
        time.sleep(0.2)


if __name__ == "__main__":
    ballast = b"x" * 450_000_000
    threading.Thread(target=fail_slowly, daemon=True).start()
    main()
