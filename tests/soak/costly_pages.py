"""The dearest requests known for the open pages of a server with default settings.

Some are answered and some refused. None may stall the worker or exhaust its memory.
"""

import json
from itertools import combinations_with_replacement

import httpx

from tests.classroom.marking.costly_files import LARGEST, REFUSED, all_wrong, whole_year
from tests.classroom.marking.exports import as_csv, quiz

_ROUND = {"numbers": [75, 10, 7, 6, 4, 2], "targets": [274], "target_cards": [], "piles": {}}
_EIGHT = [9973, 8191, 7057, 6131, 5003, 4099, 3001, 2003]
_TARGETS = list(range(999_001, 1_000_001))
_SLOW_WORKING = "7/3=2/7=\n" * 25
_CLASS = "fill=class&pupils=60&seed=a"
_HARD = "variant=twenty-four&level=hard&form=competition"
_SMALLEST_CARDS = _ROUND | {"numbers": [3, 3, 2, 2, 1, 1]}


def move(name, progress=None, fields=None, variant="ordinals"):
    """The method, path and body of a move in open play."""
    sent = {"ticket": f"v=1&seed=a&variant={variant}", "move": name, "fields": fields or {}}
    if progress:
        sent["progress"] = json.dumps(progress, separators=(",", ":"))
    return "POST", "/play/move", json.dumps(sent, separators=(",", ":")).encode()


def board(endpoint, variant, **sent):
    """The method, path and body of a request from the board's script."""
    return "POST", f"/board/{endpoint}?v=1&seed=a&variant={variant}", json.dumps(sent).encode()


def upload(content):
    """The body and the headers that send a file to be marked."""
    fields = {"numbers": "75 10 7 6 4 2", "confirm": "on"}
    request = httpx.Request("POST", "/mark", data=fields, files={"file": ("answers", content)})
    return request.read(), {"Content-Type": request.headers["content-type"]}


def _each_its_own(answer, pupils):
    """A class whose answers differ in their last number, so that each has to be marked."""
    head, *rows = whole_year(pupils, answer=answer)
    return [
        head,
        *([name, *(f"{each}{at}" for each in row)] for at, (name, *row) in enumerate(rows)),
    ]


def turned(**round_):
    """The progress of a round whose cards are face up."""
    return {"started_at": 1, "turned": _ROUND | round_}


def sheet(answer, count):
    return {f"answer-{at}": answer for at in range(count)}


_THOUSAND = turned(targets=_TARGETS)
_OWN_EIGHT = "numbers=100+75+50+25+10+9+8+7"
_OWN_THIRTY = "targets=" + "+".join(map(str, _TARGETS[:30]))
_EVERY_HAND = list(combinations_with_replacement(range(6, 0, -1), 4))
_ALL_SEEN = json.dumps({"number": 199, "round": _ROUND | {"seen_hands": _EVERY_HAND}})
_TAPPED = "ordinals&entry=tap"
_DEALT = json.dumps({"number": 1, "round": _ROUND | {"targets": _TARGETS[:18]}})
_TEAMS = [{"rounds": [{"answers": dict.fromkeys(range(18), _SLOW_WORKING[:200])}]}] * 16

