"""The claims of a launch's ID token, under LTI's names."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.datastructures import QueryParams

from numdeck_service import messages

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/"
SCORE_SCOPE = f"{GRADES}scope/score"
RESULT_SCOPE = f"{GRADES}scope/result.readonly"
LINE_ITEM_SCOPE = f"{GRADES}scope/lineitem.readonly"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
VERSION = "1.3.0"

_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_GROUPS = "https://purl.imsglobal.org/spec/lti-gs/claim/groupsservice"
_LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
_TEACHING = {"Instructor", "ContentDeveloper", "Administrator"}
_ASSISTANT = "Instructor#TeachingAssistant"
_ADMINISTRATORS = {f"{_LIS}{of}/person#Administrator" for of in ("institution", "system")}
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
_LONGEST_QUERY = 1000
_LONGEST_LABEL = 50

Id = Annotated[str, Field(min_length=1, max_length=255)]
Time = Annotated[float, Field(allow_inf_nan=False)]


class _Claim(BaseModel):
    # Some platforms write a numeric ID as a number.
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Person(_Claim):
    """Someone with roles in a course."""

    roles: list[str]

    @property
    def is_teacher(self) -> bool:
        """Whether the user teaches this course. Canvas also lists roles in other courses."""
        administers = not _ADMINISTRATORS.isdisjoint(self.roles)
        if "Learner" in self._course_roles():
            # Open edX makes an assistant of a learner who helps in the forum.
            return bool(_TEACHING & self._course_roles(besides=_ASSISTANT))
        return administers or bool(_TEACHING & self._course_roles())

    @property
    def is_pupil(self) -> bool:
        return "Learner" in self._course_roles() and not self.is_teacher

    @property
    def is_test_user(self) -> bool:
        """Whether it is a teacher's stand-in for a pupil, as in Canvas's Student View."""
        return _TEST_USER in self.roles

    def _course_roles(self, besides: str = "") -> set[str]:
        """The roles' short names: "Learner" for "…membership#Learner" or "…/Learner#Guest"."""
        names = (role.removeprefix(f"{_LIS}membership").lstrip("#/") for role in self.roles)
        return {name.partition("#")[0] for name in names if name != besides}


class ResourceLink(_Claim):
    id: Id
    title: Any = None


class GradeService(_Claim):
    scope: list[str] = []
    lineitem: str | None = None
    lineitems: Any = None


class DeepLinkingSettings(_Claim):
    deep_link_return_url: str
    accept_types: list[str]
    accept_lineitem: bool | None = None
    data: Any = None
    title: Any = None
    text: Any = None
    """With the title, what the activity has now. Moodle sends HTML."""


class ForUser(_Claim):
    user_id: Id
    name: str | None = None


class Launch(Person):
    iss: str
    aud: str | list[str]
    azp: str | None = None
    iat: Time
    nbf: Time | None = None
    exp: Time
    nonce: str
    sub: Id
    name: str | None = None
    given_name: str | None = None
    message_type: str = Field(validation_alias=f"{LTI}message_type")
    version: str = Field(validation_alias=f"{LTI}version")
    deployment_id: Id = Field(validation_alias=f"{LTI}deployment_id")
    roles: list[str] = Field(validation_alias=f"{LTI}roles")
    resource_link: ResourceLink | None = Field(None, validation_alias=f"{LTI}resource_link")
    course: Any = Field(None, validation_alias=f"{LTI}context")
    custom: dict[str, Any] | None = Field(None, validation_alias=f"{LTI}custom")
    target_link_uri: Any = Field(None, validation_alias=f"{LTI}target_link_uri")
    presentation: Any = Field(None, validation_alias=f"{LTI}launch_presentation")
    locale: Any = None
    tool_platform: Any = Field(None, validation_alias=f"{LTI}tool_platform")
    roster_service: Any = Field(None, validation_alias=_ROSTER)
    groups_service: Any = Field(None, validation_alias=_GROUPS)
    for_user: ForUser | None = Field(None, validation_alias=f"{LTI}for_user")
    grades: GradeService | None = Field(None, validation_alias=f"{GRADES}claim/endpoint")
    deep_linking: DeepLinkingSettings | None = Field(
        None, validation_alias=f"{DEEP_LINKING}deep_linking_settings"
    )

    @field_validator("resource_link", "custom", "grades", "for_user", mode="before")
    @classmethod
    def _empty_is_absent(cls, claim: object) -> object:
        """PHP writes an empty object as a list."""
        return claim or None

    def presented(self, name: str) -> str:
        """A text from `launch_presentation`, or blank."""
        return _text_in(self.presentation, name)

    @property
    def product(self) -> str:
        """The kind of platform, such as "moodle" or "canvas", or blank."""
        return _text_in(self.tool_platform, "product_family_code")

    @property
    def roster_url(self) -> str:
        """The address of the course's members, or blank if the tool may not read them."""
        return _text_in(self.roster_service, "context_memberships_url")

    @property
    def language(self) -> str | None:
        """The first known language of the link's `lang`, the course page's and the user's.

        A claim that is malformed is passed over, since a language is no reason to refuse a launch.
        """
        query = QueryParams(str(self.target_link_uri).partition("?")[2][:_LONGEST_QUERY])
        shown_in = self.presented("locale")
        tags = (self.custom or {}).get("lang"), query.get("lang"), shown_in, self.locale
        return messages.first_known(*(tag for tag in tags if isinstance(tag, str)))

    @property
    def title(self) -> str:
        """The course and the activity: "Maths 7 (2) / Week 3 (17)"."""
        course = self.course if isinstance(self.course, dict) else {}
        return " / ".join(_label(each) for each in (course, dict(self.resource_link or {})) if each)


def _label(claim: dict[str, Any]) -> str:
    title, number = (str(claim.get(name) or "")[:_LONGEST_LABEL] for name in ("title", "id"))
    return "".join(filter(str.isprintable, f"{title} ({number})")).strip()


def _text_in(claim: object, name: str) -> str:
    """A text from a claim that a launch can do without, so that a malformed one is passed over."""
    value = claim.get(name) if isinstance(claim, dict) else None
    return value if isinstance(value, str) else ""
