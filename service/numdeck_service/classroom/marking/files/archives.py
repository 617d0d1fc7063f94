"""Unzipping in memory, within limits."""

import io
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from numdeck_service.classroom.marking.errors import FileError

MAX_PARTS = 100


def unzip(content: bytes, limit: int) -> dict[str, bytes]:
    """The files in a zip, by name, without those that a Mac adds."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
            if len(parts) > MAX_PARTS:
                raise FileError("mark.file.too_complex")
            if sum(part.file_size for part in parts) > limit:
                raise FileError("mark.file.too_large_unzipped", limit=limit)
            wanted = (part for part in parts if not part.filename.startswith("__MACOSX/"))
            return {part.filename: _read(archive, part) for part in wanted}
    except (BadZipFile, EOFError, RuntimeError, ValueError, OverflowError, zlib.error):
        raise FileError("mark.file.unreadable") from None


def _read(archive: ZipFile, part: ZipInfo) -> bytes:
    """A part's stated size may be false. Only a sized read of these two methods stops at it."""
    if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise FileError("mark.file.unreadable")
    with archive.open(part) as file:
        return file.read(part.file_size)
