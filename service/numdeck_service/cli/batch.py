"""`numdeck batch`."""

import click

from numdeck import v1
from numdeck_service.cli import views
from numdeck_service.cli.backend import Backend, backend_options
from numdeck_service.cli.requests import build, read_document
from numdeck_service.cli.terminal import text


@click.command()
@click.argument("file")
@backend_options
def batch(backend: Backend, file: str) -> None:
    """Make many calls. FILE holds a Batch request, as JSON; - is standard input.

    A call that fails has its error among the results, and spoils no other.

    \b
    echo '{"calls": [{"scoreHand": {"number": "142"}}]}' | numdeck batch -
    """
    backend.answer(build(v1.BatchRequest, read_document(file)), _view)


def _view(request: v1.BatchRequest, response: v1.BatchResponse) -> views.Parts:
    for index, (call, result) in enumerate(zip(request.calls, response.results, strict=True)):
        if index:
            yield ""
        key = call.WhichOneof("request") or "empty"
        yield text(f"Call {index + 1}: {key.replace('_', ' ')}", "bold underline")
        if result.HasField("error"):
            yield text(f"{result.error.status}: {result.error.message}", "bold yellow")
        else:
            yield from getattr(views, key)(getattr(call, key), getattr(result, key))
