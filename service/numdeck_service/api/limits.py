"""Limits on a call. Those on hands and options stand with their games."""

from numdeck_service.errors import InvalidError

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_RESULTS = 10_000
MAX_CALLS = 1_000
MAX_PLAYERS = 500
MAX_ALTERNATIVES = 100
MAX_TEXT = 200
WORK_SECONDS = 5.0


def check_text(field: str, text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InvalidError(field, f"must be at most {MAX_TEXT} characters", text)
    return text


def check_results(field: str, count: int) -> None:
    if count > MAX_RESULTS:
        allowed = f"must ask for at most {MAX_RESULTS:,} verdicts, solutions and alternatives"
        raise InvalidError(field, allowed, count)
