"""A daily numbers puzzle with moves, undo and hints. docs/apps.md explains it.

Usage: python app.py [PORT]
"""

import hmac
import os
import secrets
import sys
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse
from starlette.routing import Route

from numdeck_service import load_game, to_json
from numdeck_service.numbers_game import NumbersDeal

GAME = load_game("countdown")
SECRET = os.environ.get("PUZZLE_SECRET") or secrets.token_hex()


def today() -> str:
    return datetime.now(UTC).date().isoformat()


@lru_cache(maxsize=1)
def puzzle(day: str) -> NumbersDeal:
    # With the date alone as the seed, anyone could deal tomorrow's puzzle.
    seed = hmac.digest(SECRET.encode(), day.encode(), "sha256").hex()
    return GAME.deal(seed, difficulty="medium")


async def page(request: Request) -> FileResponse:
    return FileResponse(Path(__file__).with_name("index.html"))


async def play(request: Request) -> JSONResponse:
    """Takes all the moves so far, and gives the position that they lead to."""
    day = today()
    deal = puzzle(day)
    [target] = deal.targets
    match await request.json():
        case {"day": str(begun)} if begun != day:
            return JSONResponse({"error": "Only today's puzzle is open. Reload the page."}, 409)
        case {"moves": moves, "hint": hint}:
            position = GAME.play(deal.numbers, target, moves, hint=hint)
        case _:
            raise ValueError("send moves and hint")
    move = position.next_move
    return JSONResponse(
        {
            "day": day,
            "target": target,
            "position": to_json(position._replace(next_move=None)),
            "hint": [move.left, move.right] if move else [],  # the sign is left to the player
        }
    )


async def refuse(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": str(error)}, 400)


app = Starlette(
    routes=[Route("/", page), Route("/play", play, methods=["POST"])],
    exception_handlers={ValueError: refuse},  # broken JSON, and numdeck's InvalidError
)

if __name__ == "__main__":
    puzzle(today())  # loads the solver, so that the first player does not wait for it
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]) if sys.argv[1:] else 8000)
