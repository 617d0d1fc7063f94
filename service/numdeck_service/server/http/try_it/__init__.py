"""The page at /docs: the OpenAPI document for people, with a form to try each call."""

import json

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from numdeck_service.server.http.openapi.schemas import Schema

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def page(api: Schema) -> bytes:
    """The page for an OpenAPI document. Any HTML in its descriptions is shown as text."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "markdown": lambda text: Markup(_MARKDOWN.render(text)),
        "inline_markdown": lambda text: Markup(_MARKDOWN.renderInline(text)),
        "json": json.dumps,
        "type_name": _type_name,
    }
    return templates.get_template("index.html").render(api=api).encode()


def _type_name(schema: Schema) -> str:
    """The name of the schema that this one refers to, if it does."""
    [referring] = schema.get("allOf", [schema])
    reference: str = referring.get("$ref", "")
    return reference.rpartition("/")[2]
