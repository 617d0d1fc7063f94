"""Each response, laid out for people to read. A view bears the name of its RPC."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from numdeck import v1
from numdeck_service.cli.failures import escape_controls
from numdeck_service.cli.terminal import counted, facts, spaced, table, text
from numdeck_service.messages import combination_name
from numdeck_service.numbers_game.steps import Step
from numdeck_service.variants import DEFAULTS

Parts = Iterator[RenderableType]

_SHEET = [">Number", "Root", "Combination", ">Points"]
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")


def deal(request: v1.DealRequest, response: v1.DealResponse) -> Parts:
    about = [("Variant", request.variant or DEFAULTS["numbers"])]
    if response.seed:
        about.append(("Seed", response.seed))
    if response.HasField("poker_deal"):
        yield facts(about)
        yield ""
        yield _seats(response.poker_deal)
        return
    yield facts([*about, *_on_the_table(response.numbers_deal)])


def deal_round(request: v1.DealRoundRequest, response: v1.DealRoundResponse) -> Parts:
    dealt, variant = response.dealt_round, request.variant or DEFAULTS["numbers"]
    yield facts([("Variant", variant), ("Round", f"{dealt.round}"), *_on_the_table(dealt)])


def score_hand(request: v1.ScoreHandRequest, response: v1.ScoreHandResponse) -> Parts:
    hand = response.hand
    working = f" ({hand.base_points} + {hand.bonus_points})" if hand.bonus_points else ""
    entries = [*_entries(hand)[:-1], f"{hand.points}{working}"]
    yield facts(zip((heading.removeprefix(">") for heading in _SHEET), entries, strict=True))
    if response.HasField("claim_check"):
        check = response.claim_check
        yield ""
        yield _coloured(
            "The claim is right." if check.correct else "The claim is not right.", check.correct
        )
        yield from _mistakes(check)


def explore_hand(request: v1.ExploreHandRequest, response: v1.ExploreHandResponse) -> Parts:
    rows = [(spaced(row.cards), *_entries(row.hand)) for row in response.arrangements]
    yield table(["Cards", *_SHEET], rows)
    yield ""
    yield f"Mean: {response.mean_points:.2f} points"


def score_game(request: v1.ScoreGameRequest, response: v1.ScoreGameResponse) -> Parts:
    names = _names(response.players)
    yield facts([("Variant", request.variant or DEFAULTS["poker"])])
    for name, sheet in zip(names, response.players, strict=True):
        yield ""
        yield text(name, "bold")
        rows = [(at, *_entries(hand)) for at, hand in enumerate(sheet.hands, start=1)]
        yield table([">Round", *_SHEET], rows)
        for at, check in enumerate(sheet.claim_checks, start=1):
            if check.correct:
                yield f"Round {at}: the claim is right."
            yield from (f"Round {at}: {mistake}" for mistake in _mistakes(check))
    yield ""
    yield from _standings(response, "Winner" if response.complete else "Leader")


def solve_target(request: v1.SolveTargetRequest, response: v1.SolveTargetResponse) -> Parts:
    yield facts([("Numbers", spaced(request.numbers))])
    yield ""
    if len(response.solutions) > 1 and not request.max_alternatives:
        rows = [(s.target, _equation(s), s.numbers_used, s.points) for s in response.solutions]
        yield table([">Target", "Solution", ">Numbers", ">Points"], rows)
        return
    for index, solution in enumerate(response.solutions):
        if index:
            yield ""
        if not solution.value:
            yield f"{solution.target} cannot be made, nor can any whole number above 0."
            continue
        if not solution.exact:
            yield f"{solution.target} cannot be made. The nearest is {solution.distance} away."
        yield text(f"{solution.value} = {solution.expression}", "bold")
        yield from _working(solution.steps)
        yield f"{counted(solution.numbers_used, 'number')}, {counted(solution.points, 'point')}"
        yield from (f"or {other.expression}" for other in solution.alternatives)
        if request.max_alternatives and not solution.alternatives:
            yield "There is no other way."


def rate_puzzle(request: v1.RatePuzzleRequest, response: v1.RatePuzzleResponse) -> Parts:
    yield facts([("Numbers", spaced(request.numbers))])
    yield ""
    rows = [
        (each.target, each.effort or "", "*" * each.stars or "cannot be made")
        for each in response.ratings
    ]
    yield table([">Target", ">Effort", "Stars"], rows)


def validate_expression(
    request: v1.ValidateExpressionRequest, response: v1.ValidateExpressionResponse
) -> Parts:
    verdict = response.verdict
    points = counted(verdict.points, "point")
    if verdict.valid:
        yield _coloured(f"{_outcome(verdict).capitalize()}: {points}", verdict.exact)
        yield from _working(verdict.steps)
    else:
        yield _coloured(f"Not a legal answer: {points}", False)
    for fault in _faults(verdict):
        yield ""
        yield fault.message
        yield from _underlined(request.expression, fault)


def get_hint(request: v1.GetHintRequest, response: v1.GetHintResponse) -> Parts:
    yield f"Hint {request.level or 1} of {response.levels}: {response.text}"
    if response.take_back.HasField("problem"):
        yield ""
        yield response.take_back.problem.message
        yield from _underlined(request.working, response.take_back.problem)


def play_moves(request: v1.PlayMovesRequest, response: v1.PlayMovesResponse) -> Parts:
    position = response.position
    yield from _working(position.steps)
    if position.HasField("problem"):
        yield _coloured(f"Move {len(position.steps) + 1} is not legal.", False)
        yield position.problem.message
    about = [("On the table", ", ".join(position.remaining)), ("Points", f"{position.points}")]
    if position.HasField("next_move"):
        label = "Next move" if position.reachable else "To come nearest"
        about.append((label, _working([position.next_move])[0].strip()))
    yield facts(about)
    yield _coloured(_outlook(request.target, position), position.reachable)


def score_round(request: v1.ScoreRoundRequest, response: v1.ScoreRoundResponse) -> Parts:
    for name, sent, sheet in zip(
        _names(response.players), request.players, response.players, strict=True
    ):
        yield text(name, "bold")
        answers = zip(
            request.targets, chain(sent.expressions, repeat("")), sheet.verdicts, strict=False
        )
        marks = [(target, answer, v.points, _reason(v)) for target, answer, v in answers]
        yield table([">Target", "Answer", ">Points", "Mark"], marks)
        yield ""
    yield text("Model solutions", "bold")
    rows = [(s.target, _equation(s), s.points) for s in response.solutions]
    yield table([">Target", "Solution", ">Points"], rows)
    yield ""
    yield from _standings(response, "Winner")
    yield f"Best possible: {response.best_possible}"


def _seats(dealt: v1.PokerDeal) -> RenderableType:
    rounds = range(1, len(dealt.presses) + 1)
    rows: list[list[object]] = [["Presses", *dealt.presses]]
    for seat, player in enumerate(dealt.players, start=dealt.seat + 1):
        hands = [spaced(hand.cards) for hand in player.hands]
        hands += [""] * (len(rounds) - len(hands))
        rows.append([f"Player {seat}", *(cards or "the sum" for cards in hands)])
    return table(["", *(f"Round {number}" for number in rounds)], rows)


def _entries(hand: v1.Hand) -> list[object]:
    """A row of the recording sheet, with the combination's digits picked out."""
    if not hand.number:
        return ["", "", "absent", hand.points]
    root = text(hand.display)
    for position in hand.positions:
        root.stylize("bold green", position, position + 1)
    return [hand.number, root, combination_name(v1.Combination.Name(hand.combination)), hand.points]


