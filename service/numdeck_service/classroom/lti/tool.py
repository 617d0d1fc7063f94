"""What every step of the tool shares."""

from collections.abc import Mapping
from datetime import timedelta

from starlette.requests import Request

from numdeck_service.classroom.lti.keys import Keys
from numdeck_service.classroom.lti.outbound import PlatformError, check_allowed
from numdeck_service.classroom.lti.platform_keys import PlatformKeys
from numdeck_service.classroom.lti.platforms import Platform, Registrations
from numdeck_service.classroom.lti.tokens import Tokens
from numdeck_service.classroom.site import PageError, Site
from numdeck_service.errors import echo


class Tool:
    def __init__(self, site: Site) -> None:
        settings = site.settings
        assert settings.lti_keys
        assert settings.public_url
        self.site = site
        self.public_url = settings.public_url
        self.keys = keys = Keys.read(settings.lti_keys)
        path = settings.lti_platforms
        self.registrations = Registrations.read_file(path) if path else Registrations()
        self.platform_keys = {each: PlatformKeys(each) for each in self.registrations.platforms}
        self.states = Tokens(keys, "state", timedelta(minutes=10), "This launch is not genuine")
        self.teachers = Tokens(keys, "teacher", timedelta(hours=4), "This page is for teachers")
        self.tickets = Tokens(keys, "ticket", timedelta(days=2), "This page is not genuine")

    def url(self, step: str) -> str:
        return f"{self.public_url}/lti/{step}"

    def platform(self, issuer: str, client_id: str | None) -> Platform:
        match self.registrations.find(issuer, client_id):
            case [platform]:
                return platform
            case []:
                client = f" with the client ID {echo(client_id)}" if client_id else ""
                problem = f"There is no registration for the issuer {echo(issuer)}{client}."
            case _:
                problem = f"Several registrations share {echo(issuer)}, and no client ID came."
        raise not_set_up("This platform is not registered", problem)


def not_set_up(title: str, problem: str) -> PageError:
    return PageError(403, title, f"{problem} Please show this to whoever runs numdeck for you.")


def check_own(platform: Platform, url: str) -> None:
    """A launch names addresses, and even a signed one may name only the platform's own."""
    try:
        check_allowed(url, platform.own_origins)
    except PlatformError as error:
        raise not_set_up("This address is not registered", f"In this launch, {error}.") from None


async def fields_of(request: Request) -> Mapping[str, str]:
    """The text in a request's query and form, since platforms use either."""
    async with request.form() as form:
        posted = {name: value for name, value in form.items() if isinstance(value, str)}
    return {**request.query_params, **posted}
