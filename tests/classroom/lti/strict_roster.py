"""The strict platform's Names and Role Provisioning, as Moodle, Canvas and Blackboard give it."""

from urllib.parse import urlencode

from tests.classroom.lti.courses import GROUPS, LIS, LTI, MEMBERS, ROSTER
from tests.classroom.lti.web import Response, as_json

_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
_CANVAS_PAGE = 50


class StrictRoster:
    def __init__(self, platform):
        self.platform = platform
        self.mishaps = []
        """What to answer the coming calls with."""
        self.calls = 0

    def claims(self, link):
        platform = self.platform
        if not (link.members and MEMBERS in platform.gradebook.scopes):
            return {}
        url = f"{platform.site}/members?course={link.id}"
        groups = {"context_groups_url": f"{platform.site}/groups"}
        return {
            ROSTER: {"context_memberships_url": url, "service_versions": ["2.0"]},
            GROUPS: groups if platform.product == "other" else None,
        }

    def answer(self, request):
        self.calls += 1
        self.platform.require_scope(request, MEMBERS, _MEDIA_TYPE)
        if self.mishaps:
            mishap = self.mishaps.pop(0)
            return Response(mishap) if isinstance(mishap, int) else mishap
        query = request.query
        link = self.platform.links[query["course"]]
        shut_out = link.shut_out if query.get("rlid") == link.id else []
        users = [user for user in link.members if user not in shut_out]
        size = int(query.get("limit", len(users)))
        start = int(query.get("from", 0))
        end = start + (min(size, _CANVAS_PAGE) if self.platform.hosted else size)
        onward = f'<{request.origin}/members?{urlencode(query | {"from": end})}>; rel="next"'
        members = [self._member(user, link, query) for user in users[start:end]]
        return as_json({"members": members}, headers=[("Link", onward)] if users[end:] else [])

    def _member(self, user, link, query):
        member = {"user_id": user.id, "status": "Active" if user.is_active else "Inactive"}
        member["roles"] = user.roles
        if user.name:
            member |= {"given_name": user.name, "family_name": "Dobson"}
            member["name"] = f"{user.name} Dobson"
        match self.platform.product:
            case "moodle":
                member["roles"] = [role.removeprefix(f"{LIS}membership#") for role in user.roles]
                member["message"] = [{f"{LTI}message_type": "LtiResourceLinkRequest"}]
            case "canvas" if "rlid" in query:
                member["message"] = [{f"{LTI}custom": self.platform.custom_for(user, link)}]
            case "other" if query.get("groups") == "true":
                member["group_enrollments"] = [{"group_id": f"g-{each}"} for each in user.groups]
        return member
