"""One score on its way to a gradebook: the tries, the pauses between them, and the outcome."""

import asyncio
import logging
import random
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti.gradebook_client import GradebookCell, GradebookClient, Result
from numdeck_service.classroom.lti.outbound import PlatformError, PlatformReply
from numdeck_service.classroom.play.comments import code_in

FIRST_PAUSE = 1.1
"""Seconds before the second try, at least. Moodle takes one score a second for a pupil."""
TOTAL_SECONDS = 15 * 60.0

_LONGEST_PAUSE = 20.0
_LATEST_TIMESTAMP = timedelta(seconds=10)
"""How long after the hand-in a score may be dated. A late try must not pass for a later attempt."""
_FAULTS_OF_A_LOCKED_COLUMN = 3
_ABOUT_THE_CONTENT = (400, 413, 422)

_log = logging.getLogger(__name__)


class Delivery:
    """Sends a score until the gradebook shows it, refuses it for good, or time runs out."""

    def __init__(self, client: GradebookClient, cell: GradebookCell, score: Score) -> None:
        self._client, self._cell, self._score = client, cell, score
        self._counts = CountedAttempt.FIRST if score.abandoned else CountedAttempt(cell.counts)
        self._dated_by = datetime.now(UTC) + _LATEST_TIMESTAMP
        self._hurried = asyncio.Event()
        self._was_accepted = False
        self._faults = 0
        """The posts in a row that the platform has answered with 500."""
        self._logged = ""
        self.outcome = Outcome.SENDING
        """What has become of the score so far."""

    async def run(self) -> None:
        try:
            async with asyncio.timeout(TOTAL_SECONDS):
                self.outcome = await self._keep_trying()
        except TimeoutError:
            self._give_up("the platform did not take it in time")
        except asyncio.CancelledError:
            self._give_up("the server stopped")
            raise

    def hurry(self) -> None:
        """End the pause before the next try."""
        self._hurried.set()

    async def _keep_trying(self) -> Outcome:
        pause = FIRST_PAUSE
        while True:
            try:
                async with self._client.turn():
                    return await self._try()
            except PlatformError as error:
                if outcome := self._after_failure(error):
                    return outcome
            self._hurried.clear()
            with suppress(TimeoutError):
                # Spread out, or a class that was refused together would come back together.
                await asyncio.wait_for(self._hurried.wait(), pause * random.uniform(1, 1.5))
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _try(self) -> Outcome:
        if not self._was_accepted:
            # A platform lets any score overwrite any other, so what it holds is read first.
            if outcome := self._without_posting(await self._read_earlier()):
                return outcome
            reply = await self._post()
            # A gateway's sign-in page, or PHP's error, comes with a 200.
            if not (reply.is_plain_success or (self._cell.is_readable and await self._is_shown())):
                raise PlatformError(f"{reply.site} answered the score, but does not hold it")
            self._was_accepted, self.outcome = True, Outcome.SENDING
        if not self._cell.is_readable:
            return Outcome.UNCONFIRMED
        if await self._is_shown():
            return Outcome.SAVED
        self._warn("is not shown", "the platform accepted it, so its cell may be overridden")
        return Outcome.OVERRIDDEN

    def _without_posting(self, held: Result | None) -> Outcome | None:
        """The outcome, if what the gradebook holds leaves nothing to send."""
        if not held:
            return None
        is_equal = held.shows(self._score)
        if is_equal and code_in(held.comment) == code_in(self._score.comment):
            return Outcome.SAVED  # by a try whose answer was lost, or through another worker
        if self._counts is CountedAttempt.LAST:
            return None
        if is_equal:
            return Outcome.KEPT_EARLIER if held.comment else Outcome.SAVED
        is_better = self._counts is CountedAttempt.BEST and self._score.share > held.share
        return None if is_better else Outcome.KEPT_EARLIER

    async def _read_earlier(self) -> Result | None:
        try:
            return await self._client.read(self._cell) if self._cell.is_readable else None
        except PlatformError as error:
            if error.is_throttled or self._counts is not CountedAttempt.LAST:
                raise
            return None  # the last attempt counts, whatever is there

    async def _post(self) -> PlatformReply:
        """A comment is left out before it costs a grade."""
        when = min(datetime.now(UTC), self._dated_by)
        try:
            return await self._client.post(self._cell, self._score, when)
        except PlatformError as error:
            self._faults = self._faults + 1 if error.status == 500 else 0
            may_be_the_comment = error.status in _ABOUT_THE_CONTENT and not _is_outdated(error)
            if not (may_be_the_comment and self._score.comment) or _named_refusal(error):
                raise
        return await self._client.post(self._cell, self._score._replace(comment=""), when)

    async def _is_shown(self) -> bool:
        """Read twice if need be, since a platform may take a moment to show a score."""
        for pause in (0, FIRST_PAUSE):
            await asyncio.sleep(pause)
            if (held := await self._client.read(self._cell)) and held.shows(self._score):
                return True
        return False

    def _after_failure(self, error: PlatformError) -> Outcome | None:
        """The outcome of a lasting failure, or None if another try may work."""
        is_outdated = _is_outdated(error)
        if is_outdated and datetime.now(UTC) > self._dated_by:
            self._warn("was given up", error)
            return Outcome.FAILED  # the gradebook has changed since, and the pupil decides
        if error.transient or is_outdated:
            self._warn("will be sent again", error)
            # Moodle says no more than 500 of a locked column. It may be a fault, so tries go on.
            is_locked = self._faults >= _FAULTS_OF_A_LOCKED_COLUMN and not self._was_accepted
            self.outcome = Outcome.LOCKED if is_locked else Outcome.SENDING
            return None
        if self._was_accepted:
            self._warn("could not be read back", error)
            return Outcome.UNCONFIRMED
        self._warn("was refused", error)
        # Moodle gives no reason for a score of someone whom it does not grade.
        otherwise = Outcome.NOT_A_PUPIL if error.status == 400 else Outcome.REFUSED
        return _named_refusal(error) or otherwise

    def _give_up(self, cause: str) -> None:
        self.outcome = Outcome.UNCONFIRMED if self._was_accepted else Outcome.FAILED
        self._warn("could not be read back" if self._was_accepted else "was given up", cause)

    def _warn(self, event: str, cause: PlatformError | str) -> None:
        """Log an event with the platform's own reason, unless it was the last one too."""
        line = f"{event}: {cause}"
        if isinstance(cause, PlatformError) and cause.reason:
            user_id = rf"(?<!\w){re.escape(self._cell.user_id)}(?!\w)"
            line += f": {re.sub(user_id, '…', cause.reason)}"
        if line != self._logged:
            _log.warning("a grade for client %s %s", self._cell.client_id, line)
        self._logged = line


def _is_outdated(error: PlatformError) -> bool:
    """Whether the gradebook holds a grade that is dated no earlier, as Moodle or Canvas says it."""
    return error.status == 409 or (error.status == 400 and "timestamp" in error.reason.lower())


def _named_refusal(error: PlatformError) -> Outcome | None:
    """The refusals that Canvas gives a reason for. Its reasons are always in English."""
    reason = error.reason.lower()
    if error.status in (404, 410) or "concluded" in reason:
        return Outcome.COURSE_ENDED
    if "allowed attempts" in reason:
        return Outcome.NO_ATTEMPTS
    return Outcome.NOT_A_PUPIL if "not a student" in reason else None
