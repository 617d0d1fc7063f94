"""ScoreHand, ScoreGame and ExploreHand."""

from itertools import zip_longest
from statistics import fmean

from numdeck import v1
from numdeck_service import standings
from numdeck_service.api.limits import MAX_PLAYERS, check_text
from numdeck_service.api.work import Work
from numdeck_service.checks import check_list, check_range
from numdeck_service.errors import InvalidError, inside, one_of
from numdeck_service.poker import claims, game, hands, playing_number
from numdeck_service.poker.options import Combination, Neighbor, PokerOptions
from numdeck_service.poker.playing_number import PlayingNumber

_CODES = {member: v1.Combination.Value(member.value) for member in Combination}
_COMBINATIONS = {code: member for member, code in _CODES.items()}
_MARKS = {mark: v1.Mark.Value(f"MARK_{mark.name}") for mark in claims.Mark}
_MOST_PLAYERS_IN_A_LIGHT_GAME = 6
_MOST_CARDS_IN_A_LIGHT_TABLE = 4

HandRequest = v1.ScoreHandRequest | v1.ExploreHandRequest


def score_hand(request: v1.ScoreHandRequest, work: Work) -> v1.ScoreHandResponse:
    options = work.poker(request)
    round_number = _round(options, request)
    card_number = None
    if request.HasField("number"):
        if request.cards or request.neighbor_cards or request.HasField("multiplier"):
            allowed = "is the playing number: send it without cards, neighborCards or multiplier"
            raise InvalidError("number", allowed, request.number)
        number = playing_number.read(options.calculator, request.number)
    elif request.cards:
        card_number, neighbors, multiplier = _read_cards(options, request, round_number)
        number = hands.play(options, card_number, neighbors, multiplier)
    else:
        raise InvalidError("cards", "is needed, or else number")

    hand = hands.score_hand(options, number, round_number)
    response = v1.ScoreHandResponse()
    _write_hand(response.hand, hand)
    if request.HasField("claim"):
        check = claims.check_claim(options, hand, _claim(request.claim), card_number)
        response.claim_check.CopyFrom(_claim_check(check))
    return response


def explore_hand(request: v1.ExploreHandRequest, work: Work) -> v1.ExploreHandResponse:
    options = work.poker(request)
    round_number = _round(options, request)
    _, neighbors, multiplier = _read_cards(options, request, round_number)
    table = hands.what_if(options, request.cards, round_number, neighbors, multiplier)
    response = v1.ExploreHandResponse(mean_points=fmean(hand.score.points for _, hand in table))
    for cards, hand in table:
        _write_hand(response.arrangements.add(cards=cards).hand, hand)
    return response


def score_game(request: v1.ScoreGameRequest, work: Work) -> v1.ScoreGameResponse:
    options = work.poker(request)
    check_list("players", request.players, 1, MAX_PLAYERS)
    players = []
    for seat, sent in enumerate(request.players):
        with inside(f"players[{seat}]"):
            players.append(_player(options, sent))

    response = v1.ScoreGameResponse()
    for seat, scored in enumerate(game.score_game(options, players)):
        work.budget.check()
        with inside(f"players[{seat}]"):
            response.players.append(_sheet(options, request.players[seat], players[seat], scored))
    totals = [sheet.total for sheet in response.players]
    for sheet, rank in zip(response.players, standings.ranks(totals), strict=True):
        sheet.rank = rank
    response.winners.extend(standings.winners(totals))
    response.complete = all(len(sheet.hands) == len(options.presses) for sheet in response.players)
    return response


def game_is_heavy(request: v1.ScoreGameRequest, work: Work) -> bool:
    return len(request.players) > _MOST_PLAYERS_IN_A_LIGHT_GAME


def explore_is_heavy(request: v1.ExploreHandRequest, work: Work) -> bool:
    return len(request.cards) > _MOST_CARDS_IN_A_LIGHT_TABLE


def _round(options: PokerOptions, request: HandRequest) -> int:
    if not request.HasField("round"):
        return 1
    return check_range("round", request.round, 1, len(options.presses))


def _multiplier(options: PokerOptions, sent: HandRequest | v1.PokerPlayer) -> int | None:
    multiplier = sent.multiplier if sent.HasField("multiplier") else None
    playing_number.check_multiplier(options, multiplier)
    return multiplier


