"""Seeded mixes of requests. Unless given variants they use presets, which every server has."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

from google.protobuf.message import Message

from numdeck import v1
from numdeck_service.api import Service, rpc_for
from numdeck_service.errors import InvalidError
from numdeck_service.messages import school_notation
from numdeck_service.numbers_game import NumbersGame, limits
from numdeck_service.numbers_game.steps import Step
from numdeck_service.poker import PokerGame
from numdeck_service.poker.options import Neighbor
from numdeck_service.variants import AnyGame, Catalogue, load_catalogue

USUAL_MAX_P99 = 250

_CLASS_SIZE = 30
_TABLE_SIZE = 3
_EITHER_GAME = (NumbersGame, PokerGame)


@dataclass(frozen=True)
class Source:
    """What one request is made from."""

    rng: Random
    catalogue: Catalogue
    game: AnyGame | None
    """The variant to play, in place of the mix's own presets."""

    def variant(self, preset: str = "") -> str:
        return self.game.name if self.game else preset

    def answer(self, request: Message) -> Any:
        return answer_here(request, self.catalogue)


class Share(NamedTuple):
    """A kind of request in a mix."""

    make: Callable[[Source], Message]
    percent: int
    games: tuple[type[AnyGame], ...] = (NumbersGame,)
    """The games whose variants it can play."""


class Mix(NamedTuple):
    """A blend of kinds of request."""

    shares: Sequence[Share]
    size: int
    """How many different requests a run cycles through, unless told otherwise."""
    max_p99: float = USUAL_MAX_P99
    """The milliseconds that a search for the capacity allows, unless told otherwise."""


def mix(
    name: str,
    seed: str,
    size: int | None = None,
    variants: Sequence[str] = (),
    catalogue: Catalogue | None = None,
) -> list[Message]:
    """Requests of `numdeck.v1`. The same arguments give the same ones.

    `variants`, which are presets or else in `catalogue`, replace the mix's own. The kinds of
    request that none of them can play are left out. Raises InvalidError for one that does not fit.
    """
    shares, usual_size, _ = MIXES[name]
    catalogue = catalogue or load_catalogue()
    games = [catalogue.find(variant) for variant in variants]
    for game in games:
        if not any(isinstance(game, share.games) for share in shares):
            raise InvalidError("mix", f"{name} has no calls for the variant {game.name}")
    playable = {
        share: [game for game in games if isinstance(game, share.games)] for share in shares
    }
    shares = [share for share in shares if playable[share] or not games]
    rng = Random(seed.encode(errors="backslashreplace"))
    chosen = rng.choices(shares, [share.percent for share in shares], k=size or usual_size)
    return [
        share.make(Source(rng, catalogue, rng.choice(playable[share]) if games else None))
        for share in chosen
    ]


def answer_here(request: Message, catalogue: Catalogue | None = None) -> Any:
    """What this release answers, in this process. Raises CallError."""
    return Service(catalogue or load_catalogue(), math.inf).call(rpc_for(request), request)


def _deal(source: Source, preset: str = "ordinals") -> v1.DealRequest:
    seed = f"load/{source.rng.getrandbits(48):x}"
    request = v1.DealRequest(variant=source.variant(preset), seed=seed)
    if isinstance(source.game, PokerGame):
        request.player_count = min(source.game.options.most_players, _TABLE_SIZE)
    return request


def _round(source: Source, preset: str = "ordinals") -> v1.SolveTargetRequest:
    deal = _deal(source, preset)
    dealt = source.answer(deal).numbers_deal
    return v1.SolveTargetRequest(variant=deal.variant, numbers=dealt.numbers, targets=dealt.targets)


def _one_target(source: Source) -> v1.SolveTargetRequest:
    request = _round(source)
    request.targets[:] = [source.rng.choice(request.targets)]
    return request


def _pupils_answer(rng: Random, solution: v1.Solution) -> str:
    lines = [str(Step(s.left, s.operator, s.right, s.result)) for s in solution.steps]
    forms = {
        solution.expression: 4,
        f"{school_notation(solution.expression)} = {solution.value}": 3,
        "\n".join(lines): 3,
        f"{solution.expression} = {solution.value + 10}": 1,
        f"({solution.expression} + 11": 1,
        "": 1,
    }
    return rng.choices(list(forms), list(forms.values()))[0]


def _answer(source: Source) -> v1.ValidateExpressionRequest:
    puzzle = _one_target(source)
    expression = _pupils_answer(source.rng, source.answer(puzzle).solutions[0])
    return v1.ValidateExpressionRequest(
        variant=source.variant(),
        numbers=puzzle.numbers,
        target=puzzle.targets[0],
        expression=expression,
    )


