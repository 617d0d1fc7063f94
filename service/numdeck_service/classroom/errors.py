"""The errors that the pages show. They hold message IDs, and are worded only when shown."""

from numdeck_service import messages
from numdeck_service.errors import GameError, InvalidError, OutOfTimeError


class PageError(Exception):
    """A refusal for a person to read. Raise it in any route, and the error page shows it.

    It has a title and one or more sentences, each a message's ID. The sentences share the
    arguments.
    """

    def __init__(self, status: int, title_id: str, /, *message_ids: str, **arguments: object):
        super().__init__(title_id, *message_ids)
        self.status = status
        self.title_id = title_id
        self.message_ids = message_ids
        self.arguments = arguments
        self.headers: dict[str, str] = {}

    @property
    def title(self) -> str:
        return messages.word(self.title_id)

    @property
    def message(self) -> str:
        return " ".join(messages.word(each, **self.arguments) for each in self.message_ids)


class BusyError(PageError):
    """The server has no room for the work at the moment."""

    def __init__(self) -> None:
        super().__init__(503, "error.busy.title", "error.busy")
        self.headers["Retry-After"] = "1"


class TooLargeError(PageError):
    """A request, or a part of it, has more bytes than the limit."""

    def __init__(self, limit: int) -> None:
        super().__init__(413, "error.too_large.title", "error.too_many_bytes", limit=limit)
        self.limit = limit


def as_page_error(error: PageError | GameError) -> PageError:
    """The page for an error that a game raised, or the error itself if it is a page's."""
    match error:
        case PageError():
            return error
        case InvalidError():
            return PageError(400, "error.unplayable.title", "error.invalid", detail=error)
        case OutOfTimeError():
            return PageError(503, "error.unplayable.title", "error.too_much_work")
        case _:
            return BusyError()  # the work was abandoned, since the server is stopping
