"""A platform that enforces everything that real ones have been found to insist on.

It signs and verifies with PyJWT, so that it shares no cryptography code with the tool. `faults`
lists each rule that the tool broke.
"""

import json
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

import httpx
import jwt

from tests.classroom.lti.courses import (
    DEEP_LINKING,
    GRADES,
    LINE_ITEMS,
    LTI,
    RESULTS,
    SCORE,
    Link,
    Visit,
    new_id,
    new_key,
)
from tests.classroom.lti.strict_gradebook import RefusalError, StrictGradebook, require
from tests.classroom.lti.strict_roster import StrictRoster
from tests.classroom.lti.web import Response, WebServer, as_html, as_json, frame, sending_form

TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_CLOCK_BEHIND = 5
_STORAGE = """<script>
const stored = new Map();
addEventListener("message", ({ data: { subject, message_id, key, value }, origin, source }) => {
  if (!subject.startsWith("PREFIX")) {
    const error = { code: "unsupported_subject" };
    return source.postMessage({ subject: `${subject}.response`, message_id, error }, origin);
  }
  if (subject === "PREFIXput_data") stored.set(origin + key, value);
  const reply = { subject: `${subject}.response`, message_id, key };
  source.postMessage({ ...reply, value: stored.get(origin + key) ?? null }, origin);
});
</script>"""
# The frame stays, since Playwright can hang on a click that removes its own frame.
_CLOSER = """<script>
addEventListener("message", ({ data }) => {
  if (data.subject === "org.imsglobal.lti.close") document.body.append("Pending");
});
</script>"""


@contextmanager
def strict_platform(tool, *, hosted=False, issuer=None, token_audience=None):
    """On one origin, like Moodle; or `hosted` like Canvas, with three, and postMessage storage."""
    platform = StrictPlatform(tool, hosted, token_audience)
    with ExitStack() as stack:

        def new_origin():
            platform.servers.append(server := stack.enter_context(WebServer(platform)))
            return server.origin

        platform.site = platform.sso = platform.issuer = new_origin()
        if hosted:
            platform.sso = new_origin()
            platform.issuer = issuer or new_origin()
        yield platform


