"""Sending scores to a platform's gradebook, which is also where earlier ones are read from."""

import asyncio
import json
import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from numdeck_service.classroom.gradebook import CountedAttempt, GradebookContext, Outcome
from numdeck_service.classroom.lti.access_tokens import AccessToken
from numdeck_service.classroom.lti.addresses import with_query
from numdeck_service.classroom.lti.claims import RESULT_SCOPE, SCORE_SCOPE
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError, PlatformReply, call
from numdeck_service.classroom.lti.platforms import Platform, Registrations

PAUSES = (1.1, 2.2)
"""Seconds before each further try. Moodle takes one score a second for a pupil."""
TOTAL_SECONDS = 15.0
"""Seconds for all the tries together, while the pupil waits."""

_MOST_AT_ONCE = 500
"""Grades on their way, each of which holds a connection."""
_MOST_PAGES = 50
_ROUNDING = 5e-5
"""A gradebook may keep only two decimals of a percentage."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GradebookCell:
    """One pupil's place in one column of a gradebook."""

    issuer: str
    client_id: str
    line_item: str
    user_id: str
    counts: str

    def url(self, service: str) -> str:
        """The address of "scores" or "results". Any query, such as Moodle's, stays at its end."""
        path, mark, query = self.line_item.partition("?")
        return f"{path.rstrip('/')}/{service}{mark}{query}"


class _Result(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    user_id: str = Field(alias="userId")
    score: float | None = Field(None, alias="resultScore")
    maximum: float | None = Field(None, alias="resultMaximum")


_RESULTS = TypeAdapter[list[_Result]](Annotated[list[_Result], Field(fail_fast=True)])


class Grades:
    """The gradebooks of the registered platforms, through Assignment and Grade Services."""

    def __init__(self, keys: ToolKeys, registrations: Registrations) -> None:
        self._registrations = registrations
        self._sending = asyncio.Semaphore(_MOST_AT_ONCE)
        self._tokens = {
            (platform, scope): AccessToken(keys, platform, scope)
            for platform in registrations.platforms
            for scope in (SCORE_SCOPE, RESULT_SCOPE)
        }

    async def record(
        self, context: GradebookContext, score: int, maximum: int, abandoned: bool = False
    ) -> Outcome:
        if not context:
            return Outcome.PREVIEW
        cell = GradebookCell(**context)
        if abandoned:
            cell = replace(cell, counts=CountedAttempt.FIRST)
        try:
            async with asyncio.timeout(TOTAL_SECONDS), self._sending:
                return await self._send_with_retries(cell, score, maximum)
        except (PlatformError, TimeoutError) as error:
            cause = str(error) or "the platform did not answer in time"
            _log.warning("a grade for client %s was not taken: %s", cell.client_id, cause)
            return Outcome.FAILED

    async def _send_with_retries(self, cell: GradebookCell, score: int, maximum: int) -> Outcome:
        for pause in PAUSES:
            try:
                return await self._send(cell, score, maximum)
            except PlatformError as error:
                if not error.transient:
                    raise
            await asyncio.sleep(pause)
        return await self._send(cell, score, maximum)

    async def _send(self, cell: GradebookCell, score: int, maximum: int) -> Outcome:
        found = self._registrations.find(cell.issuer, cell.client_id)
        if not found:
            raise PlatformError("the platform is no longer registered")
        # A platform lets any score overwrite any other, so what it holds is read first.
        overwrites = cell.counts == CountedAttempt.LAST
        held = None if overwrites else await self._read_grade(found[0], cell)
        if held is not None:
            gain = score / maximum - held
            if abs(gain) <= _ROUNDING:
                return Outcome.SAVED  # perhaps by a try whose answer was lost
            if cell.counts == CountedAttempt.FIRST or gain < 0:
                return Outcome.KEPT_EARLIER
        await self._post(found[0], cell, score, maximum)
        return Outcome.SAVED

    async def _read_grade(self, platform: Platform, cell: GradebookCell) -> float | None:
        """The pupil's grade as a fraction. A platform may ignore the filter, and send pages."""
        url: str | None = with_query(cell.url("results"), {"user_id": cell.user_id})
        headers = {"Accept": "application/vnd.ims.lis.v2.resultcontainer+json"}
        for _ in range(_MOST_PAGES):
            if not url:
                return None
            reply = await self._call(platform, RESULT_SCOPE, "GET", url, headers)
            try:
                results = _RESULTS.validate_python(reply.json() if reply.content else [])
            except ValidationError:
                raise PlatformError(f"{reply.site} did not answer with a list of results") from None
            for result in results:
                if result.user_id == cell.user_id and result.score is not None:
                    return result.score / (result.maximum or 1)
            url = reply.next_page
        raise PlatformError(f"the results run to {_MOST_PAGES} pages or more")

    async def _post(
        self, platform: Platform, cell: GradebookCell, score: int, maximum: int
    ) -> None:
        # Never a mere "Started": without a score, that erases the grade.
        graded = {
            "userId": cell.user_id,
            "scoreGiven": score,
            "scoreMaximum": maximum,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
        }
        headers = {"Content-Type": "application/vnd.ims.lis.v1.score+json", "Accept": "*/*"}
        url = cell.url("scores")
        reply = await self._call(platform, SCORE_SCOPE, "POST", url, headers, json.dumps(graded))
        if not reply.is_plain_success:  # a gateway's sign-in page, or PHP's error, comes with a 200
            held = await self._read_grade(platform, cell)
            if held is None or abs(score / maximum - held) > _ROUNDING:
                raise PlatformError(f"{reply.site} answered the score, but does not hold it")

    async def _call(
        self,
        platform: Platform,
        scope: str,
        method: str,
        url: str,
        headers: dict[str, str],
        content: str | None = None,
    ) -> PlatformReply:
        token = self._tokens[platform, scope]
        headers = headers | await token.header()
        try:
            return await call(method, url, platform.own_origins, headers, content)
        except PlatformError as error:
            if error.status == 401:
                token.forget()
            raise
