"""The grades that a gradebook has still to take, each in a sealed file.

    outbox/1908887405120-5d1c09ae73b0c4f1e2a7b6d08f3c9e14.grade

The name has the time of the hand-in and a keyed hash of the cell. Every later release must open
these files. Any number of processes may share the folder, and a crash leaves no lock behind.
"""

import os
import re
import tempfile
import time
from base64 import urlsafe_b64encode
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from cryptography.fernet import Fernet, InvalidToken
from filelock import AsyncFileLock, BaseAsyncFileLock
from pydantic import BaseModel, Field, ValidationError

from numdeck_service.classroom.gradebook import Score
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.keys import ToolKeys

_FOLDER, _LOCKS = "outbox", "locks"
_NAME = re.compile(r"\d{13}-[0-9a-f]{32}\.grade")
_LOCK_SECONDS = 2.0
_DRAFT_SECONDS = 3600


class WaitingGrade(BaseModel, frozen=True):
    """What a file holds."""

    version: Literal[1] = 1
    cell: GradebookCell
    score: Score
    waiting_since: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Backlog(NamedTuple):
    grades: int
    oldest_seconds: float


class SealedError(OSError):
    def __init__(self) -> None:
        super().__init__(0, "it is damaged, or needs another key file or a later numdeck")


class Outbox:
    """A folder of waiting grades. Its methods block, and raise OSError."""

    def __init__(self, state_dir: Path, keys: ToolKeys) -> None:
        self.folder = state_dir / _FOLDER
        self._keys = keys
        # From the secret that is never rotated, so that a grade opens however long it has waited.
        self._seal = Fernet(urlsafe_b64encode(bytes.fromhex(keys.seed("outbox"))))

    def names(self) -> list[str]:
        """The grades' names, the earliest hand-in first."""
        return sorted(path.stem for path in self.folder.iterdir() if _NAME.fullmatch(path.name))

    def name_of(self, grade: WaitingGrade) -> str:
        milliseconds = int(grade.score.handed_in_at.timestamp() * 1000)
        return f"{milliseconds:013}-{self.hash_of(grade.cell)}"

    def hash_of(self, cell: GradebookCell) -> str:
        return self._keys.seed("cell", cell.client_id, cell.line_item, cell.user_id)[:32]

    def has(self, name: str) -> bool:
        return os.access(self._path(name), os.F_OK)  # which no failing disk makes raise

    def put(self, name: str, grade: WaitingGrade) -> None:
        """Write a grade whole or not at all, and so that it outlasts a power cut."""
        descriptor, draft = tempfile.mkstemp(".draft", dir=self.folder)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(self._seal.encrypt(grade.model_dump_json().encode()))
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(self._path(name))
        finally:
            Path(draft).unlink(missing_ok=True)
        if os.name == "posix":  # Windows cannot open a folder
            folder = os.open(self.folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def get(self, name: str) -> WaitingGrade | None:
        """The grade, unless it has left."""
        try:
            sealed = self._path(name).read_bytes()
            return WaitingGrade.model_validate_json(self._seal.decrypt(sealed))
        except FileNotFoundError:
            return None
        except (InvalidToken, ValidationError):
            raise SealedError from None

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def lock(self, name: str) -> BaseAsyncFileLock:
        """A lock on the grade's cell. Cells share 256 files, which need never be removed."""
        # Whoever may enter the folder may lock, even after root has run `numdeck outbox`.
        return AsyncFileLock(self.folder / _LOCKS / name[-2:], _LOCK_SECONDS, mode=0o666)

    def hold_back(self, name: str, seconds: float) -> None:
        """Ask every process not to post the grade for so long. The file's date records it."""
        until = time.time() + seconds
        with suppress(FileNotFoundError):
            os.utime(self._path(name), (until, until))

    def held_back_for(self, name: str) -> float:
        with suppress(FileNotFoundError):
            return self._path(name).stat().st_mtime - time.time()
        return 0

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.grade"


def prepare(state_dir: Path) -> None:
    """Make the outbox, prove that it can be written, and drop what a crash left half made."""
    folder = state_dir / _FOLDER
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / _LOCKS).mkdir(exist_ok=True)
    for each in folder, folder / _LOCKS:
        with tempfile.TemporaryDirectory(dir=each) as scratch:
            probe = Path(scratch, "probe")
            probe.write_text("A full disk still takes an empty file.")
            os.utime(probe, (0, 0))
    for draft in folder.glob("*.draft"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < time.time() - _DRAFT_SECONDS:
                draft.unlink()


def cell_in(name: str) -> str:
    """The hash of a grade's cell."""
    return name.partition("-")[2]


def backlog_of(names: list[str]) -> Backlog:
    oldest = time.time() - int(names[0].partition("-")[0]) / 1000 if names else 0
    return Backlog(len(names), oldest)
