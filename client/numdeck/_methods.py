# Generated from protos/ by `make generate`. DO NOT EDIT.
"""A method for each RPC. A message may be given as a dict of its fields, and an enum by name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.message import Message

from numdeck import v1
from numdeck._requests import build


class Methods(ABC):
    """The base of Client and of the service's LocalClient."""

    @abstractmethod
    def call(self, request: Message, *, timeout: float | None = None) -> Any: ...

    def deal(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        seed: str | None = None,
        player_count: int | None = None,
        draw: Mapping[str, int] | None = None,
        numbers: Iterable[int] | None = None,
        target_cards: Iterable[int] | None = None,
        piles: Iterable[v1.Pile | Mapping[str, Any]] | None = None,
        difficulty: v1.Difficulty | Mapping[str, Any] | None = None,
        avoid_hands: Iterable[v1.NumbersHand | Mapping[str, Any]] | None = None,
        for_players: bool | None = None,
        seat: int | None = None,
        timeout: float | None = None,
    ) -> v1.DealResponse:
        """Deals a game of Calculator Poker or a round of the numbers game.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        seed: Any text, at most 200 characters. The same seed and options always give the same deal.
            If absent, the server draws one.
        player_count: Poker: the players at the table, 1 to 500, and at least 2 with neighbours; 3
            if absent.
        draw: Numbers: the split, as pile name to count. Piles left out make up the rest at random.
        numbers: Numbers: a hand that is already on the table, and stays.
        target_cards: Numbers: one, two or three sets of three target cards that are already on the
            table.
        piles: Numbers: the piles of the last response, to go on without shuffling.
        difficulty: Numbers: deal only a round that is this hard. It cannot go with `piles`.
        avoid_hands: Numbers: up to 1,000 hands not to deal, such as those that a class has already
            met.
        for_players: Whether to leave `seed` and `piles` out of the response, so that it may go
            straight to the players. The cards are the same either way. A poker deal still holds
            every player's hands, unless it is for one `seat`.
        seat: Poker: give only this seat's cards, counted from 0, and no seed. They are the seat's
            cards in the whole table's deal, so it needs `seed`, and the same `playerCount` for
            every seat.
        """
        request = build(
            v1.DealRequest,
            variant=variant,
            config=config,
            seed=seed,
            player_count=player_count,
            draw=draw,
            numbers=numbers,
            target_cards=target_cards,
            piles=piles,
            difficulty=difficulty,
            avoid_hands=avoid_hands,
            for_players=for_players,
            seat=seat,
        )
        response: v1.DealResponse = self.call(request, timeout=timeout)
        return response

    def deal_round(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        seed: str | None = None,
        round: int | None = None,
        after: v1.DealtRound | Mapping[str, Any] | None = None,
        draw: Mapping[str, int] | None = None,
        keep_numbers: bool | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        difficulty: v1.Difficulty | Mapping[str, Any] | None = None,
        for_players: bool | None = None,
        timeout: float | None = None,
    ) -> v1.DealRoundResponse:
        """Deals one of a seed's rounds of the numbers game. Each follows from the one before.

        variant: A numbers variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        seed: Any text, 1 to 200 characters. A play link with this seed deals the same rounds.
        round: The round to give, at most 200 on from the start or from `after`; the next one if
            absent.
        after: The round to go on from, as the last response gave it.
        draw: The split, as pile name to count. Piles left out make up the rest at random.
        keep_numbers: Whether the hand of the round before stays, while it has new targets.
        numbers: The caller's own hand, which need not be in the variant's piles. It stays in every
            round, unless the caller or the variant fixes the targets too: then it is only the first
            round's.
        targets: The caller's own targets. They stay in every round, or with `numbers` are only the
            first's.
        difficulty: Deal only rounds that are this hard. The piles are then shuffled for each round.
        for_players: Whether to leave out `piles`, `seenHands` and `seenTargets`, so that the
            response may go straight to the players. Such a round cannot be sent as `after`.
        """
        request = build(
            v1.DealRoundRequest,
            variant=variant,
            config=config,
            seed=seed,
            round=round,
            after=after,
            draw=draw,
            keep_numbers=keep_numbers,
            numbers=numbers,
            targets=targets,
            difficulty=difficulty,
            for_players=for_players,
        )
        response: v1.DealRoundResponse = self.call(request, timeout=timeout)
        return response

    def score_hand(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        cards: Iterable[int] | None = None,
        number: str | None = None,
        round: int | None = None,
        multiplier: int | None = None,
        neighbor_cards: Iterable[int] | None = None,
        claim: v1.Claim | Mapping[str, Any] | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ScoreHandResponse:
        """Scores one hand of Calculator Poker, and checks what a pupil claimed for it.

        variant: A variant's name; `calculator-poker` if absent.
        config: Options that override the variant's.
        cards: The cards, in the order that they were turned over.
        number: The playing number as text: "142", "38.2", "12/43".
        round: The round, from 1, which sets the presses; 1 if absent.
        multiplier: With `cards`, where the variant multiplies: the player's constant, 1 to 10,000.
        neighbor_cards: With `cards`, where the variant adds a neighbour's number: that player's
            cards.
        claim: What the pupil wrote on the recording sheet, to be checked.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ScoreHandRequest,
            variant=variant,
            config=config,
            cards=cards,
            number=number,
            round=round,
            multiplier=multiplier,
            neighbor_cards=neighbor_cards,
            claim=claim,
            language=language,
        )
        response: v1.ScoreHandResponse = self.call(request, timeout=timeout)
        return response

    def solve_target(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        max_alternatives: int | None = None,
        gentle: bool | None = None,
        timeout: float | None = None,
    ) -> v1.SolveTargetResponse:
        """Finds the simplest solution, or the proved nearest value, for each target.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        targets: 1 to 1,000 targets, each 1 to 1,000,000.
        max_alternatives: How many other solutions to list for each target, 0 to 100.
        gentle: Whether to give, of the equally simple solutions, the one whose steps take the least
            effort.
        """
        request = build(
            v1.SolveTargetRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            targets=targets,
            max_alternatives=max_alternatives,
            gentle=gentle,
        )
        response: v1.SolveTargetResponse = self.call(request, timeout=timeout)
        return response

    def validate_expression(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        target: int | None = None,
        expression: str | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ValidateExpressionResponse:
        """Marks one answer of the numbers game.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000.
        target: The target, 1 to 1,000,000.
        expression: The answer as the pupil typed it: one expression, or working in lines.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ValidateExpressionRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            target=target,
            expression=expression,
            language=language,
        )
        response: v1.ValidateExpressionResponse = self.call(request, timeout=timeout)
        return response

    def score_game(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        players: Iterable[v1.PokerPlayer | Mapping[str, Any]] | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ScoreGameResponse:
        """Scores a whole table of Calculator Poker, finished or part-way.

        variant: A variant's name; `calculator-poker` if absent.
        config: Options that override the variant's.
        players: The players in seat order, 1 to 500.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ScoreGameRequest, variant=variant, config=config, players=players, language=language
        )
        response: v1.ScoreGameResponse = self.call(request, timeout=timeout)
        return response

    def score_round(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        players: Iterable[v1.NumbersPlayer | Mapping[str, Any]] | None = None,
        gentle: bool | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ScoreRoundResponse:
        """Marks every player's answers to a round of the numbers game.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        targets: 1 to 1,000 targets, each 1 to 1,000,000.
        players: 1 to 500 players.
        gentle: Whether the model solutions are the gentle ones, as in SolveTarget.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ScoreRoundRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            targets=targets,
            players=players,
            gentle=gentle,
            language=language,
        )
        response: v1.ScoreRoundResponse = self.call(request, timeout=timeout)
        return response

    def explore_hand(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        cards: Iterable[int] | None = None,
        round: int | None = None,
        multiplier: int | None = None,
        neighbor_cards: Iterable[int] | None = None,
        timeout: float | None = None,
    ) -> v1.ExploreHandResponse:
        """Lists what a hand of Calculator Poker scores in every order of its cards.

        variant: A variant's name; `calculator-poker` if absent.
        config: Options that override the variant's.
        cards: The cards, in any order.
        round: The round, from 1; 1 if absent.
        multiplier: Where the variant multiplies: the player's constant.
        neighbor_cards: Where the variant adds a neighbour's number: that player's cards, which keep
            their order.
        """
        request = build(
            v1.ExploreHandRequest,
            variant=variant,
            config=config,
            cards=cards,
            round=round,
            multiplier=multiplier,
            neighbor_cards=neighbor_cards,
        )
        response: v1.ExploreHandResponse = self.call(request, timeout=timeout)
        return response

    def get_hint(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        target: int | None = None,
        level: int | None = None,
        language: str | None = None,
        working: str | None = None,
        timeout: float | None = None,
    ) -> v1.GetHintResponse:
        """Gives a hint for one target, a little more at each level.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        target: The target, 1 to 1,000,000.
        level: 1: whether it can be made, and with how many numbers. 2: which ones. 3: the next
            step. 4: all the steps. 1 if absent. Where all the numbers must be used, 1 gives the
            last operation and 2 the numbers to start with.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        working: What the pupil has typed so far, read as an answer is. Its end may be unfinished.
            Like an answer it may have 1,000 characters. Working that is longer, or wrong, gives
            `takeBack`.
        """
        request = build(
            v1.GetHintRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            target=target,
            level=level,
            language=language,
            working=working,
        )
        response: v1.GetHintResponse = self.call(request, timeout=timeout)
        return response

    def rate_puzzle(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        timeout: float | None = None,
    ) -> v1.RatePuzzleResponse:
        """Rates how hard a person finds each target, as an effort and as one to five stars.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        targets: 1 to 1,000 targets, each 1 to 1,000,000.
        """
        request = build(
            v1.RatePuzzleRequest, variant=variant, config=config, numbers=numbers, targets=targets
        )
        response: v1.RatePuzzleResponse = self.call(request, timeout=timeout)
        return response

    def play_moves(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        target: int | None = None,
        moves: Iterable[v1.Step | Mapping[str, Any]] | None = None,
        hint: bool | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.PlayMovesResponse:
        """Plays the moves of a numbers game in progress, and says what can still be made.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand as dealt: 1 to 8 numbers, each 0 to 10,000. Where fractions are allowed,
            at most 6.
        target: The target, 1 to 1,000,000.
        moves: Up to 100 moves, in order. A move's `result` may be left out, and is checked if it is
            given.
        hint: Whether to suggest the next move.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.PlayMovesRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            target=target,
            moves=moves,
            hint=hint,
            language=language,
        )
        response: v1.PlayMovesResponse = self.call(request, timeout=timeout)
        return response

    def batch(
        self,
        *,
        calls: Iterable[v1.Call | Mapping[str, Any]] | None = None,
        timeout: float | None = None,
    ) -> v1.BatchResponse:
        """Makes up to 1,000 calls at once, under one work budget.

        calls: At most 1,000 calls.
        """
        request = build(v1.BatchRequest, calls=calls)
        response: v1.BatchResponse = self.call(request, timeout=timeout)
        return response

    def list_variants(self, *, timeout: float | None = None) -> v1.ListVariantsResponse:
        """Lists the variants that this server knows, with all their options."""
        request = build(
            v1.ListVariantsRequest,
        )
        response: v1.ListVariantsResponse = self.call(request, timeout=timeout)
        return response


class AsyncMethods(ABC):
    """The base of AsyncClient."""

    @abstractmethod
    async def call(self, request: Message, *, timeout: float | None = None) -> Any: ...

    async def deal(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        seed: str | None = None,
        player_count: int | None = None,
        draw: Mapping[str, int] | None = None,
        numbers: Iterable[int] | None = None,
        target_cards: Iterable[int] | None = None,
        piles: Iterable[v1.Pile | Mapping[str, Any]] | None = None,
        difficulty: v1.Difficulty | Mapping[str, Any] | None = None,
        avoid_hands: Iterable[v1.NumbersHand | Mapping[str, Any]] | None = None,
        for_players: bool | None = None,
        seat: int | None = None,
        timeout: float | None = None,
    ) -> v1.DealResponse:
        """Deals a game of Calculator Poker or a round of the numbers game.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        seed: Any text, at most 200 characters. The same seed and options always give the same deal.
            If absent, the server draws one.
        player_count: Poker: the players at the table, 1 to 500, and at least 2 with neighbours; 3
            if absent.
        draw: Numbers: the split, as pile name to count. Piles left out make up the rest at random.
        numbers: Numbers: a hand that is already on the table, and stays.
        target_cards: Numbers: one, two or three sets of three target cards that are already on the
            table.
        piles: Numbers: the piles of the last response, to go on without shuffling.
        difficulty: Numbers: deal only a round that is this hard. It cannot go with `piles`.
        avoid_hands: Numbers: up to 1,000 hands not to deal, such as those that a class has already
            met.
        for_players: Whether to leave `seed` and `piles` out of the response, so that it may go
            straight to the players. The cards are the same either way. A poker deal still holds
            every player's hands, unless it is for one `seat`.
        seat: Poker: give only this seat's cards, counted from 0, and no seed. They are the seat's
            cards in the whole table's deal, so it needs `seed`, and the same `playerCount` for
            every seat.
        """
        request = build(
            v1.DealRequest,
            variant=variant,
            config=config,
            seed=seed,
            player_count=player_count,
            draw=draw,
            numbers=numbers,
            target_cards=target_cards,
            piles=piles,
            difficulty=difficulty,
            avoid_hands=avoid_hands,
            for_players=for_players,
            seat=seat,
        )
        response: v1.DealResponse = await self.call(request, timeout=timeout)
        return response

    async def deal_round(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        seed: str | None = None,
        round: int | None = None,
        after: v1.DealtRound | Mapping[str, Any] | None = None,
        draw: Mapping[str, int] | None = None,
        keep_numbers: bool | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        difficulty: v1.Difficulty | Mapping[str, Any] | None = None,
        for_players: bool | None = None,
        timeout: float | None = None,
    ) -> v1.DealRoundResponse:
        """Deals one of a seed's rounds of the numbers game. Each follows from the one before.

        variant: A numbers variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        seed: Any text, 1 to 200 characters. A play link with this seed deals the same rounds.
        round: The round to give, at most 200 on from the start or from `after`; the next one if
            absent.
        after: The round to go on from, as the last response gave it.
        draw: The split, as pile name to count. Piles left out make up the rest at random.
        keep_numbers: Whether the hand of the round before stays, while it has new targets.
        numbers: The caller's own hand, which need not be in the variant's piles. It stays in every
            round, unless the caller or the variant fixes the targets too: then it is only the first
            round's.
        targets: The caller's own targets. They stay in every round, or with `numbers` are only the
            first's.
        difficulty: Deal only rounds that are this hard. The piles are then shuffled for each round.
        for_players: Whether to leave out `piles`, `seenHands` and `seenTargets`, so that the
            response may go straight to the players. Such a round cannot be sent as `after`.
        """
        request = build(
            v1.DealRoundRequest,
            variant=variant,
            config=config,
            seed=seed,
            round=round,
            after=after,
            draw=draw,
            keep_numbers=keep_numbers,
            numbers=numbers,
            targets=targets,
            difficulty=difficulty,
            for_players=for_players,
        )
        response: v1.DealRoundResponse = await self.call(request, timeout=timeout)
        return response

    async def score_hand(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        cards: Iterable[int] | None = None,
        number: str | None = None,
        round: int | None = None,
        multiplier: int | None = None,
        neighbor_cards: Iterable[int] | None = None,
        claim: v1.Claim | Mapping[str, Any] | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ScoreHandResponse:
        """Scores one hand of Calculator Poker, and checks what a pupil claimed for it.

        variant: A variant's name; `calculator-poker` if absent.
        config: Options that override the variant's.
        cards: The cards, in the order that they were turned over.
        number: The playing number as text: "142", "38.2", "12/43".
        round: The round, from 1, which sets the presses; 1 if absent.
        multiplier: With `cards`, where the variant multiplies: the player's constant, 1 to 10,000.
        neighbor_cards: With `cards`, where the variant adds a neighbour's number: that player's
            cards.
        claim: What the pupil wrote on the recording sheet, to be checked.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ScoreHandRequest,
            variant=variant,
            config=config,
            cards=cards,
            number=number,
            round=round,
            multiplier=multiplier,
            neighbor_cards=neighbor_cards,
            claim=claim,
            language=language,
        )
        response: v1.ScoreHandResponse = await self.call(request, timeout=timeout)
        return response

    async def solve_target(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        max_alternatives: int | None = None,
        gentle: bool | None = None,
        timeout: float | None = None,
    ) -> v1.SolveTargetResponse:
        """Finds the simplest solution, or the proved nearest value, for each target.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        targets: 1 to 1,000 targets, each 1 to 1,000,000.
        max_alternatives: How many other solutions to list for each target, 0 to 100.
        gentle: Whether to give, of the equally simple solutions, the one whose steps take the least
            effort.
        """
        request = build(
            v1.SolveTargetRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            targets=targets,
            max_alternatives=max_alternatives,
            gentle=gentle,
        )
        response: v1.SolveTargetResponse = await self.call(request, timeout=timeout)
        return response

    async def validate_expression(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        target: int | None = None,
        expression: str | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ValidateExpressionResponse:
        """Marks one answer of the numbers game.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000.
        target: The target, 1 to 1,000,000.
        expression: The answer as the pupil typed it: one expression, or working in lines.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ValidateExpressionRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            target=target,
            expression=expression,
            language=language,
        )
        response: v1.ValidateExpressionResponse = await self.call(request, timeout=timeout)
        return response

    async def score_game(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        players: Iterable[v1.PokerPlayer | Mapping[str, Any]] | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ScoreGameResponse:
        """Scores a whole table of Calculator Poker, finished or part-way.

        variant: A variant's name; `calculator-poker` if absent.
        config: Options that override the variant's.
        players: The players in seat order, 1 to 500.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ScoreGameRequest, variant=variant, config=config, players=players, language=language
        )
        response: v1.ScoreGameResponse = await self.call(request, timeout=timeout)
        return response

    async def score_round(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        players: Iterable[v1.NumbersPlayer | Mapping[str, Any]] | None = None,
        gentle: bool | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.ScoreRoundResponse:
        """Marks every player's answers to a round of the numbers game.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        targets: 1 to 1,000 targets, each 1 to 1,000,000.
        players: 1 to 500 players.
        gentle: Whether the model solutions are the gentle ones, as in SolveTarget.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.ScoreRoundRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            targets=targets,
            players=players,
            gentle=gentle,
            language=language,
        )
        response: v1.ScoreRoundResponse = await self.call(request, timeout=timeout)
        return response

    async def explore_hand(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        cards: Iterable[int] | None = None,
        round: int | None = None,
        multiplier: int | None = None,
        neighbor_cards: Iterable[int] | None = None,
        timeout: float | None = None,
    ) -> v1.ExploreHandResponse:
        """Lists what a hand of Calculator Poker scores in every order of its cards.

        variant: A variant's name; `calculator-poker` if absent.
        config: Options that override the variant's.
        cards: The cards, in any order.
        round: The round, from 1; 1 if absent.
        multiplier: Where the variant multiplies: the player's constant.
        neighbor_cards: Where the variant adds a neighbour's number: that player's cards, which keep
            their order.
        """
        request = build(
            v1.ExploreHandRequest,
            variant=variant,
            config=config,
            cards=cards,
            round=round,
            multiplier=multiplier,
            neighbor_cards=neighbor_cards,
        )
        response: v1.ExploreHandResponse = await self.call(request, timeout=timeout)
        return response

    async def get_hint(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        target: int | None = None,
        level: int | None = None,
        language: str | None = None,
        working: str | None = None,
        timeout: float | None = None,
    ) -> v1.GetHintResponse:
        """Gives a hint for one target, a little more at each level.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        target: The target, 1 to 1,000,000.
        level: 1: whether it can be made, and with how many numbers. 2: which ones. 3: the next
            step. 4: all the steps. 1 if absent. Where all the numbers must be used, 1 gives the
            last operation and 2 the numbers to start with.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        working: What the pupil has typed so far, read as an answer is. Its end may be unfinished.
            Like an answer it may have 1,000 characters. Working that is longer, or wrong, gives
            `takeBack`.
        """
        request = build(
            v1.GetHintRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            target=target,
            level=level,
            language=language,
            working=working,
        )
        response: v1.GetHintResponse = await self.call(request, timeout=timeout)
        return response

    async def rate_puzzle(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        targets: Iterable[int] | None = None,
        timeout: float | None = None,
    ) -> v1.RatePuzzleResponse:
        """Rates how hard a person finds each target, as an effort and as one to five stars.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand: 1 to 8 numbers, each 0 to 10,000. At most 6 where fractions are allowed.
        targets: 1 to 1,000 targets, each 1 to 1,000,000.
        """
        request = build(
            v1.RatePuzzleRequest, variant=variant, config=config, numbers=numbers, targets=targets
        )
        response: v1.RatePuzzleResponse = await self.call(request, timeout=timeout)
        return response

    async def play_moves(
        self,
        *,
        variant: str | None = None,
        config: v1.Config | Mapping[str, Any] | None = None,
        numbers: Iterable[int] | None = None,
        target: int | None = None,
        moves: Iterable[v1.Step | Mapping[str, Any]] | None = None,
        hint: bool | None = None,
        language: str | None = None,
        timeout: float | None = None,
    ) -> v1.PlayMovesResponse:
        """Plays the moves of a numbers game in progress, and says what can still be made.

        variant: A variant's name; `ordinals` if absent.
        config: Options that override the variant's.
        numbers: The hand as dealt: 1 to 8 numbers, each 0 to 10,000. Where fractions are allowed,
            at most 6.
        target: The target, 1 to 1,000,000.
        moves: Up to 100 moves, in order. A move's `result` may be left out, and is checked if it is
            given.
        hint: Whether to suggest the next move.
        language: The language of the sentences, as a BCP 47 tag: "de", "es-MX". English if absent
            or unknown.
        """
        request = build(
            v1.PlayMovesRequest,
            variant=variant,
            config=config,
            numbers=numbers,
            target=target,
            moves=moves,
            hint=hint,
            language=language,
        )
        response: v1.PlayMovesResponse = await self.call(request, timeout=timeout)
        return response

    async def batch(
        self,
        *,
        calls: Iterable[v1.Call | Mapping[str, Any]] | None = None,
        timeout: float | None = None,
    ) -> v1.BatchResponse:
        """Makes up to 1,000 calls at once, under one work budget.

        calls: At most 1,000 calls.
        """
        request = build(v1.BatchRequest, calls=calls)
        response: v1.BatchResponse = await self.call(request, timeout=timeout)
        return response

    async def list_variants(self, *, timeout: float | None = None) -> v1.ListVariantsResponse:
        """Lists the variants that this server knows, with all their options."""
        request = build(
            v1.ListVariantsRequest,
        )
        response: v1.ListVariantsResponse = await self.call(request, timeout=timeout)
        return response