COSTLY_PAGES = [
    ("500,000 targets", *move("look", turned(targets=[1] * 500_000))),
    ("250,000 targets", *move("look", turned(targets=[1] * 250_000))),
    ("20,000 wrong targets", *move("look", turned(targets=[-1] * 20_000))),
    ("1,000 targets", *move("look", _THOUSAND)),
    ("1,000 slow answers", *move("hand-in", _THOUSAND, sheet(_SLOW_WORKING, 1000))),
    ("200 errors under a long name", *move("look", turned(piles={"a" * 400_000: [-1] * 200}))),
    ("100 wrong piles", *move("look", turned(piles={str(at): [-1] * 200 for at in range(100)}))),
    ("1,000 answers echoed", *move("check", _THOUSAND, sheet("&" * 500, 1000))),
    ("eight numbers", *move("hand-in", turned(numbers=_EIGHT, targets=_TARGETS))),
    ("a hint for eight numbers", *move("hint", turned(numbers=_EIGHT, targets=[999_983]))),
    ("slow working", *move("check", turned(targets=[24] * 18), sheet(_SLOW_WORKING, 18))),
    ("slow working, light", *move("check", turned(targets=[24] * 7), sheet(_SLOW_WORKING, 7))),
    (
        "kept numbers that never score",
        *move("look", {"last_round": _SMALLEST_CARDS, "keep_numbers": True}, variant="countdown"),
    ),
    (
        "kept numbers that are never hard",
        *move(
            "look",
            {"last_round": _SMALLEST_CARDS, "keep_numbers": True},
            variant="countdown&level=hard",
        ),
    ),
    (
        "slow working as moves",
        *move("look", turned(targets=[24] * 18), sheet(_SLOW_WORKING, 18), _TAPPED),
    ),
    ("1,000 near misses", *move("near-misses", _THOUSAND, sheet("75*4=300", 1000), _TAPPED)),
    ("a move for eight numbers", *move("next-move", turned(numbers=_EIGHT, targets=[999_983]))),
    ("round 200 by stars", *move("look", variant="ordinals&level=5-star&round=200")),
    ("a scoreboard of slow working", *board("marks", "ordinals", progress=_DEALT, teams=_TEAMS)),
    ("40,000 fields", *move("look", fields=dict.fromkeys(map(str, range(40_000)), ""))),
    ("a field of escapes", *move("look", fields={"a": "\\" * 270_000})),
    ("half a megabyte of brackets", "POST", "/play/move", b"[" * 500_000),
    ("a 4 MB move", *move("look", fields={"a": "a" * 4_000_000})),
    ("a hard key", "GET", f"/print/key?{_HARD}&{_CLASS}", None),
    ("hard sheets", "GET", f"/print/sheets?variant=ordinals&level=hard&{_CLASS}", None),
    ("a key", "GET", f"/print/key?variant=ordinals&{_CLASS}", None),
    ("a poker key", "GET", f"/print/key?variant=poker-neighbor&{_CLASS}", None),
    ("a query of escapes", "GET", "/print/sheets?variant=ordinals&a=" + "%26" * 5_000, None),
    ("a query of 8,000 fields", "GET", "/play?" + "a&" * 8_000, None),
    ("a deep path", "GET", "/a" * 8_000, None),
    (
        "own targets that nothing fits",
        "GET",
        f"/play/new?variant=ordinals&level=hard&{_OWN_THIRTY}",
        None,
    ),
    ("eight numbers on the board", *board("round", f"countdown&{_OWN_EIGHT}&{_OWN_THIRTY}")),
    ("a board with no hand left", *board("round", "twenty-four&level=easy", progress=_ALL_SEEN)),
    (
        "the densest code",
        *board(
            "code", f"countdown&{_OWN_THIRTY}&seed={'%C3%A9' * 70}", site=f"http://{'a' * 280}/"
        ),
    ),
    ("the chooser", "GET", "/", None),
]

LARGEST_UPLOADS = LARGEST | {"every answer wrong": lambda: as_csv(all_wrong(320, lines=3))}
COSTLY_UPLOADS = {
    **LARGEST_UPLOADS,
    **{name: make for name, (make, _) in REFUSED.items()},
    "slow working": lambda: as_csv(_each_its_own("7/3=2/7=\n" * 12, pupils=95)),
    "deep HTML": lambda: as_csv(_each_its_own("<div><b>" * 1_200, pupils=5)),
    "long questions": lambda: as_csv(
        quiz(*([f"P{n}", f"{n} " + "1, " * 3_000, "1+2"] for n in range(100)))
    ),
}
"""Functions that make the files, by name."""