def _hint(source: Source) -> v1.GetHintRequest:
    puzzle, level = _one_target(source), source.rng.randint(1, 4)
    return v1.GetHintRequest(
        variant=source.variant(), numbers=puzzle.numbers, target=puzzle.targets[0], level=level
    )


def _class_round(source: Source) -> v1.ScoreRoundRequest:
    puzzle, rng = _round(source), source.rng
    solutions = source.answer(puzzle).solutions
    request = v1.ScoreRoundRequest(
        variant=source.variant(), numbers=puzzle.numbers, targets=puzzle.targets
    )
    for seat in range(1, _CLASS_SIZE + 1):
        attempted = solutions[: rng.randint(len(solutions) // 3, len(solutions))]
        answers = [_pupils_answer(rng, solution) for solution in attempted]
        request.players.add(name=f"Seat {seat}", expressions=answers)
    return request


def _claimed_hand(source: Source) -> v1.ScoreHandRequest:
    rng = source.rng
    if isinstance(source.game, PokerGame):
        request = _dealt_hand(source, source.game)
    else:
        request = v1.ScoreHandRequest(cards=rng.sample(range(1, 10), 3), round=rng.randint(1, 3))
    hand = source.answer(request).hand
    request.claim.display = hand.display
    request.claim.points = hand.base_points if rng.random() < 0.2 else hand.points
    return request


def _dealt_hand(source: Source, game: PokerGame) -> v1.ScoreHandRequest:
    players = _poker_table(source).players
    player, has_neighbor = players[0], game.options.neighbor is not Neighbor.NONE
    index = source.rng.choice([at for at, hand in enumerate(player.hands) if hand.cards])
    return v1.ScoreHandRequest(
        variant=game.name,
        round=index + 1,
        cards=player.hands[index].cards,
        multiplier=player.multiplier or None,
        neighbor_cards=players[1].hands[index].cards if has_neighbor else None,
    )


def _poker_table(source: Source) -> v1.ScoreGameRequest:
    preset = source.rng.choice(["calculator-poker", "poker-neighbor", "poker-third-round-sum"])
    deal = _deal(source, preset)
    players = source.answer(deal).poker_deal.players
    if isinstance(source.game, PokerGame) and source.game.options.multiples:
        for player in players:
            player.multiplier = source.rng.randint(2, 20)
    return v1.ScoreGameRequest(variant=deal.variant, players=players)


def _far_target(rng: Random) -> int:
    return rng.randint(limits.MAX_TARGET // 2, limits.MAX_TARGET)


def _eight_numbers(source: Source, largest: int, use_all: bool = False) -> v1.SolveTargetRequest:
    rng = source.rng
    return v1.SolveTargetRequest(
        config=v1.Config(numbers=v1.NumbersConfig(use_all=True)) if use_all else None,
        numbers=rng.sample(range(largest // 10 + 1, largest + 1), limits.MAX_NUMBERS),
        targets=[_far_target(rng)],
    )


def _most_targets(source: Source) -> v1.SolveTargetRequest:
    rng = source.rng
    targets = [_far_target(rng) for _ in range(limits.MAX_TARGETS)]
    return v1.SolveTargetRequest(numbers=rng.sample(range(2, 101), 6), targets=targets)


def _most_fractions(source: Source) -> v1.SolveTargetRequest:
    rng = source.rng
    numbers = rng.sample(range(1, limits.MAX_NUMBER + 1), limits.MAX_FRACTION_NUMBERS)
    return v1.SolveTargetRequest(variant="twenty-four", numbers=numbers, targets=[_far_target(rng)])


MIXES: Mapping[str, Mix] = {
    "solver": Mix(
        [
            Share(_one_target, 50),
            Share(partial(_round, preset="countdown"), 20),
            Share(_round, 20),
            Share(partial(_round, preset="twenty-four"), 10),
        ],
        size=1000,
    ),
    "class": Mix(
        [
            Share(_answer, 50),
            Share(_claimed_hand, 25, (PokerGame,)),
            Share(_deal, 8, _EITHER_GAME),
            Share(_hint, 8),
            Share(_round, 4),
            Share(_poker_table, 3, (PokerGame,)),
            Share(_class_round, 2),
        ],
        size=1000,
    ),
    "worst": Mix(
        [
            Share(partial(_eight_numbers, largest=limits.MAX_NUMBER), 40, ()),
            Share(partial(_eight_numbers, largest=limits.MAX_NUMBER, use_all=True), 20, ()),
            Share(partial(_eight_numbers, largest=12), 20, ()),
            Share(_most_targets, 10, ()),
            Share(_most_fractions, 10, ()),
        ],
        size=50,
        max_p99=2500,
    ),
}
