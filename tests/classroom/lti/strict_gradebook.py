"""The strict platform's token endpoint and gradebook, as fussy as real ones are at their worst."""

import json
import re
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from urllib.parse import urlencode

from tests.classroom.lti.courses import (
    LEARNER,
    LINE_ITEMS,
    MEMBERS,
    RESULTS,
    SCORE,
    TEST_USER,
    new_id,
)
from tests.classroom.lti.web import Response, as_json

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3,6}(Z|[+-]\d\d:\d\d)")

CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
OUTDATED = "Provided timestamp before last updated timestamp"


class RefusalError(Exception):
    def __init__(self, status, rule):
        super().__init__(rule)
        self.status = status


def require(condition, rule, status=400):
    if not condition:
        raise RefusalError(status, rule)


class Throttle:
    """Canvas's leaky bucket, one for each client. A call holds 50 of 600 while it is in flight."""

    FULL, BRIM, IN_FLIGHT, OUTFLOW = 600, 800, 50, 10

    def __init__(self, seconds_a_call=0, status=403):
        self.seconds_a_call, self.status = seconds_a_call, status
        self.refused = self._level = 0
        self._touched, self._lock = time.monotonic(), threading.Lock()

    def pour(self, amount):
        with self._lock:
            leaked = (time.monotonic() - self._touched) * self.OUTFLOW
            self._level = min(max(max(self._level - leaked, 0) + amount, 0), self.BRIM)
            self._touched = time.monotonic()
            return self._level

    @contextmanager
    def call(self):
        """Gives the refusal, if the bucket is full. An answered call costs its seconds."""
        # A second's outflow to spare, so that the twelfth call is refused however they are timed.
        if self.pour(self.IN_FLIGHT) >= self.FULL - self.OUTFLOW:
            self.refused += 1
            remaining = max(self.FULL - self.pour(-self.IN_FLIGHT), 0)  # seldom 0
            body = b"403 Forbidden (Rate Limit Exceeded)\n"
            yield Response(self.status, body, [("X-Rate-Limit-Remaining", f"{remaining:.1f}")])
            return
        time.sleep(self.seconds_a_call)
        try:
            yield None
        finally:
            self.pour(self.seconds_a_call - self.IN_FLIGHT)


