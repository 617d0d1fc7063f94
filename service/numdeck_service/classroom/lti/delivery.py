"""A try at sending a waiting grade, and what the tries so far have shown."""

import asyncio
import logging
from asyncio import to_thread
from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti import precedence, refusals
from numdeck_service.classroom.lti.gradebook_client import GradebookClient, Result
from numdeck_service.classroom.lti.outbound import CALL_SECONDS, PlatformError, PlatformReply
from numdeck_service.classroom.lti.outbox import Outbox, WaitingGrade
from numdeck_service.classroom.lti.services import Services

TRIED_FOR = timedelta(days=14)
HOLD_SECONDS = 3 * CALL_SECONDS
"""How long a platform may still be working on a post whose answer never came."""
SHOWING_SECONDS = 1.0
"""How long a platform may take to show a score."""

_TOO_OFTEN = 3
"""The same failure so many times in a row is probably no passing one."""

_log = logging.getLogger(__name__)


class Delivery:
    """One grade on its way to its cell. Between tries, its sheet is only on disk."""

    def __init__(self, outbox: Outbox, services: Services, name: str, grade: WaitingGrade) -> None:
        self.name, self.cell, self._waiting_since = name, grade.cell, grade.waiting_since
        self._outbox, self._gradebook = outbox, GradebookClient(services, grade.cell)
        self._is_posting = False
        self._failure: tuple[bool, int | None] | None = None
        """The last try's: whether it was a post's, and its status."""
        self._repeats = 0
        self._logged = ""
        self.outcome = Outcome.SENDING
        """What has become of the grade so far."""

    async def try_once(self, fresh: WaitingGrade | None = None) -> bool:
        """Tell whether the grade still waits. One `fresh` from a page needs no file."""
        try:
            try:
                await self._try(fresh)
            except PlatformError as error:
                if self._may_work_later(error):
                    return await to_thread(self._outbox.has, self.name)
                await to_thread(self._outbox.remove, self.name)
        except OSError as error:
            self._warn("will be sent again", f"the outbox failed ({error.strerror or 'locked'})")
            return True
        return False

    async def _try(self, fresh: WaitingGrade | None) -> None:
        outbox, name, self._is_posting = self._outbox, self.name, False
        lock = outbox.lock(name) if await to_thread(outbox.has, name) else nullcontext()
        async with self._gradebook.turn(), lock:
            if not (grade := await to_thread(outbox.get, name) or fresh):
                return  # another process has sent it
            outcome = precedence.unless_sent(grade, await self._read_earlier(grade.score))
            if not outcome:
                await self._post_once(grade.score)
            self.outcome = outcome or Outcome.SENDING
            await to_thread(outbox.remove, name)
            # In the same turn, or a pupil would wait for the rest of the class to be posted.
            with suppress(PlatformError):
                self.outcome = outcome or await self._read_back(grade.score)
                return
        try:
            self.outcome = await self._gradebook.patiently(lambda: self._read_back(grade.score))
        except PlatformError as error:
            self.outcome = Outcome.UNCONFIRMED
            self._warn("could not be read back", error)

    async def _read_earlier(self, score: Score) -> Result | None:
        """Where the last attempt counts, results that stay unreadable do not hold up the score."""
        try:
            return await self._gradebook.read() if self.cell.is_readable else None
        except PlatformError as error:
            is_early = error.transient and self._repeats < _TOO_OFTEN
            may_pass = is_early or error.is_throttled or error.is_unanswered
            if may_pass or self.cell.counts != CountedAttempt.LAST or score.abandoned:
                raise
            return None

    async def _post_once(self, score: Score) -> None:
        """Canvas counts each post as an attempt, so none follows one that may still arrive."""
        outbox, name = self._outbox, self.name
        if 0 < await to_thread(outbox.held_back_for, name) < 2 * HOLD_SECONDS:
            raise PlatformError("its last post may still arrive", transient=True)
        await to_thread(outbox.hold_back, name, HOLD_SECONDS)
        self._is_posting = True
        try:
            reply = await self._post(score)
        except PlatformError as error:
            await to_thread(outbox.hold_back, name, HOLD_SECONDS if error.is_unanswered else 0)
            raise
        self._is_posting = False
        # A gateway's sign-in page, or PHP's error, comes with a 200.
        if not (reply.is_plain_success or (self.cell.is_readable and await self._is_shown(score))):
            await to_thread(outbox.hold_back, name, 0)
            raise PlatformError(f"{reply.site} answered the score, but does not hold it")

    async def _post(self, score: Score) -> PlatformReply:
        """A comment is left out before it costs a grade: a database or a firewall may refuse it."""
        try:
            return await self._gradebook.post(score)
        except PlatformError as error:
            is_unexplained = not (refusals.is_passing(error) or refusals.named(error))
            is_repeated = self._failure == (True, error.status) and self._repeats >= _TOO_OFTEN - 1
            keeps_failing = is_repeated and error.status == 500
            if not (score.comment and error.status and (is_unexplained or keeps_failing)):
                raise
        return await self._gradebook.post(score._replace(comment=""))

    async def _read_back(self, score: Score) -> Outcome:
        if not self.cell.is_readable:
            return Outcome.UNCONFIRMED
        if await self._is_shown(score):
            return Outcome.SAVED
        self._warn("is not shown", "the platform accepted it, so its cell may be overridden")
        return Outcome.OVERRIDDEN

    async def _is_shown(self, score: Score) -> bool:
        for pause in (0, SHOWING_SECONDS):
            await asyncio.sleep(pause)
            held = await self._gradebook.read(with_comment=False)
            if held and held.shows(score.points, score.maximum):
                return True
        return False

    def _may_work_later(self, error: PlatformError) -> bool:
        """Set the outcome that a failure shows, and log it."""
        failure = self._is_posting, error.status
        self._failure, self._repeats = failure, self._repeats + 1 if failure == self._failure else 1
        if refusal := refusals.for_good(error, self._is_posting):
            self.outcome = refusal
            self._warn("was refused and given up", error)
            return False
        if datetime.now(UTC) - self._waiting_since > TRIED_FOR:
            self.outcome = Outcome.FAILED
            self._warn(f"was given up after {TRIED_FOR.days} days", error)
            return False
        # Only a score is refused by a locked column, and Moodle says no more of it than 500.
        is_telling = self._repeats >= _TOO_OFTEN and (self._is_posting or error.status != 500)
        suspected = refusals.SUSPECTED.get(error.status or 0) if is_telling else None
        is_passing = refusals.is_passing(error)
        self.outcome = suspected or (Outcome.SENDING if is_passing else Outcome.REFUSED)
        self._warn("will be sent again", error)
        return True

    def _warn(self, event: str, cause: PlatformError | str) -> None:
        """Log an event, unless it was the last one too."""
        line = f"{event}: {cause if isinstance(cause, str) else cause.for_log(self.cell.user_id)}"
        if line != self._logged:
            _log.warning("a grade for %s %s", self.cell.place, line)
        self._logged = line
