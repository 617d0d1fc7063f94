"""A mock of the REST port, for `numdeck load` to find fault with."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from numdeck_service.api import RPCS
from numdeck_service.api.json_in import parse
from numdeck_service.api.json_out import to_dict
from numdeck_service.cli.load import Target
from numdeck_service.cli.load.mixes import answer_here


@contextmanager
def faulty_server(spoil, **listing):
    """A REST server whose answers pass through `spoil(turn, answer)`. The knock is turn 0."""
    turns, kinds = count(), {rpc.path: rpc.request_type for rpc in RPCS}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            request = parse(self.rfile.read(int(self.headers["content-length"])), kinds[self.path])
            turn, answer = next(turns), to_dict(answer_here(request))
            reply = (spoil(turn, answer) if turn else None) or (200, answer)
            if reply == "hang up":
                self.close_connection = True
            else:
                self.reply(*reply)

        def do_GET(self):
            self.reply(200, to_dict(answer_here(kinds[self.path]())) | listing)

        def reply(self, status, content):
            body = json.dumps(content).encode()
            self.send_response(status)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a caller that timed out has gone
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Target("rest", *server.server_address)
        finally:
            server.shutdown()
