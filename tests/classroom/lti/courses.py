"""What the two test platforms share: people, links and RSA keys."""

import html
import re
import uuid
from dataclasses import dataclass, field

from cryptography.hazmat.primitives.asymmetric import rsa

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESULTS = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
LINE_ITEMS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
GROUPS = "https://purl.imsglobal.org/spec/lti-gs/claim/groupsservice"
LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER = f"{LIS}membership#Learner"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
INSTRUCTOR = f"{LIS}membership#Instructor"


PUZZLE = {"variant": "ordinals", "numbers": "75 10 7 6 4 2", "targets": "85 300 274"}
"""An activity whose cards a test can know."""


def new_id():
    return uuid.uuid4().hex


def new_key():
    return rsa.generate_private_key(65537, 2048)


@dataclass
class User:
    roles: list
    name: str = "Zuleika"
    id: str = field(default_factory=new_id)
    switched_role: bool = False
    """A teacher who launches as a learner."""
    is_enrolled: bool = True
    merged_into: str | None = None
    """The ID under which the gradebook reports this user."""
    groups: tuple = ()
    """The IDs of Moodle's groups, or of Canvas's sections."""
    is_active: bool = True


def pupil(name="Zuleika", **traits):
    return User([LEARNER], name, **traits)


def teacher(**traits):
    return User([INSTRUCTOR], "Mx Quill", **traits)


def after_edit_grade(comment):
    """A comment once Moodle's Edit grade has shown it in its editor, and saved it.

    Moodle pairs off spaces, and TinyMCE then drops the last of an odd run of three or more.
    """
    shown = html.escape(comment).replace("  ", "&nbsp; ").replace("\n", "<br>")
    return f"<p>{re.sub(' +', ' ', shown)}</p>"


def after_single_view(comment):
    """A comment once Moodle's Single view has saved it from a field of one line."""
    return comment.replace("\n", "")


@dataclass
class Link:
    """An activity in a course, with its column of the gradebook."""

    custom: dict
    title: str = ""
    points: int | None = 100
    id: str = field(default_factory=new_id)
    grades: dict = field(default_factory=dict)
    """By user ID, as fractions."""
    raw_grades: dict = field(default_factory=dict)
    """As the tool last sent them, whatever the cells show."""
    raw_maximums: dict = field(default_factory=dict)
    """What each result is reported to be out of, where that is not `points`."""
    comments: dict = field(default_factory=dict)
    overridden: set = field(default_factory=set)
    """The users whose cells a teacher has typed in or cleared."""
    is_locked: bool = False
    has_ended: bool = False
    allowed_attempts: int | None = None
    item: dict = field(default_factory=dict)
    """The deep link that made it, as it was sent."""
    scores: list = field(default_factory=list)
    """Each score that was taken, as it was sent."""
    members: list = field(default_factory=list)
    """Who is enrolled in its course. With nobody, a launch offers no roster."""
    shut_out: list = field(default_factory=list)
    """The members who cannot open it."""

    def override(self, user, grade):
        self.grades[user.id] = grade
        self.overridden.add(user.id)

    def untick_override(self, user):
        """The cell takes the tool's last grade, and loses its comment."""
        self.grades[user.id], self.comments[user.id] = self.raw_grades.get(user.id), ""
        self.overridden.remove(user.id)


@dataclass
class Visit:
    """One click in a course. With no link, it is a click on "add activity"."""

    user: User
    link: Link | None
    changes: dict
    """Claims to launch with in place of the right ones. None leaves a claim out."""
    answered: bool = False
