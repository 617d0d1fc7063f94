"""What every step of the tool shares."""

from dataclasses import replace
from datetime import timedelta

from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.lti.courier import Courier
from numdeck_service.classroom.lti.grades import Grades
from numdeck_service.classroom.lti.keys import KEPT_FOR, ToolKeys
from numdeck_service.classroom.lti.outbound import PlatformError, check_allowed
from numdeck_service.classroom.lti.outbox import Outbox
from numdeck_service.classroom.lti.platform_keys import PlatformKeys
from numdeck_service.classroom.lti.platforms import Platform, Registrations
from numdeck_service.classroom.lti.services import Services
from numdeck_service.classroom.lti.settings import LtiSettings
from numdeck_service.classroom.lti.tokens import Tokens
from numdeck_service.classroom.site import Site
from numdeck_service.errors import echo


class Tool:
    """The tool's settings, keys, platforms, gradebooks and tokens."""

    def __init__(self, site: Site, settings: LtiSettings) -> None:
        assert settings.lti_keys
        assert settings.public_url
        self.site = site
        self.settings = settings
        self.public_url = settings.public_url
        self.keys = keys = ToolKeys.read(settings.lti_keys)
        path = settings.lti_platforms
        self.registrations = Registrations.read_file(path) if path else Registrations()
        self.platform_keys = {each: PlatformKeys(each) for each in self.registrations.platforms}
        self.services = Services(keys, self.registrations)
        self.courier = Courier(Outbox(settings.state_folder, keys), self.services)
        self.grades = Grades(self.services, self.courier)
        self.states = Tokens(keys, "state", timedelta(minutes=10), "lti.not_genuine.title")
        self.teachers = Tokens(keys, "choices", timedelta(hours=4), "lti.for_teachers.title")
        self.tickets = Tokens(keys, "ticket", timedelta(days=2), "lti.bad_page.title")
        self.progress = replace(self.tickets, lifetime=KEPT_FOR)

    def url(self, step: str) -> str:
        return f"{self.public_url}/lti/{step}"

    @property
    def icon_url(self) -> str:
        return f"{self.public_url}/static/icon.svg"

    def platform(self, issuer: str, client_id: str | None) -> Platform:
        """The one registration that fits. Raises PageError if there is none, or several."""
        found = self.registrations.find(issuer, client_id)
        if len(found) == 1:
            return found[0]
        title = "lti.unknown_platform.title"
        if found:
            raise not_set_up(title, "lti.unknown_platform.shared_issuer", issuer=echo(issuer))
        if not client_id:
            raise not_set_up(title, "lti.unknown_platform.issuer", issuer=echo(issuer))
        raise not_set_up(
            title, "lti.unknown_platform.client", issuer=echo(issuer), client_id=echo(client_id)
        )


def not_set_up(title_id: str, message_id: str, /, **arguments: object) -> PageError:
    """The error for a fault that only the operator can put right."""
    return PageError(403, title_id, message_id, "lti.tell_operator", **arguments)


def check_platform_url(platform: Platform, url: str) -> None:
    """Refuse an address from a launch, even a signed one, unless it is the platform's own."""
    try:
        check_allowed(url, platform.own_origins)
    except PlatformError as error:
        raise not_set_up("lti.unknown_url.title", "lti.unknown_url", detail=error) from None
