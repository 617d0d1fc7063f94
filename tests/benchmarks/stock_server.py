"""`numdeck serve` with a stock part in the place of one of ours: `stock_server PART serve`."""

import sys
from concurrent.futures import ThreadPoolExecutor

from numdeck_service.cli import main
from numdeck_service.server.admission import gil, light
from numdeck_service.server.grpc import server
from numdeck_service.server.http.connection import Connection
from numdeck_service.server.http.direct import DirectAnswers


class StockThreads(ThreadPoolExecutor):
    def sweep(self):
        pass


def threads():
    server.Threads = lambda: StockThreads(1000)


def direct_answers():
    DirectAnswers.takes = lambda self, call: False


def connection():
    for name in [name for name in vars(Connection) if name.startswith(("on_", "data_"))]:
        delattr(Connection, name)


def switch_interval():
    gil._SHORT_SECONDS = gil.USUAL_SECONDS


def refusals():
    light.LoopQueue.expect = lambda self: True


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
