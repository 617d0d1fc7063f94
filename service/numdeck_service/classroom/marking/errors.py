"""Why a file was not marked."""

from enum import StrEnum

from numdeck_service.classroom.errors import PageError


class Choice(StrEnum):
    """What a teacher may be asked for. Each is a flag of the command and a field of the page."""

    NUMBERS = "numbers"
    TARGET = "target"
    SHEET = "sheet"
    NAME = "name"
    ID = "id"
    ANSWER = "answer"
    ENCODING = "encoding"
    TITLE = "title"
    CONFIRM = "confirm"


class FileError(PageError):
    """The file cannot be used, whatever is chosen."""

    def __init__(self, message_id: str, /, **arguments: object) -> None:
        super().__init__(400, "mark.refused", message_id, **arguments)


class UnclearError(PageError):
    """The teacher must make or change a choice, since anything else would be a guess."""

    def __init__(self, choice: Choice, message_id: str, /, **arguments: object) -> None:
        super().__init__(422, "mark.unclear", message_id, **arguments)
        self.choice = choice
