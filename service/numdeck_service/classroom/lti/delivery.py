"""A try at sending one cell's waiting grades."""

import asyncio
import logging
import time
from asyncio import to_thread
from collections.abc import AsyncIterator, Mapping
from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti import precedence, refusals
from numdeck_service.classroom.lti.gradebook_client import GradebookClient, Result
from numdeck_service.classroom.lti.outbound import CALL_SECONDS, PlatformError, PlatformReply
from numdeck_service.classroom.lti.outbox import Outbox, SealedError, WaitingGrade
from numdeck_service.classroom.lti.services import Services

TRIED_FOR = timedelta(days=14)
LEAST_SECONDS_OF_TRIES = 3600
"""However old a grade is, since the server may have been off."""
HOLD_SECONDS = 3 * CALL_SECONDS
"""How long a platform may still be working on a post whose answer never came."""
SHOWING_SECONDS = 1.0
"""How long a platform may take to show a score."""

_TYPED = "its cell has a grade that a teacher may have typed"

_log = logging.getLogger(__name__)


class Delivery:
    """Sends the grades of one cell, and remembers how its tries have failed."""

    def __init__(self, outbox: Outbox, services: Services) -> None:
        self._outbox, self._services = outbox, services
        self._began = time.monotonic()
        self._failures = refusals.Failures()
        self._logged = ""

    async def try_in_order(
        self, grades: Mapping[str, WaitingGrade | None]
    ) -> AsyncIterator[tuple[str, Outcome | None]]:
        """Each name with its outcome, or with None if its file has gone or cannot be opened.

        A grade that is given with its name is tried even if it has no file. No grade overtakes an
        earlier one that is left waiting.
        """
        outcome: Outcome | None = None
        for name in sorted(grades):
            if not (outcome and outcome.is_waiting):
                outcome = await self._try(name, grades[name])
            yield name, outcome

    async def _try(self, name: str, given: WaitingGrade | None) -> Outcome | None:
        try:
            kept = await to_thread(self._outbox.get, name)
            if not (grade := kept or given):
                return None
            try:
                return await self._send(name, grade, bool(kept), given)
            except PlatformError as error:
                outcome = self._after_failure(grade, error)
                if not outcome.is_waiting:
                    await to_thread(self._outbox.remove, name)
                return outcome
        except SealedError:
            return None  # so that it holds up no other
        except TimeoutError:
            return Outcome.SENDING  # another process holds the lock
        except OSError as error:
            self._warn(f"the waiting grade {name} cannot be sent: {error.strerror}")
            return Outcome.HELD_UP

    async def _send(
        self, name: str, grade: WaitingGrade, is_kept: bool, given: WaitingGrade | None
    ) -> Outcome | None:
        outbox, gradebook = self._outbox, GradebookClient(self._services, grade.cell)
        async with gradebook.turn(), outbox.lock(name) if is_kept else nullcontext():
            if not given and not await to_thread(outbox.has, name):
                return None
            unsent = precedence.unless_sent(grade, await _read_earlier(gradebook, grade))
            is_first = grade.cell.counts == CountedAttempt.FIRST and not grade.score.abandoned
            has_waited = not given or given.waiting_since != grade.waiting_since
            if unsent is Outcome.KEPT_OTHER and is_first and has_waited:
                # Its pupil was told that it is kept, and a teacher may yet remove a 0 for lateness.
                raise PlatformError(_TYPED)
            if not unsent:
                await self._post_once(name, gradebook, grade)
            await to_thread(outbox.remove, name)
            if unsent is Outcome.KEPT_OTHER:
                self._tell(grade, f"was not sent: {_TYPED}")
            # In the same turn if it can be, or a pupil would wait for the rest of the class.
            with suppress(PlatformError):
                return unsent or await self._read_back(gradebook, grade)
        try:
            return await gradebook.patiently(lambda: self._read_back(gradebook, grade))
        except PlatformError as error:
            self._tell(grade, "could not be read back", error)
            return Outcome.UNCONFIRMED

    async def _post_once(self, name: str, gradebook: GradebookClient, grade: WaitingGrade) -> None:
        """Canvas counts each post as an attempt, so none follows one that may still arrive."""
        outbox = self._outbox
        if 0 < await to_thread(outbox.held_back_for, name) < 2 * HOLD_SECONDS:
            raise PlatformError("its last post may still arrive", transient=True)
        await to_thread(outbox.hold_back, name, HOLD_SECONDS)
        try:
            reply = await self._post(gradebook, grade)
            # A gateway's sign-in page, or PHP's error, comes with a 200.
            is_taken = reply.is_plain_success or (
                grade.cell.is_readable and await _showing(gradebook, grade.score)
            )
            if not is_taken:
                raise PlatformError(f"{reply.site} answered the score, but does not hold it")
        except PlatformError as error:
            await to_thread(outbox.hold_back, name, HOLD_SECONDS if error.is_unanswered else 0)
            raise

    async def _post(self, gradebook: GradebookClient, grade: WaitingGrade) -> PlatformReply:
        """A comment is left out before it costs a grade: a database or a firewall may refuse it."""
        try:
            return await gradebook.post(grade.score)
        except PlatformError as error:
            if not self._failures.may_be_for_comment(grade.cell, error):
                raise
            reply = await gradebook.post(grade.score._replace(comment=""))
            self._tell(grade, "was sent without its sheet", error)
            return reply

    async def _read_back(self, gradebook: GradebookClient, grade: WaitingGrade) -> Outcome:
        if not grade.cell.is_readable:
            return Outcome.UNCONFIRMED
        if held := await _showing(gradebook, grade.score):
            return precedence.with_equal_grade(grade, held)
        self._tell(grade, "was accepted but is not shown, so its cell may be overridden")
        return Outcome.OVERRIDDEN

    def _after_failure(self, grade: WaitingGrade, error: PlatformError) -> Outcome:
        outcome = self._failures.note(grade.cell, error)
        if not outcome.is_waiting:
            self._tell(grade, "was refused and given up", error)
            return outcome
        is_old = datetime.now(UTC) - grade.waiting_since > TRIED_FOR
        if is_old and time.monotonic() - self._began >= LEAST_SECONDS_OF_TRIES:
            self._tell(grade, f"was given up after {TRIED_FOR.days} days", error)
            return Outcome.FAILED
        self._tell(grade, "will be sent again", error)
        return outcome

    def _tell(self, grade: WaitingGrade, event: str, error: PlatformError | None = None) -> None:
        cause = f": {error.for_log(grade.cell.user_id)}" if error else ""
        self._warn(f"a grade for {grade.cell.place} {event}{cause}")

    def _warn(self, line: str) -> None:
        """Log a line, unless it was the last one too."""
        if line != self._logged:
            _log.warning(line)
        self._logged = line


async def _read_earlier(gradebook: GradebookClient, grade: WaitingGrade) -> Result | None:
    """Where the last attempt counts, a platform that refuses to be read still gets the score."""
    try:
        return await gradebook.read() if grade.cell.is_readable else None
    except PlatformError as error:
        is_needed = grade.cell.counts != CountedAttempt.LAST or grade.score.abandoned
        if is_needed or refusals.is_passing(error):
            raise
        return None


async def _showing(gradebook: GradebookClient, score: Score) -> Result | None:
    """The cell's result, if it shows this score now or in a moment."""
    for pause in (0, SHOWING_SECONDS):
        await asyncio.sleep(pause)
        held = await gradebook.read(with_comment=False)
        if held and held.shows(score.points, score.maximum):
            return held
    return None
