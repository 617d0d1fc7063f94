"""The pages on a real port, with a school's own variants and the barest of LMSs.

The gradebook and the clock are the test's own. Real launches are tested under lti/.
"""

import asyncio
import math
import socket
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from html import escape
from pathlib import Path
from urllib.parse import urlencode

import httpx
import uvicorn
from starlette.responses import HTMLResponse
from starlette.routing import Route

from numdeck_service.api import Service, rpc_for
from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import Activity
from numdeck_service.classroom.app import build_app
from numdeck_service.classroom.errors import BusyError
from numdeck_service.classroom.gradebook import Outcome, Standing
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.tokens import Tokens
from numdeck_service.classroom.play.sealed import SealedPlay
from numdeck_service.classroom.settings import ClassroomSettings
from numdeck_service.classroom.site import Site
from numdeck_service.variants import Catalogue
from tests.classroom.lti.visitor import Page
from tests.classroom.seat import Seat

SEED = "a-secret-seed"


class _StoppedError(Exception):
    """Light work has run too long."""


class Course:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=60)
        self.tokens = Tokens(ToolKeys.make(), "ticket", timedelta(days=1), "lti.bad_page.title")
        self.service = Service(Catalogue.load(Path(__file__).with_name("variants")))
        self.reset()

    def reset(self):
        self.grades, self.comments = [], []
        self.outcome = Outcome.SAVED
        self.later_outcome = None
        """What a second look at the gradebook finds, if that differs."""
        self.heavy_calls = self.restarts = 0
        self.stops_at = 1
        """The check of its budget at which light work is stopped, and begun again."""
        self.is_busy = iter(())
        """Whether each of the coming runs is turned away."""
        self.work_seconds = math.inf
        self._ahead = 0

    def now(self):
        return time.time() + self._ahead

    def wait(self, seconds):
        self._ahead += seconds

    def date_in(self, seconds):
        return datetime.fromtimestamp(self.now() + seconds, UTC).isoformat()

    def ask(self, request):
        return self.service.call(rpc_for(request), request)

    def launch(self, **fields):
        """A pupil's seat, without a browser."""
        return Seat(self.http, "/class/move", Page(self.http.get("/launch", params=fields)).ticket)

    def open_in_frame(self, page, **fields):
        """Show a course page of another site, and give the frame that it launches."""
        page.goto(f"{self.url.replace('127.0.0.1', 'localhost')}/course?{urlencode(fields)}")
        return page.frame("tool")

    async def record(self, context, score):
        self.grades.append((context["pupil"], score.points, score.maximum))
        self.comments.append(score.comment)
        return self.outcome

    async def follow_up(self, context, score, told):
        return self.later_outcome or told

    async def standing(self, context, saw_solutions):
        has_grade = any(pupil == context["pupil"] for pupil, *_ in self.grades)
        return Standing.HANDED_IN if has_grade else Standing.NO_GRADE

    async def run(self, work, *, is_heavy=False, own_budget=False):
        if next(self.is_busy, False):
            raise BusyError
        self.heavy_calls += is_heavy
        if not is_heavy:
            with suppress(_StoppedError):
                return self._try(work)
            self.restarts += 1
        return await asyncio.to_thread(work, Budget(self.work_seconds))

    def _try(self, work):
        checks = 0

        def is_wanted():
            nonlocal checks
            if (checks := checks + 1) == self.stops_at:
                raise _StoppedError
            return True

        result = work(Budget(self.work_seconds, is_wanted))
        assert checks < self.stops_at, "the work has swallowed its stop"
        return result

    def app(self):
        site = Site(self.service.catalogue, self.run)
        play = SealedPlay(site, self.tokens, self.tokens, self)

        async def launch(request):
            fields = request.query_params
            pupil, seed = fields.get("pupil", "Ada"), fields.get("seed", SEED)
            activity = Activity.from_fields(fields, site.games)
            player = {"player_id": pupil, "name": pupil, "context": {"pupil": pupil}}
            back = fields.get("return_url", "")
            return play.start(request, activity, seed=seed, return_url=back, **player)

        async def course_page(request):
            source = escape(f"{self.url}/launch?{request.url.query}")
            return HTMLResponse(
                f'<iframe name="tool" src="{source}" width=900 height=650></iframe>'
            )

        app = build_app(ClassroomSettings(), site.games, self.run, has_api_keys=False)
        app.routes.extend([*play.routes, Route("/launch", launch), Route("/course", course_page)])
        return app


@contextmanager
def sealed_play():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        course = Course(listener.getsockname()[1])
        server = uvicorn.Server(uvicorn.Config(course.app(), log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        with course.http:
            yield course
        server.should_exit = True
        thread.join()
