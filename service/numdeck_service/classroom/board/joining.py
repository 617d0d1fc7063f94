"""The address at which pupils join, and its QR code."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from markupsafe import Markup
from pydantic import Field

from numdeck_service.classroom.activity import Activity, SplitChooser
from numdeck_service.classroom.board import short_address
from numdeck_service.classroom.play.open import Link, link_query

MAX_CODED = 1_000
"""Characters in a code. No phone reads a denser one across a room."""

_HOST = r"([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?"
_FOLDER = r"[\w.~%!$&'()*+,;=:@-]+/"
SiteAddress = Annotated[str, Field(max_length=300, pattern=f"^https?://{_HOST}/({_FOLDER})*$")]
"""The site's root as a browser reached it, which a proxy may hide from the server."""


def joining_fields(link: Link, lang: dict[str, str]) -> dict[str, str]:
    """The fewest choices that play the board's deal, for a coarse code and little typing."""
    fields, defaults = link.activity.to_fields(), Activity.model_fields
    if link.activity.players_call:
        fields["caller"] = SplitChooser.DEALER
    needed = {
        name: text
        for name, text in fields.items()
        if name not in defaults or text != defaults[name].default
    }
    return needed | lang


@dataclass(frozen=True)
class Invitation:
    """A link to one round of the board's deal. Only the site's address is the browser's word."""

    site: str
    fields: dict[str, str]
    seed: str
    round: int
    """Even round 1 is named, since that tells the play page that its pupil follows a board."""

    @property
    def short_code(self) -> str | None:
        return short_address.write(self.fields, self.seed, self.round)

    @property
    def address(self) -> str:
        if self.short_code:
            return f"{self.site}{short_address.FOLDER}/{self.short_code}"
        return f"{self.site}play?{link_query(self.fields | {'round': str(self.round)}, self.seed)}"

    @property
    def is_local(self) -> bool:
        """Whether the address leads each device to itself."""
        try:
            host = (urlsplit(self.site).hostname or "").rstrip(".")
            if host.rpartition(".")[2] == "localhost":
                return True
            number = ip_address(host)
        except ValueError:
            return False
        return number.is_loopback or number.is_unspecified

    def code(self) -> Markup | None:
        """The QR code as an SVG element, unless the address is too long."""
        import segno  # here, since most workers never show a board

        if len(self.address.encode()) > MAX_CODED:
            return None
        code = segno.make_qr(self.address, error="L")
        return Markup(code.svg_inline(light="#fff", omitsize=True))
