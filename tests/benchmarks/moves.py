"""PlayMoves over whole Countdown games, against a one-target SolveTarget.

    python -m tests.benchmarks.moves

Both are timed from the request's bytes to the response's, on one core, with no server. Each round
has deals of its own, which nothing has seen.
"""

import math
import random
import time
from statistics import median
from unittest.mock import patch

from numdeck import v1
from numdeck_service import load_game
from numdeck_service.api.budgets import CallBudget
from numdeck_service.api.codecs import PROTOBUF
from numdeck_service.api.rpcs import rpc_for
from numdeck_service.api.service import Service
from numdeck_service.numbers_game import positions, solving
from numdeck_service.numbers_game.hands import build_tables
from numdeck_service.variants import load_catalogue
from tests.benchmarks.kernel_timing import stay_on_one_core

ROUNDS, DEALS = 15, 200
GOAL = 2
GAME, SERVICE = load_game("countdown"), Service(load_catalogue(None))


def microseconds(requests):
    rpc, sent = rpc_for(requests[0]), [request.SerializeToString() for request in requests]
    started = time.process_time()
    for each in sent:
        SERVICE.answer(rpc, PROTOBUF, each, CallBudget(math.inf))
    return (time.process_time() - started) * 1e6 / len(sent)


def to_the_target(deal, _chance):
    return [step[:3] for step in GAME.solve(deal.numbers, deal.targets, gentle=True)[0].steps]


def at_random(deal, chance):
    """Four legal moves, which mostly lead to a dead end."""
    moves = []
    while len(moves) < 4:
        left, right = chance.sample(GAME.play(deal.numbers, 1, moves).remaining, 2)
        move = left, chance.choice("+-*/"), right
        moves += [move] * (not GAME.play(deal.numbers, 1, [*moves, move]).problem)
    return moves


def calls_of_a_game(deal, moves, hint):
    """One call at the start, and one after each move."""
    steps = [v1.Step(left=left, operator=sign, right=right) for left, sign, right in moves]
    puzzle = {"variant": "countdown", "numbers": deal.numbers, "target": deal.targets[0]}
    return [
        v1.PlayMovesRequest(**puzzle, moves=steps[:count], hint=hint)
        for count in range(len(steps) + 1)
    ]


def new_games(name, player, hint=False):
    """Deals, and the calls that play them."""
    chance = random.Random(name)
    deals = [GAME.deal(f"{name}/{number}") for number in range(DEALS)]
    return deals, [call for d in deals for call in calls_of_a_game(d, player(d, chance), hint)]


def time_round(name, player, hint):
    deals, plays = new_games(name, player, hint)
    solves = [
        v1.SolveTargetRequest(
            variant="countdown", numbers=d.numbers, targets=d.targets, gentle=hint
        )
        for d in deals
    ]
    play, solve = microseconds(plays), microseconds(solves)
    return play, solve, play / solve


def profile_round(number):
    """The share of each part in calls of random moves, found by leaving the searches out."""
    games = [new_games(f"profile/{number}/{part}", at_random)[1] for part in range(3)]
    whole = microseconds(games[0])
    with patch.object(positions, "_undo_count", lambda *_: None):
        without_undo = microseconds(games[1])
    with patch.object(solving, "look_ahead", lambda *_: (2, None)):
        rest = microseconds(games[2])
    return rest / whole, (without_undo - rest) / whole, 1 - without_undo / whole


def main():
    stay_on_one_core()
    build_tables(GAME.options)  # as a server does
    print(f"{'µs a call':46}{'PlayMoves':>10}{'solving':>9}{'ratio':>8}{'goal':>6}")
    for hint in (False, True):
        for moves, player in (("to the target", to_the_target), ("at random", at_random)):
            name = f"moves {moves}" + ", hints against gentle" * hint
            rounds = [time_round(f"{name}/{number}", player, hint) for number in range(ROUNDS)]
            play, solve, ratio = map(median, zip(*rounds, strict=True))
            verdict = "" if ratio <= GOAL else "  MISSED"
            print(f"{name:46}{play:10.1f}{solve:9.1f}{ratio:7.2f}x{GOAL:5}x{verdict}")
    rest, search, undo = map(median, zip(*map(profile_round, range(ROUNDS)), strict=True))
    print(f"At random: search {search:.0%}, earlier positions {undo:.0%}, all else {rest:.0%}")


if __name__ == "__main__":
    main()
