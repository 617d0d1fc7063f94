"""Calls at a fixed rate, written as raw bytes: a real client costs more than the server does."""

import selectors
import socket
import struct
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import cycle

from numdeck_service.api import rpc_for
from numdeck_service.api.json_out import to_json

TICK = 0.002
DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8
END_STREAM = ACK = 1
END_HEADERS = 4


@dataclass
class Outcome:
    """The seconds that each call took, from when it was due."""

    answers: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    held_back: int = 0
    """Calls not sent, since every connection was waiting."""

    def note(self, due, is_answer):
        (self.answers if is_answer else self.refusals).append(time.monotonic() - due)


class Rest:
    """An HTTP/1.1 connection, with one call at a time."""

    connections, calls_at_once = 4000, 1

    def __init__(self, connection, outcome):
        self.connection, self.outcome, self.unread = connection, outcome, b""

    @staticmethod
    def encode(request):
        body = to_json(request)
        head = f"POST {rpc_for(request).path} HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n"
        return head.encode() + body

    def begin(self, call, due):
        """Give the bytes to send."""
        self.due = due
        return call

    def receive(self, received):
        """Give the count of calls that have ended."""
        self.unread += received
        head, gap, body = self.unread.partition(b"\r\n\r\n")
        if not gap or len(body) < int(head.partition(b"content-length: ")[2].split()[0]):
            return 0
        assert head[9:12] in (b"200", b"429"), self.unread
        self.outcome.note(self.due, head[9:12] == b"200")
        self.unread = b""
        return 1


class Connect(Rest):
    """The same, for Connect with protobuf."""

    @staticmethod
    def encode(request):
        body = request.SerializeToString()
        head = f"POST {rpc_for(request).grpc_path} HTTP/1.1\r\nContent-Type: application/proto\r\n"
        return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


class Grpc:
    """An HTTP/2 connection. A call that ends with no message counts as refused."""

    connections, calls_at_once = 4, 2000

    def __init__(self, connection, outcome):
        self.connection, self.outcome, self.unread = connection, outcome, b""
        self.due, self.answered, self.stream = {}, set(), -1
        wide = struct.pack(">I", 2**31 - 2**16)
        greeting = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(SETTINGS, 0, 0, b"")
        connection.sendall(greeting + frame(WINDOW_UPDATE, 0, 0, wide))

    @staticmethod
    def encode(request):
        message = request.SerializeToString()
        return rpc_for(request).grpc_path, struct.pack(">BI", 0, len(message)) + message

    def begin(self, call, due):
        path, message = call
        self.stream += 2
        self.due[self.stream] = due
        # POST and http, then four headers that the first call adds to HPACK's table.
        headers = b"\x83\x86\xc1\xc0\xbf\xbe"
        if self.stream == 1:
            named = {":path": path, ":authority": "a", "content-type": "application/grpc"}
            headers = b"\x83\x86" + b"".join(
                b"@%c%b%c%b" % (len(name), name.encode(), len(text), text.encode())
                for name, text in (named | {"te": "trailers"}).items()
            )
        opening = frame(HEADERS, END_HEADERS, self.stream, headers)
        return opening + frame(DATA, END_STREAM, self.stream, message)

    def receive(self, received):
        unread, at, before = self.unread + received, 0, len(self.due)
        while at + 9 <= len(unread):
            size_and_kind, flags, stream = struct.unpack_from(">IBI", unread, at)
            end, kind = at + 9 + (size_and_kind >> 8), size_and_kind & 255
            if end > len(unread):
                break
            assert kind != GOAWAY, unread[at:end]
            if kind in (SETTINGS, PING) and not flags & ACK:
                self.connection.sendall(frame(kind, ACK, 0, unread[at + 9 : end] * (kind == PING)))
            elif kind == DATA:
                self.answered.add(stream)
            elif stream in self.due and (kind == RST_STREAM or flags & END_STREAM):
                self.outcome.note(self.due.pop(stream), stream in self.answered)
            at = end
        self.unread = unread[at:]
        return before - len(self.due)


def frame(kind, flags, stream, payload):
    return struct.pack(">IBI", len(payload) << 8 | kind, flags, stream) + payload


def flood(server, kind, requests, seconds, rate=None):
    """Send requests of one RPC at a rate or, with none, eight at a time."""
    host, port = (server.grpc if kind is Grpc else server.http.removeprefix("http://")).split(":")
    calls, outcome = cycle(map(kind.encode, requests)), Outcome()
    with selectors.DefaultSelector() as selector:
        for _ in range(kind.connections if rate else 8):
            connection = socket.create_connection((host, int(port)))
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            selector.register(connection, selectors.EVENT_READ, kind(connection, outcome))
        callers = [key.data for key in selector.get_map().values()]
        free = callers * (kind.calls_at_once if rate else 1)
        started, sent = time.monotonic(), 0
        while (now := time.monotonic()) < started + seconds:
            unsent = defaultdict(list)  # one write for a tick's calls, as gRPC's own clients make
            for _ in range(int((now - started) * rate) - sent if rate else len(free)):
                sent += 1
                if free:
                    caller = free.pop()  # the last used, as in any pool
                    due = started + sent / rate if rate else now
                    unsent[caller].append(caller.begin(next(calls), due))
                else:
                    outcome.held_back += 1
            for caller, parts in unsent.items():
                caller.connection.sendall(b"".join(parts))
            if rate:
                time.sleep(TICK)
            for key, _ in selector.select(0 if rate else TICK):
                received = key.fileobj.recv(1 << 16)
                assert received, "the server closed a connection"
                free += [key.data] * key.data.receive(received)
        for caller in callers:
            caller.connection.close()
    return outcome
