"""A platform built on lti1p3platform: another author's reading of the standard."""

import json
from contextlib import contextmanager

from cryptography.hazmat.primitives import serialization
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService

from tests.classroom.lti.courses import Link, Visit, new_id, new_key
from tests.classroom.lti.web import Response, as_html, as_json, frame, sending_form, serving


class _Request(Request):
    def build_metadata(self, request):
        is_json = "json" in request.headers.get("Content-Type", "")
        return {
            "method": request.method,
            "get_data": request.query,
            "form_data": {} if is_json else request.form,
            "json": json.loads(request.body) if is_json else None,
            "headers": request.headers,
        }


class _Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return as_html(frame(url))


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return as_html(sending_form(launch_data.pop("launch_url"), launch_data))


class _Grades(AssignmentsGradesService):
    # The tool never lists or edits columns.
    find_lineitems = find_lineitem = create_lineitem = update_lineitem = delete_lineitem = None

    def update_score(self, link, score):
        link.scores.append(score)
        link.grades[score["userId"]] = score["scoreGiven"] / score["scoreMaximum"]
        return UpdateScoreStatus.SUCCESS

    def get_results(self, link, user_id=None, limit=None):
        results = [
            {"userId": graded, "resultScore": grade}
            for graded, grade in link.grades.items()
            if user_id in (None, graded)
        ]
        return {"content": results, "has_next": False}


@contextmanager
def library_platform(tool):
    with serving(lambda request: platform.answer(request)) as site:
        platform = LibraryPlatform(tool, site)
        yield platform


class LibraryPlatform:
    def __init__(self, tool, site):
        self.site = site
        self.links, self.visits = {}, {}
        self.registration = {
            "issuer": site,
            "client_id": "numdeck",
            "deployment_ids": ["1"],
            "auth_url": f"{site}/auth",
            "token_url": f"{site}/token",
            "jwks_url": f"{site}/jwks",
        }
        key, pem = new_key(), serialization.Encoding.PEM
        private = key.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
        self._configuration = _Configuration(
            registration=Registration()
            .set_iss(site)
            .set_client_id("numdeck")
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
            .set_tool_key_set_url(f"{tool}/lti/jwks")
            .set_platform_private_key(private.decode())
            .set_platform_public_key(public.decode())
        )

    def visit(self, user, link=None):
        hint = new_id()
        self.visits[hint] = Visit(user, link, {})
        return f"{self.site}/course?visit={hint}"

    def answer(self, request):
        match request.path.strip("/").split("/"):
            case ["course"]:
                login = _Login(_Request(request), self._configuration)
                login.set_lti_message_hint(request.query["visit"])
                return login.initiate_login(self.visits[request.query["visit"]].user.id)
            case ["auth"]:
                return self._launch(request)
            case ["jwks"]:
                return as_json(self._configuration.get_jwks())
            case ["token"]:
                return as_json(self._configuration.get_access_token(request.form))
            case ["chosen"]:
                (item,) = self._configuration.validate_deeplinking_resp(request.form)
                link = Link(item["custom"], item["title"], item["lineItem"]["scoreMaximum"])
                self.links[link.id] = link
                return as_html(f'<p id="added">{link.id}</p>')
            case ["lineitems", link_id, service]:
                return self._grades(request, self.links[link_id], service)
        return Response(404)

    def _launch(self, request):
        visit = self.visits[request.query["lti_message_hint"]]
        launch = _Launch(_Request(request), self._configuration)
        launch.set_user_data(visit.user.id, visit.user.roles, visit.user.name)
        if visit.link:
            launch.set_resource_link_claim(visit.link.id)
            launch.set_custom_parameters_claim(visit.link.custom)
            launch.set_ags(f"{self.site}/lineitems", f"{self.site}/lineitems/{visit.link.id}")
        else:
            launch.set_dl(f"{self.site}/chosen", extra_data={"course": 2})
        return launch.lti_launch()

    def _grades(self, request, link, service):
        grades = _Grades(_Request(request), self._configuration, f"{self.site}/lineitems")
        handler = {"scores": grades.handle_update_score, "results": grades.handle_get_results}
        response = grades.handle_resp(handler[service], line_item_id=link)
        return as_json(response.result and response.result["content"], response.code)
