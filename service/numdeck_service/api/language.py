"""Answering a request in the language that it names."""

from collections.abc import Callable
from functools import wraps
from typing import Protocol, TypeVar

from numdeck_service import messages
from numdeck_service.api.context import Context
from numdeck_service.checks import check_text


class _HasLanguage(Protocol):
    @property
    def language(self) -> str: ...


Request = TypeVar("Request", bound=_HasLanguage)
Response = TypeVar("Response")


def in_requested_language(
    handler: Callable[[Request, Context], Response],
) -> Callable[[Request, Context], Response]:
    """Decorates a handler whose response holds sentences."""

    @wraps(handler)
    def handle(request: Request, context: Context) -> Response:
        # Choosing a language takes a few microseconds, which most calls can save.
        if not request.language and messages.language().tag == messages.ENGLISH:
            return handler(request, context)
        with messages.in_language(check_text("language", request.language)):
            return handler(request, context)

    return handle