def _mistakes(check: v1.ClaimCheck) -> list[str]:
    columns = check.number, check.display, check.combination, check.points
    return [column.message for column in columns if column.mark == v1.Mark.MARK_WRONG]


def _coloured(words: str, is_right: bool) -> Text:
    return text(words, "bold green" if is_right else "bold yellow")


def _names(sheets: Sequence[v1.RecordingSheet | v1.MarkedSheet]) -> list[str]:
    return [sheet.name or f"Player {seat}" for seat, sheet in enumerate(sheets, start=1)]


def _standings(response: v1.ScoreGameResponse | v1.ScoreRoundResponse, title: str) -> Parts:
    sheets: Sequence[v1.RecordingSheet | v1.MarkedSheet] = response.players
    names = _names(sheets)
    rows = [(sheet.rank, name, sheet.total) for name, sheet in zip(names, sheets, strict=True)]
    yield table([">Rank", "Player", ">Total"], sorted(rows, key=lambda row: row[0]))
    yield ""
    winners = [names[seat] for seat in response.winners]
    yield f"{title}{'s' if winners[1:] else ''}: {', '.join(winners)}"


def _equation(solution: v1.Solution) -> str:
    nearest = f" = {solution.value}, the nearest" if solution.value else "none"
    return solution.expression + ("" if solution.exact else nearest)


def _outlook(target: int, position: v1.Position) -> str:
    if position.solved:
        return f"{target} is made."
    if position.reachable:
        return f"{target} can be made in {counted(position.moves_left, 'move')}."
    if position.HasField("undo_count"):
        return f"{target} can no longer be made. Take back {counted(position.undo_count, 'move')}."
    return f"{target} cannot be made from this hand."


def _working(steps: Sequence[v1.Step]) -> list[str]:
    return [f"  {Step(step.left, step.operator, step.right, step.result)}" for step in steps]


def _on_the_table(dealt: v1.NumbersDeal | v1.DealtRound) -> Iterator[tuple[str, str]]:
    yield "Numbers", spaced(dealt.numbers)
    yield from ((f"Cards {spaced(s.cards)}", spaced(s.targets)) for s in dealt.target_sets)
    if not dealt.target_sets:
        yield "Targets" if dealt.targets[1:] else "Target", spaced(dealt.targets)
    if dealt.HasField("time_limit"):
        minutes, seconds = divmod(dealt.time_limit.ToSeconds(), 60)
        yield "Time", f"{minutes}:{seconds:02}"


def _faults(verdict: v1.Verdict) -> list[v1.Problem | v1.Advice]:
    return [*verdict.problems, *verdict.advice]


def _reason(verdict: v1.Verdict) -> str:
    faults = " ".join(fault.message for fault in _faults(verdict))
    return ". ".join(filter(None, [_outcome(verdict), faults])) if verdict.valid else faults


def _outcome(verdict: v1.Verdict) -> str:
    if verdict.exact:
        return f"makes {verdict.result} exactly"
    away = f", {verdict.distance} away" if verdict.HasField("distance") else ""
    return f"makes {verdict.result}{away}"


def _underlined(answer: str, problem: v1.Problem | v1.Advice) -> Iterator[str]:
    """The line of the answer where a problem starts, with a mark under its place."""
    start = min(problem.start, len(answer.rstrip("\r\n")))
    line = next(f for f in _LINE.finditer(answer) if start < f.end() or f.end() == len(answer))
    written = line[0].rstrip("\r\n")
    if written.strip():
        before = written[: start - line.start()]
        marked = written[len(before) : problem.end - line.start()]
        yield f"  {written}"
        indent, width = (cell_len(escape_controls(part)) for part in (before, marked))
        yield f"  {' ' * indent}{'^' * max(width, 1)}"
