"""A course's members, from Names and Role Provisioning. They are kept for one request only."""

import asyncio
import html
import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, Field

from numdeck_service.classroom.lti.addresses import with_query
from numdeck_service.classroom.lti.claims import LTI, ROSTER_SCOPE, Id, Launch, Person
from numdeck_service.classroom.lti.groups import Groups, in_custom, split
from numdeck_service.classroom.lti.outbound import PlatformError
from numdeck_service.classroom.lti.services import ServiceClient

MAX_MEMBERS = 2000

_SECONDS = 20.0
_LONGEST_URL = 600
_LONGEST_NAME = 100
_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"

_log = logging.getLogger(__name__)


def _as_name(name: object) -> str:
    """Moodle writes "&" as "&amp;"."""
    text = html.unescape(name[:_LONGEST_NAME]) if isinstance(name, str) else ""
    return " ".join(text.encode(errors="replace").decode().split())


_Name = Annotated[str, BeforeValidator(_as_name)]


class Member(Person):
    user_id: Id
    status: str | None = None
    name: _Name = ""
    given_name: _Name = ""
    family_name: _Name = ""
    message: Any = None
    """The claims that this member's launch of the activity would have."""
    group_enrollments: list[dict[str, Any]] | None = None

    @property
    def full_name(self) -> str:
        """Blank if the platform withholds it."""
        return self.name or f"{self.given_name} {self.family_name}".strip()

    @property
    def is_active_pupil(self) -> bool:
        return self.is_pupil and self.status in (None, "Active") and not self.is_test_user

    @property
    def groups(self) -> Groups:
        if self.group_enrollments is not None:
            return frozenset(str(each.get("group_id")) for each in self.group_enrollments)
        match self.message:
            case [dict(claims), *_]:
                return split(in_custom(claims.get(f"{LTI}custom")))
        return None


class _Page(BaseModel):
    members: Annotated[list[Member], Field(fail_fast=True)]


class Roster(NamedTuple):
    members: Mapping[str, Member]
    """By user ID."""
    expected: list[Member]
    """The active pupils who have been set the activity."""
    is_cut: bool


@dataclass(frozen=True)
class RosterService:
    """Where a launch says that its course's members can be read."""

    url: str
    link_id: str
    has_groups: bool
    """Whether the platform has the Course Groups service, which adds groups to the roster."""
    merges_accounts: bool
    """Whether the gradebook may know a member by another ID."""

    @classmethod
    def of(cls, launch: Launch) -> Self | None:
        url, link = launch.roster_url, launch.resource_link
        if not (link and 0 < len(url) <= _LONGEST_URL):
            return None
        return cls(url, link.id, bool(launch.groups_service), launch.product == "canvas")

    async def read(self, client: ServiceClient, wanted: Collection[str]) -> Roster | None:
        """The activity's members, and any `wanted` from the rest of the course. None on failure."""
        try:
            async with asyncio.timeout(_SECONDS):
                return await self._read(client, wanted)
        except PlatformError as error:
            _log.warning("a class list could not be read: %s", error)  # its reason may hold a name
        except TimeoutError:
            _log.warning("a class list could not be read within %d s", _SECONDS)
        return None

    async def _read(self, client: ServiceClient, wanted: Collection[str]) -> Roster:
        members: dict[str, Member] = {}
        try:
            members = await client.patiently(partial(self._list, client, rlid=self.link_id))
        except PlatformError as error:
            if error.transient or not error.status:
                raise  # anything else may be a platform that lists only whole courses
        expected = _active_pupils(members)
        # Moodle leaves out whoever cannot open the activity now, which may be the whole class.
        if not expected or not members.keys() >= set(wanted):
            members = await client.patiently(partial(self._list, client)) | members
        return Roster(members, expected or _active_pupils(members), len(members) > MAX_MEMBERS)

    async def _list(self, client: ServiceClient, **query: str) -> dict[str, Member]:
        """Up to one member more than the limit."""
        query |= {"groups": "true"} if self.has_groups else {}
        url = with_query(self.url, query | {"limit": "500"})
        members = {}
        async for reply in client.pages(ROSTER_SCOPE, url, _MEDIA_TYPE):
            for member in reply.read(_Page.model_validate, "a list of members").members:
                members[member.user_id] = member
                if len(members) > MAX_MEMBERS:
                    return members
        return members


def _active_pupils(members: Mapping[str, Member]) -> list[Member]:
    return [member for member in members.values() if member.is_active_pupil]
