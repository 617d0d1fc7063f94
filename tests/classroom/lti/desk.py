"""The tool's side of a gradebook, in this process, with what a real launch sealed."""

import asyncio
from datetime import UTC, datetime, timedelta
from secrets import token_hex

from numdeck_service.classroom.gradebook import Score
from numdeck_service.classroom.lti.courier import Courier
from numdeck_service.classroom.lti.grades import Grades
from numdeck_service.classroom.lti.outbox import Outbox, prepare
from numdeck_service.classroom.lti.platforms import Registrations
from numdeck_service.classroom.lti.services import Services
from numdeck_service.classroom.play.stamps import Stamp, written_time
from tests.classroom.lti.courses import pupil


def sheet(points, seconds_ago=0, maximum=10):
    """A score with a comment."""
    when = datetime.now(UTC) - timedelta(seconds=seconds_ago)
    stamp = Stamp("", points, maximum, written_time(when), token_hex(4))
    return Score(points, maximum, when, f"numdeck · <Ada>\n{stamp}")


class Desk:
    """One user's attempts at one activity."""

    def __init__(self, school, visitor, state_dir, platform, counts, user=None, changes=None):
        self.user, self.link = user or pupil(), platform.add_link(counts=counts)
        self.link.title = "Week 3"
        self._gradebook, self._keys = platform.gradebook, school.keys
        launched = visitor.launch(platform.visit(self.user, self.link, changes))
        self.context = school.ticket(launched)["context"]
        prepare(state_dir)
        self.state_dir, self.outbox = state_dir, Outbox(state_dir, school.keys)
        self.restart(Registrations.read_file(school.folder / "platforms.json"))

    def restart(self, registrations=None):
        """Go on with another worker."""
        self._registrations = registrations or self._registrations
        services = Services(self._keys, self._registrations)
        self.courier = Courier(self.outbox, services)
        self.grades = Grades(services, self.courier)

    def record(self, sheet):
        return self.grades.record(self.context, sheet)

    def send(self, sheet):
        self._gradebook.let_a_second_pass()
        return asyncio.run(self.record(sheet))

    def hand_in(self, points, maximum=10, **more):
        return self.send(sheet(points, maximum=maximum)._replace(**more))

    def follow_up(self, sheet, told):
        return asyncio.run(self.grades.follow_up(self.context, sheet, told))

    @property
    def grade(self):
        return self.link.grades.get(self.user.id)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)
