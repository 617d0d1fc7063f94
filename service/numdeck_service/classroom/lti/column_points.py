"""The maximum grade of an activity that a teacher is setting up again."""

import asyncio
import logging
from functools import partial

from pydantic import BaseModel, Field, TypeAdapter

from numdeck_service.classroom.lti.claims import LINE_ITEM_SCOPE, Launch
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.platforms import Platform
from numdeck_service.classroom.lti.services import ServiceClient
from numdeck_service.classroom.lti.tool import Tool

_SECONDS = 6.0
_MEDIA_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"

_log = logging.getLogger(__name__)


class _Column(BaseModel):
    id: str
    label: str | None = None
    points: float | None = Field(None, alias="scoreMaximum", ge=0, allow_inf_nan=False)


_COLUMNS = TypeAdapter(list[_Column])


async def present(tool: Tool, platform: Platform, launch: Launch) -> float | None:
    """None for a new activity, and if its column cannot be read or told from another."""
    service, settings = launch.grades, launch.deep_linking
    if not (launch.is_teacher and settings and service and LINE_ITEM_SCOPE in service.scope):
        return None
    title = settings.title.split() if isinstance(settings.title, str) else []
    if not (service.lineitems and (service.lineitem or title)):
        return None
    client = tool.services.of(platform.issuer, platform.client_id)
    try:
        async with asyncio.timeout(_SECONDS):
            columns = await client.patiently(partial(_columns, client, str(service.lineitems)))
    except (PlatformError, TimeoutError) as error:
        _log.warning("a course's columns could not be read: %s", str(error) or "no answer in time")
        return None
    if service.lineitem:
        maxima = {column.points for column in columns if column.id == service.lineitem}
    else:  # Moodle says nothing of the activity but its name
        maxima = {column.points for column in columns if (column.label or "").split() == title}
    points = maxima.pop() if len(maxima) == 1 else None
    return int(points) if points and points.is_integer() else points


async def _columns(client: ServiceClient, url: str) -> list[_Column]:
    columns = []
    async for reply in client.pages(LINE_ITEM_SCOPE, url, _MEDIA_TYPE):
        columns += reply.read(_COLUMNS.validate_python, "a list of columns")
    return columns
