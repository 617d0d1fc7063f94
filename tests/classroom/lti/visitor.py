"""A browser without scripts, for walking a launch one step at a time."""

from dataclasses import dataclass
from html.parser import HTMLParser

import httpx

from tests.classroom.seat import text_of


@dataclass
class Form:
    method: str
    action: str
    fields: dict


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response = response
        self.status = response.status_code
        self.forms, self.tags = [], []
        self.heading = self.text = self.block = ""
        self._inside = None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self._inside = self._inside if tag == "wbr" else tag
        self.tags.append((tag, attributes))
        if tag == "form":
            action = str(self.response.url.join(attributes.get("action", "")))
            self.forms.append(Form(attributes["method"], action, {}))
        elif tag == "input" and attributes.get("type") == "hidden":
            self.forms[-1].fields[attributes["name"]] = attributes.get("value", "")

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, text):
        self.text += text
        self.heading += text if self._inside == "h1" else ""
        self.block += text if self._inside == "pre" else ""

    def attributes(self, element_id):
        return next(found for _, found in self.tags if found.get("id") == element_id)

    @property
    def said(self):
        """The words of its body, on one line."""
        return text_of(self.response.text.rpartition("</head>")[2])

    @property
    def ticket(self):
        """What a launch hands to the card table, or None if it did not get there."""
        return next(
            (found["data-ticket"] for _, found in self.tags if "data-ticket" in found), None
        )


class Visitor:
    def __init__(self, keeps_cookies=True):
        self.keeps_cookies = keeps_cookies
        self.cookies = {}
        # Nothing here speaks TLS, and loading the authorities is slow.
        self._client = httpx.Client(trust_env=False, verify=False, timeout=60)

    def request(self, method, url, headers=None, **content):
        """Follows redirects. Like Chromium, takes loopback as secure."""
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items() if value)
        sent = {"User-Agent": "Mozilla", "Cookie": cookies, **(headers or {})}
        response = self._client.request(method, url, headers=sent, **content)
        if self.keeps_cookies:
            for cookie in response.headers.get_list("set-cookie"):
                name, value = cookie.partition(";")[0].split("=")
                self.cookies[name] = value
        if response.is_redirect:
            return self.request("GET", response.next_request.url, headers)
        return Page(response)

    def get(self, url):
        return self.request("GET", url)

    def submit(self, form, headers=None, **changes):
        where = "data" if form.method == "post" else "params"
        return self.request(form.method, form.action, headers, **{where: form.fields | changes})

    def log_in(self, course_url):
        """As far as the form with which the platform launches."""
        page = self.submit(self.get(course_url).forms[0])
        if page.heading.startswith("Opening"):
            page = self.get(page.attributes("storage")["data-onward"])
        return page.forms[0]

    def launch(self, course_url):
        return self.submit(self.log_in(course_url))

    def close(self):
        self._client.close()


def altered(token):
    """The token with one character of its ciphertext changed."""
    place = len(token) - 40
    return token[:place] + ("B" if token[place] == "A" else "A") + token[place + 1 :]