class StrictPlatform:
    def __init__(self, tool, hosted, token_audience):
        self.tool = tool
        self.hosted = hosted
        self.token_audience = token_audience
        self.client_id, self.deployment_id = new_id(), new_id()
        self.links, self.users, self.visits = {}, {}, {}
        self.servers, self.keys = [], {}
        self.rotate_key()
        self.gradebook = StrictGradebook(self)
        self.reset()

    def reset(self):
        self.faults = []
        self.key_fetches = 0
        self.login_method = "post"
        self.storage_target = "storage" if self.hosted else None
        self.storage_prefix = "lti."
        self.registration_token = new_id()
        self.registered = None
        self.configuration_changes = {}
        self.roster = StrictRoster(self)
        self.columns = []
        """The links in the course where content is being selected."""
        self.gradebook.reset()

    @property
    def registration(self):
        return {
            "issuer": self.issuer,
            "client_id": self.client_id,
            "deployment_ids": [self.deployment_id],
            "auth_url": f"{self.sso}/auth?tenant=1",
            "token_url": f"{self.sso}/token",
            "jwks_url": f"{self.sso}/jwks",
            "token_audience": self.token_audience,
            "origins": [self.site] if self.hosted else [],
        }

    @property
    def product(self):
        if not self.hosted:
            return "moodle"
        return "other" if self.token_audience else "canvas"

    def rotate_key(self):
        self.kid = new_id()
        self.keys[self.kid] = new_key()

    def add_link(self, **custom):
        link = Link({"variant": "countdown", **custom})
        self.links[link.id] = link
        return link

    def visit(self, user, link=None, changes=None):
        """The address of the course page that frames the tool for this user."""
        hint = new_id()
        self.users[user.id] = user
        self.visits[hint] = Visit(user, link, changes or {})
        return f"{self.site}/course?visit={hint}"

    def review(self, viewer, link, pupil):
        """The address of the gradebook's "Grade analysis" for a pupil."""
        claims = {
            f"{LTI}message_type": "LtiSubmissionReviewRequest",
            f"{LTI}for_user": {"user_id": pupil.id},
        }
        return self.visit(viewer, link, claims)

    def select_content(self, user, title, text, custom=None):
        """The address of "Select content" on an activity. Moodle sends no custom parameters."""
        settings = self._deep_linking_settings | {"title": title, "text": text}
        claims = {f"{DEEP_LINKING}deep_linking_settings": settings, f"{LTI}custom": custom}
        return self.visit(user, changes=claims)

    @property
    def _deep_linking_settings(self):
        return {
            "deep_link_return_url": f"{self.site}/chosen?course=2",
            "accept_types": ["ltiResourceLink"],
            "data": "give this back",
        }

    def custom_for(self, user, link):
        """The link's parameters. A variable that the platform does not know is left as it is."""
        known = {"moodle": "$Moodle.Person.userGroupIds", "canvas": "$Canvas.course.sectionIds"}
        groups = ",".join(map(str, user.groups))
        return {
            name: groups if value == known.get(self.product, ()) else value
            for name, value in link.custom.items()
        }

    def require_scope(self, request, scope, media_type):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        require(scope in self.gradebook.tokens.get(token, ()), "wrong scope", 401)
        require(request.headers["Accept"] == media_type, "wrong media type")

    def from_tool(self, token, audience):
        keys = httpx.get(f"{self.tool}/lti/jwks", trust_env=False, verify=False).json()["keys"]
        for key in keys:
            require((key["alg"], key["use"]) == ("RS256", "sig"), "a key needs alg and use")
            require("d" not in key, "a private key is published")
        key = {key["kid"]: key for key in keys}[jwt.get_unverified_header(token)["kid"]]
        claims = jwt.decode(
            token, jwt.PyJWK(key), ["RS256"], audience=audience, issuer=self.client_id
        )
        require(claims["iat"] <= time.time() - _CLOCK_BEHIND, "iat is in this clock's future")
        require(claims["exp"] - claims["iat"] <= 300, "the token lasts too long")
        return claims

    def __call__(self, request):
        name = request.path.strip("/").replace("-", "_")
        try:
            agent = request.headers.get("User-Agent", "")
            require(agent.startswith(("numdeck", "Mozilla")), "say who is calling", 403)
            return getattr(self, f"_at_{name}", self.gradebook.answer)(request)
        except (RefusalError, KeyError, jwt.PyJWTError) as error:
            if name != "favicon.ico":
                self.faults.append(f"{request.path}: {error!r}")
            return Response(getattr(error, "status", 400))

    def _at_course(self, request):
        hint = request.query["visit"]
        self.visits[hint].answered = False
        login = {
            "iss": self.issuer,
            "client_id": self.client_id,
            "login_hint": self.visits[hint].user.id,
            "lti_message_hint": hint,
            "target_link_uri": f"{self.tool}/lti/launch",
        }
        storage = f'<iframe name="storage" src="{self.sso}/storage" hidden></iframe>'
        if self.storage_target:
            login["lti_storage_target"] = self.storage_target
        form = sending_form(f"{self.tool}/lti/login", login, self.login_method, "tool")
        storage = self._storage if self.storage_target == "_parent" else storage
        return as_html(storage + frame() + form)

    @property
    def _storage(self):
        return _STORAGE.replace("PREFIX", self.storage_prefix)

    def _at_back(self, request):
        return as_html("<h1>The course</h1>")

    def _at_storage(self, request):
        return as_html(self._storage)

    def _at_auth(self, request):
        query = request.query
        visit = self.visits[query["lti_message_hint"]]
        expected = {
            "tenant": "1",
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.client_id,
            "redirect_uri": f"{self.tool}/lti/launch",
            "login_hint": visit.user.id,
        }
        require(request.origin == self.sso, "log in at the login host", 404)
        require(expected.items() <= query.items(), "malformed authentication request")
        require(not visit.answered, "a login is answered only once")
        visit.answered = True
        claims = self._claims(visit, query["nonce"]) | visit.changes
        claims = {name: value for name, value in claims.items() if value is not None}
        id_token = jwt.encode(claims, self.keys[self.kid], "RS256", {"kid": self.kid})
        launch = {"id_token": id_token, "state": query["state"]}
        return as_html(sending_form(query["redirect_uri"], launch))

    def _claims(self, visit, nonce):
        now = int(time.time())
        claims = {
            "iss": self.issuer,
            "aud": self.client_id,
            "iat": now,
            "exp": now + 60,
            "nonce": nonce,
            "sub": visit.user.id,
            "given_name": visit.user.name,
            "name": f"{visit.user.name} Dobson",
            f"{LTI}ext": {"user_username": "zdobson"},
            f"{LTI}launch_presentation": {"return_url": f"{self.site}/back?course=2&key=a"},
            f"{LTI}version": "1.3.0",
            f"{LTI}deployment_id": self.deployment_id,
            f"{LTI}target_link_uri": f"{self.tool}/lti/launch",
            f"{LTI}roles": visit.user.roles,
            f"{LTI}tool_platform": {"product_family_code": self.product},
        }
        if not visit.link:
            scopes = sorted(self.gradebook.scopes & {SCORE, RESULTS, LINE_ITEMS})
            return claims | {
                GRADES: {"scope": scopes, "lineitems": f"{self.site}/columns?type_id=7"},
                f"{LTI}message_type": "LtiDeepLinkingRequest",
                f"{DEEP_LINKING}deep_linking_settings": self._deep_linking_settings,
            }
        return claims | {
            f"{LTI}message_type": "LtiResourceLinkRequest",
            f"{LTI}resource_link": {"id": visit.link.id, "title": visit.link.title},
            f"{LTI}context": {"id": "2", "title": "Maths 7"},
            f"{LTI}custom": self.custom_for(visit.user, visit.link),
            **self.roster.claims(visit.link),
            GRADES: {"scope": [SCORE, RESULTS], "lineitem": self.gradebook.line_item(visit.link)},
        }

    def _at_members(self, request):
        return self.roster.answer(request)

    def _at_columns(self, request):
        media_type = "application/vnd.ims.lis.v2.lineitemcontainer+json"
        self.require_scope(request, LINE_ITEMS, media_type)
        require(request.query["type_id"] == "7", "the container's query was lost")
        at = int(request.query.get("from", 0))
        onward = f'<{self.site}/columns?type_id=7&from={at + 1}>; rel="next"'
        page = [
            {"id": self.gradebook.line_item(link), "label": link.title, "scoreMaximum": link.points}
            for link in self.columns[at : at + 1]
        ]
        return as_json(page, headers=[("Link", onward)] if self.columns[at + 1 :] else [])

    def _at_jwks(self, request):
        self.key_fetches += 1
        keys = [
            jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": kid}
            for kid, key in self.keys.items()
        ]
        return as_json({"keys": keys})  # with no alg

    def _at_chosen(self, request):
        claims = self.from_tool(request.form["JWT"], self.issuer)
        expected = {
            f"{LTI}message_type": "LtiDeepLinkingResponse",
            f"{LTI}version": "1.3.0",
            f"{LTI}deployment_id": self.deployment_id,
            f"{DEEP_LINKING}data": "give this back",
        }
        require(expected.items() <= claims.items() and claims["nonce"], "malformed deep link")
        (item,) = claims[f"{DEEP_LINKING}content_items"]
        require(item["type"] == "ltiResourceLink", "wrong kind of item")
        require(item["url"] == f"{self.tool}/lti/launch", "the link leads elsewhere")
        require(all(isinstance(value, str) for value in item["custom"].values()), "not strings")
        require(item["lineItem"]["scoreMaximum"] <= 100, "a column holds 100 points at most")
        link = Link(item["custom"], item["title"], item["lineItem"]["scoreMaximum"], item=item)
        self.links[link.id] = link
        return as_html(f'<p id="added">{link.id}</p>')

    @property
    def registration_url(self):
        """Where an admin's browser is sent to register the tool."""
        query = {
            "openid_configuration": f"{self.issuer}/configuration",
            "registration_token": self.registration_token,
        }
        return f"{self.tool}/lti/register?{urlencode(query)}"

    def _at_admin(self, request):
        return as_html(frame(self.registration_url) + _CLOSER)

    def _require_registration_token(self, request):
        bearer = request.headers["Authorization"]
        require(bearer == f"Bearer {self.registration_token}", "no registration token", 401)

    def _at_configuration(self, request):
        self._require_registration_token(request)
        is_canvas = self.product == "canvas"
        configuration = {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.sso}/auth?tenant=1",
            "token_endpoint": f"{self.sso}/token",
            "jwks_uri": f"{self.sso}/jwks",
            "registration_endpoint": f"{self.site}/register",
            "authorization_server": "not-the-audience" if is_canvas else self.token_audience,
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {
                "product_family_code": self.product
            },
        }
        return as_json(configuration | self.configuration_changes)

    def _at_register(self, request):
        self._require_registration_token(request)
        require(request.headers["Content-Type"] == "application/json", "wrong media type")
        asked = json.loads(request.body)
        expected = {
            "application_type": "web",
            "response_types": ["id_token"],
            "token_endpoint_auth_method": "private_key_jwt",
            "initiate_login_uri": f"{self.tool}/lti/login",
            "redirect_uris": [f"{self.tool}/lti/launch"],
            "jwks_uri": f"{self.tool}/lti/jwks",
        }
        require(expected.items() <= asked.items(), "malformed registration")
        require(set(asked["grant_types"]) == {"implicit", "client_credentials"}, "wrong grants")
        tool = asked[TOOL_CONFIGURATION]
        require({"domain", "target_link_uri", "claims", "messages"} <= set(tool), "too little")
        self.registered = asked
        deployment = {} if self.hosted else {"deployment_id": self.deployment_id}
        granted = {"client_id": self.client_id, TOOL_CONFIGURATION: tool | deployment}
        return as_json(asked | granted, 201)
