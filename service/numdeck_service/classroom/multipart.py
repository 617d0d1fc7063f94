"""Reading a multipart form. Starlette's reader would hold the event loop, and spool to disk."""

import logging
from typing import NamedTuple

from python_multipart import FormParser
from python_multipart.multipart import Field, File

from numdeck_service.budget import Budget
from numdeck_service.classroom import limits
from numdeck_service.classroom.errors import PageError

_CHUNK = 4 * limits.KIB

# It would log a stranger's malformed form as an error of the server's.
logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


class Upload(NamedTuple):
    """A file that was sent in a form."""

    name: str
    content: bytes


class Parts(NamedTuple):
    """A form's text fields in order, and its files by field."""

    fields: list[tuple[str, str]]
    files: dict[str, Upload]


def read(body: bytes, boundary: bytes, budget: Budget) -> Parts:
    limits.check_field_count(body.count(b"--" + boundary) - 1)
    fields: list[Field] = []
    files: list[File] = []
    try:
        parser = FormParser(
            "multipart/form-data",
            fields.append,
            files.append,
            boundary=boundary or None,
            config={"MAX_MEMORY_FILE_SIZE": len(body)},
        )
        for start in range(0, len(body), _CHUNK):
            budget.check()
            parser.write(body[start : start + _CHUNK])
    except ValueError:
        raise PageError(400, "error.http.title", "lti.bad_form") from None
    return Parts(
        [(_text(field.field_name), _text(field.value)) for field in fields],
        {_text(file.field_name): _upload(file) for file in files if file.file_name},
    )


def _upload(file: File) -> Upload:
    file.file_object.seek(0)
    return Upload(_text(file.file_name), file.file_object.read())


def _text(sent: bytes | None) -> str:
    return (sent or b"").decode(errors="replace")
