"""Limits on a call as a whole. Those on its fields stand with the games."""

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_JSON_BYTES = 24 * 1024 * 1024
"""For a batch's response, which may be many times longer as JSON than as protobuf."""
MAX_CALLS = 1_000
WORK_SECONDS = 5.0