def _read_cards(
    options: PokerOptions, request: HandRequest, round_number: int
) -> tuple[PlayingNumber, PlayingNumber | None, int | None]:
    """The card number, the neighbour's, and the multiplier."""
    if options.is_sum(round_number):
        allowed = "cannot be played in round 3, which is the sum of the first two playing numbers"
        raise InvalidError("cards", allowed, request.cards)
    card_number = playing_number.form(options, request.cards[:])
    neighbors = None
    if options.neighbor is not Neighbor.NONE:
        if not request.neighbor_cards:
            raise InvalidError("neighborCards", "is needed, since this variant adds a neighbor's")
        neighbors = playing_number.form(options, request.neighbor_cards, "neighborCards")
    elif request.neighbor_cards:
        allowed = "needs a variant that adds them: poker-neighbor, or config.poker.neighbor"
        raise InvalidError("neighborCards", allowed, request.neighbor_cards)
    return card_number, neighbors, _multiplier(options, request)


def _player(options: PokerOptions, sent: v1.PokerPlayer) -> game.Player:
    check_text("name", sent.name)
    check_list("hands", sent.hands, 0, len(options.presses))
    card_numbers = []
    for index, played in enumerate(sent.hands):
        with inside(f"hands[{index}]"):
            card_numbers.append(_card_number(options, played, index + 1))
    # A player who has been absent throughout needs no multiplier.
    excused = not any(card_numbers) and not sent.HasField("multiplier")
    return game.Player(card_numbers, None if excused else _multiplier(options, sent))


def _card_number(
    options: PokerOptions, played: v1.PlayedHand, round_number: int
) -> PlayingNumber | None:
    typed = played.HasField("card_number")
    if not played.cards and not typed:
        return None
    if options.is_sum(round_number):
        field = "cardNumber" if typed else "cards"
        raise InvalidError(field, "cannot be played in round 3, which is a sum of the first two")
    if not typed:
        return playing_number.form(options, played.cards)
    if played.cards:
        raise InvalidError("cardNumber", "cannot go with cards", played.card_number)
    return playing_number.read(options.calculator, played.card_number, "cardNumber")


def _sheet(
    options: PokerOptions,
    sent: v1.PokerPlayer,
    player: game.Player,
    scored: list[hands.Hand | None],
) -> v1.RecordingSheet:
    sheet = v1.RecordingSheet(name=sent.name)
    rows = zip_longest(scored, sent.hands, player.card_numbers)
    for index, (hand, played, card_number) in enumerate(rows):
        check = claims.ClaimCheck()
        if played is not None and played.claim.ListFields():
            with inside(f"hands[{index}]"):
                if hand is None:
                    raise InvalidError("claim", "needs cards or cardNumber to be checked against")
                check = claims.check_claim(options, hand, _claim(played.claim), card_number)
        row = sheet.hands.add(combination=v1.Combination.COMBINATION_NONE)
        if hand:
            _write_hand(row, hand)
        sheet.claim_checks.append(_claim_check(check))
    sheet.total = sum(hand.points for hand in sheet.hands)
    return sheet


def _write_hand(written: v1.Hand, hand: hands.Hand) -> None:
    written.number = hand.number.text
    written.display = hand.root.display
    combination, _, written.base_points, written.bonus_points, written.points = hand.score
    written.combination = _CODES[combination]
    written.positions.extend(hand.positions)


def _claim(sent: v1.Claim) -> claims.Claim:
    if sent.combination and sent.combination not in _COMBINATIONS:
        allowed = f"must be {one_of(Combination, '')}"
        raise InvalidError("claim.combination", allowed, sent.combination)
    return claims.Claim(
        check_text("claim.number", sent.number),
        check_text("claim.display", sent.display),
        _COMBINATIONS.get(sent.combination),
        sent.points if sent.HasField("points") else None,
    )


def _claim_check(check: claims.ClaimCheck) -> v1.ClaimCheck:
    columns = {
        name: v1.ColumnCheck(mark=_MARKS[column.mark], message=column.message)
        for name, column in check._asdict().items()
    }
    return v1.ClaimCheck(correct=check.correct, **columns)
