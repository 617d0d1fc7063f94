"""One score on its way to a gradebook: the tries, the pauses between them, and the outcome."""

import asyncio
import logging
import random
from contextlib import suppress

from numdeck_service.classroom.gradebook import CountedAttempt, Outcome, Score
from numdeck_service.classroom.lti import precedence
from numdeck_service.classroom.lti.gradebook_client import GradebookCell, GradebookClient, Result
from numdeck_service.classroom.lti.outbound import PlatformError, PlatformReply

FIRST_PAUSE = 1.1
"""Seconds before the second try, at least. Moodle takes one score a second for a pupil."""

_LONGEST_PAUSE = 20.0
_TOO_OFTEN = 3
"""The same failure so many times in a row is probably no passing one."""
_MAY_BE_LASTING = {401: Outcome.REFUSED, 404: Outcome.COURSE_ENDED, 500: Outcome.LOCKED}
"""What a status says if it keeps coming. A proxy or a fault gives these too, so the tries go on."""

_log = logging.getLogger(__name__)


class Delivery:
    """Sends a score until the gradebook shows it, refuses it for good, or time runs out."""

    def __init__(self, client: GradebookClient, cell: GradebookCell, score: Score) -> None:
        self._client, self._cell, self._score = client, cell, score
        self._counts = CountedAttempt(cell.counts)
        self._hurried = asyncio.Event()
        self._is_posting = self._was_accepted = False
        self._failure: tuple[bool, int | None] | None = None
        """The last try's: whether it was a post's, and its status."""
        self._repeats = 0
        self._logged = ""
        self.outcome = Outcome.SENDING
        """What has become of the score so far."""

    async def run(self) -> None:
        try:
            async with asyncio.timeout(precedence.DELIVERY_TIME.total_seconds()):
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
        self._is_posting = False
        if not self._was_accepted:
            held = await self._read_earlier()
            if outcome := precedence.unless_sent(self._score, self._counts, held):
                return outcome
            self._is_posting = True
            reply = await self._post()
            self._is_posting = False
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

    async def _read_earlier(self) -> Result | None:
        """Where the last attempt counts, results that stay unreadable do not hold up the score."""
        try:
            return await self._client.read(self._cell) if self._cell.is_readable else None
        except PlatformError as error:
            may_pass = error.is_throttled or (error.transient and self._repeats < _TOO_OFTEN)
            if may_pass or self._counts is not CountedAttempt.LAST or self._score.abandoned:
                raise
            return None

    async def _post(self) -> PlatformReply:
        """A comment is left out before it costs a grade: a database or a firewall may refuse it."""
        try:
            return await self._client.post(self._cell, self._score)
        except PlatformError as error:
            is_unexplained = not (_is_passing(error) or _named_refusal(error))
            keeps_failing = error.status == 500 and self.outcome is Outcome.LOCKED
            if not (self._score.comment and (is_unexplained or keeps_failing)):
                raise
        return await self._client.post(self._cell, self._score._replace(comment=""))

    async def _is_shown(self) -> bool:
        """Read twice if need be, since a platform may take a moment to show a score."""
        for pause in (0, FIRST_PAUSE):
            await asyncio.sleep(pause)
            held = await self._client.read(self._cell)
            if held and held.shows(self._score.points, self._score.maximum):
                return True
        return False

    def _after_failure(self, error: PlatformError) -> Outcome | None:
        """The outcome of a lasting failure, or None if another try may work."""
        failure = self._is_posting, error.status
        self._failure, self._repeats = failure, self._repeats + 1 if failure == self._failure else 1
        is_too_often = self._repeats >= _TOO_OFTEN and not error.is_throttled
        if self._was_accepted and (is_too_often or not error.transient):
            self._warn("could not be read back", error)
            return Outcome.UNCONFIRMED
        if _is_passing(error):
            self._warn("will be sent again", error)
            # Only a score is refused by a locked column, and Moodle says no more of it than 500.
            is_telling = is_too_often and (self._is_posting or error.status != 500)
            suspected = _MAY_BE_LASTING.get(error.status or 0) if is_telling else None
            self.outcome = suspected or Outcome.SENDING
            return None
        self._warn("was refused", error)
        # Moodle gives no reason for refusing the score of someone whom it does not grade.
        otherwise = Outcome.NOT_A_PUPIL if failure == (True, 400) else Outcome.REFUSED
        return _named_refusal(error) or otherwise

    def _give_up(self, cause: str) -> None:
        self.outcome = Outcome.UNCONFIRMED if self._was_accepted else Outcome.FAILED
        self._warn("could not be read back" if self._was_accepted else "was given up", cause)

    def _warn(self, event: str, cause: PlatformError | str) -> None:
        """Log an event, unless it was the last one too."""
        line = f"{event}: {cause if isinstance(cause, str) else cause.for_log(self._cell.user_id)}"
        if line != self._logged:
            _log.warning("a grade for client %s %s", self._cell.client_id, line)
        self._logged = line


def _is_passing(error: PlatformError) -> bool:
    # As Moodle and Canvas say that the gradebook has changed in the same second, or since.
    is_outdated = error.status == 409 or (error.status == 400 and "timestamp" in error.reason)
    return error.transient or is_outdated or error.status in _MAY_BE_LASTING


def _named_refusal(error: PlatformError) -> Outcome | None:
    """The refusals that Canvas gives a reason for. Its reasons are always in English."""
    reason = error.reason.lower()
    if "concluded" in reason:
        return Outcome.COURSE_ENDED
    if "allowed attempts" in reason:
        return Outcome.NO_ATTEMPTS
    return Outcome.NOT_A_PUPIL if "not a student" in reason else None
