"""The numbers game, as callers see it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from numdeck_service.budget import UNLIMITED, Budget, check_budget
from numdeck_service.cards import Cards, check_seed
from numdeck_service.checks import (
    MAX_PLAYERS,
    check_cards,
    check_flag,
    check_list,
    check_numbers,
    check_range,
    check_record,
    check_text,
    check_whole,
)
from numdeck_service.errors import InvalidError, echo_name, inside
from numdeck_service.game import Game
from numdeck_service.numbers_game import dealing, hints, limits, positions, rating, scoring, solving
from numdeck_service.numbers_game.draw import legal_splits
from numdeck_service.numbers_game.hands import descending
from numdeck_service.numbers_game.models import (
    DealtRound,
    Hint,
    NumbersDeal,
    NumbersHand,
    NumbersPlayer,
    Pile,
    Position,
    Rating,
    ScoredRound,
    Solution,
    TargetSet,
    Verdict,
)
from numdeck_service.numbers_game.moves import GivenMove, read_moves
from numdeck_service.numbers_game.options import Difficulty, NumbersOptions
from numdeck_service.numbers_game.rounds import Rounds
from numdeck_service.numbers_game.targets import CARDS_IN_SET, MAX_SETS


@dataclass(frozen=True, eq=False)
class NumbersGame(Game[NumbersOptions]):
    """The numbers game under one variant's rules.

    Every method may raise InvalidError, and those that take a budget may raise OutOfTimeError.
    A hand need not be one that the variant deals: any 1 to 8 numbers from 0 to 10,000 will do.
    """

    kind = "numbers"

    def deal(
        self,
        seed: str | None = None,
        *,
        draw: Mapping[str, int] | None = None,
        numbers: Iterable[int] = (),
        target_cards: Iterable[int] = (),
        piles: Iterable[Pile | Mapping[str, Any]] = (),
        difficulty: Difficulty | Mapping[str, Any] | str | None = None,
        avoid_hands: Iterable[NumbersHand | Mapping[str, Any] | Iterable[int]] = (),
        budget: Budget = UNLIMITED,
    ) -> NumbersDeal:
        """Deal one round. The same seed and arguments always give the same deal.

        `draw` calls the split, as in {"large": 2}. `numbers` and `target_cards` are already on
        the table, and stay. `piles`, from the last deal, go on without shuffling. `difficulty`
        is "easy", "medium", "hard" or a dict of bounds such as {"max_stars": 2}, and cannot go
        with `piles`. None of `avoid_hands` is dealt.

        Raises NoSuchDealError if no round meets all of these.
        """
        given = dealing.Given(
            _check_draw({} if draw is None else draw),
            check_cards("numbers", numbers, limits.MAX_NUMBERS),
            check_cards("targetCards", target_cards),
            _check_piles(piles),
            frozenset(_check_hands("avoidHands", avoid_hands, limits.MAX_AVOIDED)),
        )
        wanted = _check_difficulty(difficulty)
        return dealing.deal(self.options, check_seed(seed), given, wanted, check_budget(budget))

    def deal_round(
        self,
        seed: str,
        round: int | None = None,  # noqa: A002 (the API's name)
        *,
        after: DealtRound | Mapping[str, Any] | None = None,
        draw: Mapping[str, int] | None = None,
        keep_numbers: bool = False,
        numbers: Iterable[int] = (),
        targets: Iterable[int] = (),
        difficulty: Difficulty | Mapping[str, Any] | str | None = None,
        budget: Budget = UNLIMITED,
    ) -> DealtRound:
        """Deal one of a seed's rounds, which are those that a play link with the seed deals.

        It deals on from the start, or from `after`, up to `round` or else for one round. Something
        can be scored in every round, and no hand comes again while another is left.

        `draw` and `difficulty` are as in `deal`. With `keep_numbers` the hand stays and gets new
        targets. The caller's own `numbers`, or `targets`, stay in every round. Both together are
        only the first round.

        Raises NoSuchDealError if no round meets all of these.
        """
        if not check_text("seed", seed):
            raise InvalidError("seed", "is needed, since the rounds follow from it")
        self.options.check_whole_game()
        rounds = Rounds(
            self.options,
            seed,
            check_budget(budget),
            _check_own(_check_hand, check_cards("numbers", numbers, limits.MAX_NUMBERS)),
            _check_own(_check_targets, check_cards("targets", targets, limits.MAX_TARGETS)),
            _check_difficulty(difficulty),
            _check_draw({} if draw is None else draw),
            check_flag("keepNumbers", keep_numbers),
        )
        rounds.check_arguments()
        with inside("after"):
            last = None if after is None else _check_dealt_round(after)
        first = last.round + 1 if last else 1
        furthest = min(first + limits.MAX_ROUNDS_AT_ONCE - 1, limits.MAX_ROUND)
        number = first if round is None else check_range("round", round, first, furthest)
        return rounds.deal(number, last)

    def draw_choices(self) -> dict[str, range]:
        """For each pile, the counts that a player may call from it."""
        piles = self.options.piles
        counts = zip(*legal_splits(piles, self.options.hand_size, {}), strict=True)
        return {pile.name: range(min(n), max(n) + 1) for pile, n in zip(piles, counts, strict=True)}

    def solve(
        self,
        numbers: Iterable[int],
        targets: Iterable[int],
        *,
        max_alternatives: int = 0,
        gentle: bool = False,
        budget: Budget = UNLIMITED,
    ) -> tuple[Solution, ...]:
        """Find the simplest solution for each target, or for the nearest value that can be made.

        Each solution lists up to `max_alternatives` others that really differ from it. With
        `gentle` it is, of the equally simple ones, that whose steps take the least effort.
        """
        numbers, targets = _check_hand(numbers), _check_targets(targets)
        most = check_range("maxAlternatives", max_alternatives, 0, limits.MAX_ALTERNATIVES)
        limits.check_results("maxAlternatives", len(targets) * (1 + most))
        gentle = check_flag("gentle", gentle)
        return solving.solve(self.options, numbers, targets, check_budget(budget), most, gentle)

    def solve_encoded(
        self, numbers: Iterable[int], targets: Iterable[int], gentle: bool, budget: Budget
    ) -> bytes:
        """`solve`, as the bytes of a `SolveTargetResponse`. It is for the API alone."""
        numbers, targets = _check_hand(numbers), _check_targets(targets)
        return solving.encoded(self.options, numbers, targets, budget, gentle)

    def rate(
        self, numbers: Iterable[int], targets: Iterable[int], *, budget: Budget = UNLIMITED
    ) -> tuple[Rating, ...]:
        """Rate how hard a person finds each target, as an effort and as one to five stars."""
        numbers, targets = _check_hand(numbers), _check_targets(targets)
        return rating.rate(self.options, numbers, targets, check_budget(budget))

    def mark(self, answer: str, numbers: Iterable[int], target: int) -> Verdict:
        """Mark an answer as a pupil typed it. A wrong answer is a verdict, never an error."""
        answer = check_text("answer", answer, math.inf)
        return scoring.mark(self.options, answer, _check_hand(numbers), _check_target(target))

    def play(
        self,
        numbers: Iterable[int],
        target: int,
        moves: Iterable[GivenMove] = (),
        *,
        hint: bool = False,
        budget: Budget = UNLIMITED,
    ) -> Position:
        """Play moves on the dealt numbers, up to the first illegal one, and say where they lead.

        A move is a Step, a tuple such as (75, "*", 4), or a dict of a Step's fields. Its result
        may be left out. With `hint`, the position has the next move.
        """
        numbers, target = _check_hand(numbers), _check_target(target)
        read = read_moves(moves, self.options.step_rules)
        hint, budget = check_flag("hint", hint), check_budget(budget)
        return positions.play(self.options, numbers, target, read, hint, budget)

    def score_round(
        self,
        numbers: Iterable[int],
        targets: Iterable[int],
        players: Iterable[NumbersPlayer | Mapping[str, Any]],
        *,
        gentle: bool = False,
        budget: Budget = UNLIMITED,
    ) -> ScoredRound:
        """Mark every player's answers, rank the players, and solve the round as `solve` does."""
        numbers, targets = _check_hand(numbers), _check_targets(targets)
        players = check_list("players", players, 1, MAX_PLAYERS)
        limits.check_results("players", len(targets) * (1 + len(players)))
        checked = []
        for seat, player in enumerate(players):
            with inside(f"players[{seat}]"):
                checked.append(_check_player(player, len(targets)))
        budget, gentle = check_budget(budget), check_flag("gentle", gentle)
        return scoring.score_round(self.options, numbers, targets, checked, budget, gentle)

    def hint(
        self,
        numbers: Iterable[int],
        target: int,
        level: int = 1,
        *,
        working: str = "",
        budget: Budget = UNLIMITED,
    ) -> Hint:
        """Give a hint for a target, going on from the `working` that the pupil has typed so far.

        Level 1 says whether it can be made, and with how many numbers. Level 2 says which ones,
        level 3 gives the next step, and level 4 all the steps. Where they must all be used,
        levels 1 and 2 give the last operation and the two numbers to start with instead.

        Working that is wrong or leads nowhere is never an error: the hint says what to take back.
        """
        numbers, target = _check_hand(numbers), _check_target(target)
        level = check_range("level", level, 1, hints.LEVELS)
        working = check_text("working", working, math.inf)
        return hints.hint(self.options, numbers, target, level, working, check_budget(budget))


