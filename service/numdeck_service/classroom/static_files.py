"""The pages' scripts, styles and pictures, served from memory."""

from functools import partial
from hashlib import sha256
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from numdeck_service.budget import Budget
from numdeck_service.classroom.site import Site

# Not from `mimetypes`, which trusts the system: Windows' registry can make .js plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def routes(site: Site, prefix: str, folder: Path) -> list[Route]:
    """A route for each file in the folder."""
    files = [file for file in folder.iterdir() if file.suffix in _MEDIA_TYPES]
    return [
        site.route(f"{prefix}/{file.name}", partial(_serve, file.read_bytes(), file.suffix))
        for file in files
    ]


def _serve(content: bytes, suffix: str, request: Request, budget: Budget) -> Response:
    tag = f'"{sha256(content).hexdigest()[:32]}"'
    # Browsers ask each time, so that an upgrade never pairs new pages with old scripts.
    headers = {"ETag": tag, "Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[suffix])
