"""`numdeck serve` with a stock part in the place of one of ours: `stock_server PART serve`."""

import sys

from uvicorn.protocols.http.httptools_impl import RequestResponseCycle

from numdeck_service.cli import main
from numdeck_service.server.admission import gil, pacing
from numdeck_service.server.http import server


def writes():
    server.WholeResponse = RequestResponseCycle


def switch_interval():
    gil._SHORT_SECONDS = gil.USUAL_SECONDS


def prompt_refusals():
    pacing.RefusalPacer.delay = lambda self: 0


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
