"""`numdeck batch`."""

import click

from numdeck import v1
from numdeck_service.cli import views
from numdeck_service.cli.calling import Caller, calls
from numdeck_service.cli.requests import build, read_document


@click.command()
@click.argument("file")
@calls
def batch(caller: Caller, file: str) -> None:
    """Make many calls. FILE holds a Batch request, as JSON; - is standard input.

    A call that fails has its error among the results, and spoils no other.

    \b
    echo '{"calls": [{"scoreHand": {"number": "142"}}]}' | numdeck batch -
    """
    caller.answer(build(v1.BatchRequest, read_document(file)), views.batch)
