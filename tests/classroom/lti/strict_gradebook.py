"""The strict platform's token endpoint and gradebook, as fussy as real ones are at their worst."""

import json
import re
import time
from datetime import datetime

from tests.classroom.lti.courses import LEARNER, RESULTS, SCORE, new_id
from tests.classroom.lti.web import Response, as_json

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3,6}(Z|[+-]\d\d:\d\d)")
_PAGE = 2


class RefusalError(Exception):
    def __init__(self, status, rule):
        super().__init__(rule)
        self.status = status


def require(condition, rule, status=400):
    if not condition:
        raise RefusalError(status, rule)


class StrictGradebook:
    def __init__(self, platform):
        self.platform = platform
        self.tokens = {}
        self._assertions = set()
        self._last_second = {}
        self.reset()

    def reset(self):
        self.mishaps = {"token": [], "scores": [], "results": []}
        """For each service, what to answer the coming calls with. "lost" acts, then fails."""
        self.filters_results = True
        self.calls = []

    def line_item(self, link):
        return f"{self.platform.site}/lineitems/{link.id}/lineitem?type_id=7"

    def answer(self, request):
        service = request.path.rpartition("/")[2]
        require(service in self.mishaps, "the service's name must end the path", 404)
        self.calls.append(service)
        mishap = self.mishaps[service].pop(0) if self.mishaps[service] else None
        if isinstance(mishap, Response):
            return mishap
        if isinstance(mishap, int):
            return Response(mishap)
        response = getattr(self, f"_{service}")(request)
        return Response(504) if mishap == "lost" else response

    def _token(self, request):
        form, platform = request.form, self.platform
        require(request.origin == platform.sso, "tokens come from the login host", 404)
        require(form["grant_type"] == "client_credentials", "wrong grant")
        require(form["client_assertion_type"].endswith(":jwt-bearer"), "wrong assertion type")
        audience = platform.token_audience or f"{platform.sso}/token"
        claims = platform.from_tool(form["client_assertion"], audience)
        require(claims["sub"] == platform.client_id, "wrong sub")
        require(claims["jti"] not in self._assertions, "jti used twice")
        self._assertions.add(claims["jti"])
        require(set(form["scope"].split()) <= {SCORE, RESULTS}, "scope not granted")
        token = new_id()
        self.tokens[token] = form["scope"].split()
        return as_json({"access_token": token, "token_type": "Bearer", "expires_in": 3600}, 201)

    def _link(self, request, scope):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        require(token in self.tokens, "unknown access token", 401)
        require(scope in self.tokens[token], "wrong scope", 403)
        require(request.query.get("type_id") == "7", "the line item's query was lost")
        return self.platform.links[request.path.split("/")[2]]

    def _scores(self, request):
        link = self._link(request, SCORE)
        media_type = request.headers["Content-Type"]
        require(media_type == "application/vnd.ims.lis.v1.score+json", "wrong media type")
        score = json.loads(request.body)
        user = self.platform.users[score["userId"]]
        require(LEARNER in user.roles, "only a learner has a grade", 422)
        require(_TIMESTAMP.fullmatch(score["timestamp"]), "timestamp needs sub-seconds and a zone")
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        require(abs(second - time.time()) < 30, "timestamp is not now")
        if second <= self._last_second.get((link.id, user.id), 0):
            return Response(409)
        self._last_second[link.id, user.id] = second
        link.scores.append(score)
        link.grades[user.id] = None
        if "scoreGiven" in score and score["gradingProgress"] == "FullyGraded":
            require(score["scoreMaximum"] > 0, "a score needs its maximum")
            link.grades[user.id] = score["scoreGiven"] / score["scoreMaximum"]
        return Response(204)

    def _results(self, request):
        link = self._link(request, RESULTS)
        accept = request.headers["Accept"]
        require(accept == "application/vnd.ims.lis.v2.resultcontainer+json", "wrong media type")
        wanted = request.query.get("user_id") if self.filters_results else None
        results = [
            {"userId": user_id, "resultMaximum": link.points}
            | ({} if grade is None else {"resultScore": round(grade * link.points, 2)})
            for user_id, grade in link.grades.items()
            if wanted in (None, user_id)
        ]
        end = int(request.query.get("from", 0)) + _PAGE
        onward = f'<{request.origin}{request.path}?type_id=7&from={end}>; rel="next"'
        headers = [("Link", onward)] if end < len(results) else []
        return as_json(results[end - _PAGE : end], headers=headers)
