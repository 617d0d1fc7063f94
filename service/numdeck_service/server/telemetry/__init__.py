"""Metrics, logs and traces."""

METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