def _check_hand(numbers: Iterable[int]) -> list[int]:
    return check_numbers("numbers", numbers, limits.MAX_NUMBERS, 0, limits.MAX_NUMBER)


def _check_targets(targets: Iterable[int]) -> list[int]:
    return check_numbers("targets", targets, limits.MAX_TARGETS, 1, limits.MAX_TARGET)


def _check_target(target: int) -> int:
    return check_range("target", target, 1, limits.MAX_TARGET)


def _check_own(check: Callable[[Cards], list[int]], cards: Cards) -> Cards:
    """The caller's own numbers or targets, which may be left out."""
    return tuple(check(cards)) if cards else ()


def _check_difficulty(difficulty: Difficulty | Mapping[str, Any] | str | None) -> Difficulty | None:
    if isinstance(difficulty, str):
        difficulty = {"level": difficulty}
    with inside("difficulty"):
        return None if difficulty is None else Difficulty.read(difficulty)


def _check_draw(draw: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(draw, Mapping):
        raise InvalidError("draw", "must be a dict of pile names and counts", draw)
    names = check_list("draw", draw.keys(), 0, limits.MAX_PILES)
    return {str(name): check_whole(f"draw.{echo_name(str(name))}", draw[name]) for name in names}


def _check_piles(piles: Iterable[Pile | Mapping[str, Any]]) -> list[Pile]:
    checked = []
    for index, pile in enumerate(check_list("piles", piles, 0, limits.MAX_PILES + 1)):
        with inside(f"piles[{index}]"):
            name, cards = check_record("", Pile, pile)
            checked.append(Pile(check_text("name", name), check_cards("cards", cards)))
    return checked


def _check_target_sets(sets: Iterable[TargetSet | Mapping[str, Any]]) -> list[TargetSet]:
    checked = []
    for index, each in enumerate(check_list("targetSets", sets, 0, MAX_SETS)):
        with inside(f"targetSets[{index}]"):
            cards, targets = check_record("", TargetSet, each)
            digits = check_numbers("cards", cards, CARDS_IN_SET, 0, 9)
            checked.append(TargetSet(tuple(digits), tuple(_check_targets(targets))))
    return checked


def _check_hands(field: str, hands: Iterable[Any], most: int) -> list[Cards]:
    """Each hand in descending order. It may be given as a plain list of its numbers."""
    checked = []
    for index, hand in enumerate(check_list(field, hands, 0, most)):
        with inside(f"{field}[{index}]"):
            if isinstance(hand, NumbersHand | Mapping):
                hand = check_record("", NumbersHand, hand).numbers
            checked.append(descending(_check_hand(hand)))
    return checked


def _check_dealt_round(dealt: DealtRound | Mapping[str, Any]) -> DealtRound:
    """A round to go on from. Its time limit has no bearing, and is dropped."""
    dealt = check_record("", DealtRound, dealt)
    return DealtRound(
        check_range("round", dealt.round, 1, limits.MAX_ROUND - 1),
        tuple(_check_hand(dealt.numbers)),
        tuple(_check_targets(dealt.targets)),
        tuple(_check_target_sets(dealt.target_sets)),
        tuple(_check_piles(dealt.piles)),
        seen_hands=tuple(
            map(NumbersHand, _check_hands("seenHands", dealt.seen_hands, limits.MAX_SEEN))
        ),
        seen_targets=check_cards("seenTargets", dealt.seen_targets, limits.MAX_SEEN),
    )


def _check_player(player: NumbersPlayer | Mapping[str, Any], targets: int) -> NumbersPlayer:
    name, expressions = check_record("", NumbersPlayer, player)
    name, answers = check_text("name", name), check_list("expressions", expressions, 0, targets)
    for index, answer in enumerate(answers):
        check_text(f"expressions[{index}]", answer, math.inf)
    return NumbersPlayer(name, answers)
