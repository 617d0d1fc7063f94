"""Starting a server: check what can be checked quickly, then serve."""

import logging
import os
import signal
import sys

from numdeck_service.network import address
from numdeck_service.server import ports
from numdeck_service.server.settings import Settings, SettingsError
from numdeck_service.server.supervisor import Supervisor
from numdeck_service.server.telemetry import logs
from numdeck_service.variants import Catalogue

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    """Serve until told to stop. Raises SettingsError or VariantFileError if it cannot start."""
    for name in ("PROMETHEUS_MULTIPROC_DIR", "prometheus_multiproc_dir"):
        os.environ.pop(name, None)  # or prometheus_client would keep the metrics in files there
    catalogue = Catalogue.load(settings.variants)
    settings.prepare_outbox(SettingsError)
    held = {name: ports.reserve(settings, name) for name in ports.PORTS}
    settings = settings.model_copy(update={name: held[name].getsockname()[1] for name in held})

    def announce() -> None:
        scheme = "https" if settings.tls_cert else "http"
        grpc = address(settings.host, settings.grpc_port)
        http = f"{scheme}://{address(settings.host, settings.http_port)}"
        logs.write({"level": "info", "message": "ready", "grpc": grpc, "http": http})
        if sys.stdout.isatty():
            print(f"numdeck is serving: gRPC on {grpc}, and {http}/docs to try it", flush=True)

    with logs.to_stderr(settings.log_level):
        if not settings.keys and not ports.is_loopback(held["http_port"]):
            log.warning(
                "warning: listening on %s with no API keys, so anyone who can reach it can call;"
                " set NUMDECK_API_KEYS",
                settings.host,
            )
        if not settings.keys and os.environ.get("NUMDECK_API_KEY"):
            log.warning("warning: keys are off; the server reads NUMDECK_API_KEYS, with an S")
        log.info("loading the solver; the very first start compiles it, which takes a while")
        if settings.workers > 1:
            Supervisor(settings, catalogue).serve(announce)
            return

        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # nothing to drain yet
        from numdeck_service.server.worker import Worker  # slow, so it follows the checks

        worker = Worker(settings, catalogue)
        for reserved in held.values():
            reserved.close()
        worker.serve(announce)
