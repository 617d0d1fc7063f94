"""Playing over HTTP, as the page's script does, for what needs no browser."""

import re
from html import unescape
from urllib.parse import urlencode

from numdeck import v1

ONE_LINE = "(75 × 4 − 10 × 2) − 6 + 7"
WORKING = "100 × 75 = 7500\n7500 ÷ 25 = 300\n300 − 10 = 290\n290 × 3 = 870\n870 + 9 = 879"
"""As long as an ordinary answer gets."""


class RefusedError(Exception):
    pass


class Seat:
    def __init__(self, http, endpoint, ticket):
        self.http, self.endpoint, self.ticket = http, endpoint, ticket
        self.progress = self.html = ""

    @classmethod
    def at_link(cls, http, **fields):
        return cls(http, "/play/move", urlencode({"v": 1, "seed": "a", **fields}))

    def move(self, move, fields=None, **more):
        fields = {name: str(value) for name, value in (fields or {}).items()}
        sent = {"ticket": self.ticket, "progress": self.progress, "move": move, "fields": fields}
        response = self.http.post(self.endpoint, json=sent | more)
        reply = response.json()
        if response.is_error:
            raise RefusedError(f"{response.status_code} {reply['title']}. {reply['message']}")
        self.progress, self.html = reply["progress"], reply.get("html", self.html)
        return reply

    @property
    def text(self):
        return text_of(self.html)

    @property
    def numbers(self):
        return [int(number) for number in re.findall(r"data-number[^>]*><b>(\d+)", self.html)]

    @property
    def targets(self):
        listed = re.findall(r'class="target"[^>]*>(\d+)<', self.html)
        return [
            int(target) for target in listed or re.findall(r'id="current-target">(\d+)', self.html)
        ]

    @property
    def cards(self):
        """The player's poker hand."""
        hand = re.search(r"my-hand.*?</div>", self.html, re.DOTALL)
        return [int(card) for card in re.findall(r"<b>(\d)</b>", hand[0])] if hand else []


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def answers(*expressions):
    return {f"answer-{at}": expression for at, expression in enumerate(expressions)}


def right_row(hand):
    combination = v1.Combination.Name(hand.combination)
    return {
        "number": hand.number,
        "root": hand.display,
        "combination": combination,
        "points": hand.points,
    }