class StrictGradebook:
    def __init__(self, platform):
        self.platform = platform
        self.tokens = {}
        self._assertions = set()
        self._last_second = {}
        self.reset()

    def reset(self):
        self.mishaps = {"token": [], "scores": [], "results": [], "lineitem": []}
        """For each service, what to answer the coming calls with. "lost" acts, then fails."""
        self.scopes = {SCORE, RESULTS, LINE_ITEMS, MEMBERS}
        self.filters_results = True
        self.page_size = 2
        """The most results in a page, whatever limit is asked for."""
        self.product = "canvas" if self.platform.hosted else "moodle"
        """Or "blackboard" or "brightspace"."""
        self.is_in_maintenance = False
        self.seconds_a_post = 0
        """How long it works on a score, whether or not the caller stays."""
        self.throttle = Throttle()
        self.longest_comment = 64_000
        """In bytes."""
        self.comment_status = 400
        self.calls = []

    def let_a_second_pass(self):
        """It takes one score a second for a pupil, and a test need not sit that out."""
        self._last_second = {cell: second - 1 for cell, second in self._last_second.items()}

    def line_item(self, link):
        paths = {"moodle": "/mod/lti/services.php/2", "brightspace": "/d2l/api/lti/ags/2.0"}
        services = paths.get(self.product, "")
        return f"{self.platform.site}{services}/lineitems/{link.id}/lineitem?type_id=7"

    def answer(self, request):
        if not self.platform.hosted:
            return self._answer(request)
        with self.throttle.call() as refusal:
            return refusal or self._answer(request)

    def _refuse(self, status, reason):
        """A refusal that is no fault of the tool's, as Canvas or Moodle words it."""
        if self.product == "brightspace":
            return Response(status, reason.encode())
        if self.platform.hosted:
            return as_json({"errors": {"type": "unprocessable_entity", "message": reason}}, status)
        return as_json({"status": status, "reason": reason, "request": {"method": "POST"}}, status)

    def _answer(self, request):
        service = request.path.rpartition("/")[2]
        require(service in self.mishaps, "the service's name must end the path", 404)
        self.calls.append(service)
        if self.is_in_maintenance:
            return Response(503, b"<html>This site is undergoing maintenance")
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
        require(set(form["scope"].split()) <= self.scopes, "scope not granted")
        token = new_id()
        self.tokens[token] = form["scope"].split()
        return as_json({"access_token": token, "token_type": "Bearer", "expires_in": 3600}, 201)

    def _link(self, request, scope):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        require(token in self.tokens, "unknown access token", 401)
        require(scope in self.tokens[token], "wrong scope", 403)
        require(request.query.get("type_id") == "7", "the line item's query was lost")
        return self.platform.links[request.path.partition("/lineitems/")[2].partition("/")[0]]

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
        time.sleep(self.seconds_a_post)
        comment = score.get("comment", "")
        require(all(" " <= sign <= "\uffff" for sign in comment.replace("\n", "")), "unstorable")
        if refusal := self._refusal(link, user, second, comment, request.body.decode()):
            return refusal
        # Canvas dates a grade by its timestamp, and Moodle by its arrival.
        self._last_second[link.id, user.id] = second if self.platform.hosted else int(time.time())
        link.scores.append(score)
        link.raw_grades[user.id] = None
        if "scoreGiven" in score and score["gradingProgress"] == "FullyGraded":
            require(score["scoreMaximum"] > 0, "a score needs its maximum")
            link.raw_grades[user.id] = score["scoreGiven"] / score["scoreMaximum"]
            is_as_sent = self.product == "canvas"
            link.raw_maximums[user.id] = score["scoreMaximum"] if is_as_sent else link.points
        if user.id not in link.overridden:
            link.grades[user.id], link.comments[user.id] = link.raw_grades[user.id], comment
        return Response(204)

    def _refusal(self, link, user, second, comment, body):
        hosted = self.platform.hosted
        if self.product == "brightspace" and not user.is_enrolled:
            return self._refuse(403, "User in requested score is not enrolled in the org unit")
        if self.product == "brightspace" and user.switched_role:
            return self._refuse(422, "")
        if user.switched_role and hosted:
            return self._refuse(422, "User not found in course or is not a student")
        if user.switched_role:
            return self._refuse(400, f"Incorrect score received{body}")
        if link.is_locked:
            return self._refuse(500, "Internal Server Error")
        if second <= self._last_second.get((link.id, user.id), 0):
            if hosted:
                return self._refuse(400, OUTDATED)
            return self._refuse(409, f"Refusing score with an earlier timestamp for user {user.id}")
        if sum(each["userId"] == user.id for each in link.scores) == link.allowed_attempts:
            return self._refuse(422, "The maximum number of allowed attempts has been reached")
        if len(comment.encode()) > self.longest_comment:
            return self._refuse(self.comment_status, "Comment is too long")
        return self._ended(link)

    def _ended(self, link):
        return self._refuse(422, "This course has concluded.") if link.has_ended else None

    def _reported_id(self, user_id):
        user = self.platform.users.get(user_id)
        return (user and user.merged_into) or user_id

    def _results(self, request):
        link = self._link(request, RESULTS)
        accept = request.headers["Accept"]
        require(accept == "application/vnd.ims.lis.v2.resultcontainer+json", "wrong media type")
        if refusal := self._ended(link):
            return refusal
        is_limited = "limit" in request.query
        require(not (is_limited and self.product == "moodle"), "Moodle fails on a limit", 404)
        wanted = request.query.get("user_id") if self.filters_results else None
        has_comments = not (wanted and self.product == "blackboard")
        results = [
            self._result(link, user_id, has_comments)
            for user_id in list(link.grades)
            if wanted in (None, user_id) and not self._is_test_student(user_id)
        ]
        is_canvas, start = self.product == "canvas", int(request.query.get("from", 0))
        limit = int(request.query.get("limit", 10 if is_canvas else self.page_size))
        end = start + min(limit, self.page_size)
        query = urlencode(request.query | {"from": end})
        onward = f'<{request.origin}{request.path}?{query}>; rel="next"'
        # Canvas's order is not fixed, so a user may come again in the next page.
        page = results[max(0, start - is_canvas) : end]
        return as_json(page, headers=[("Link", onward)] if end < len(results) else [])

    def _is_test_student(self, user_id):
        user = self.platform.users.get(user_id)
        return self.product == "canvas" and user and TEST_USER in user.roles

    def _result(self, link, user_id, has_comment):
        grade, maximum = link.grades[user_id], link.raw_maximums.get(user_id, link.points)
        result = {"userId": self._reported_id(user_id), "resultMaximum": maximum}
        if has_comment and link.comments.get(user_id):
            result["comment"] = link.comments[user_id]
        if grade is not None:
            # Moodle scales a score to the column's maximum, and reports the one that it once had.
            scale = link.points if self.product == "moodle" else maximum
            result["resultScore"] = round(grade * scale, 2)
        return result

    def _lineitem(self, request):
        link = self._link(request, LINE_ITEMS)
        accept = request.headers["Accept"]
        require(accept == "application/vnd.ims.lis.v2.lineitem+json", "wrong media type")
        return as_json({"id": self.line_item(link), "scoreMaximum": link.points})
