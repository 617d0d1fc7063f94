from itertools import zip_longest

from numdeck_service import load_game
from numdeck_service.classroom.games.numbers.marked import MarkedAnswer
from numdeck_service.classroom.games.numbers.summary import summarise
from numdeck_service.classroom.games.poker import report as poker_report
from numdeck_service.poker import Claim, PlayedHand, PokerPlayer


def summary_of(targets, *sheets):
    game, numbers = load_game("ordinals"), (75, 10, 7, 6, 4, 2)
    return summarise(
        (f"Pupil {at}", MarkedAnswer(numbers, best, text, game.mark(text, numbers, best.target)))
        for at, sheet in enumerate(sheets)
        for best, text in zip_longest(game.solve(numbers, targets), sheet, fillvalue="")
    )


def test_the_hardest_target_won_the_least_of_its_points():
    summary = summary_of([85, 999_999, 274, 300], ["75+10", "", "75*4", "75*4"], ["75+10"])
    found = [(each.solution.target, each.solved, each.mean_points) for each in summary.hardest]
    assert found == [(274, 0, 0), (300, 1, 5), (85, 2, 10)]


def test_a_mistake_counts_once_in_an_answer_and_shows_its_shortest_example():
    summary = summary_of([85, 300], ["75/10", "11+12+13"], ["", "99+2"], ["75+10", "75+4+3"])
    found = [(each.answers, each.title, each.example.answer.text) for each in summary.mistakes]
    assert found == [
        (3, "A number that is not in the hand", "99+2"),
        (1, "A division with a remainder", "75/10"),
    ]


def test_advice_is_a_mistake_and_a_blank_or_an_unread_answer_is_none():
    summary = summary_of([474], ["75+4*6"], [""], ["75+"], ["4+75*6"])
    assert [(each.answers, each.title) for each in summary.mistakes] == [(2, "Forgotten brackets")]
    assert [(name, answer.text) for name, answer in summary.unread] == [("Pupil 2", "75+")]


def test_a_missing_equals_is_one_mistake_however_many_columns_it_spoils():
    game = load_game("poker-multiples")
    hands = [PlayedHand([6, 5, 7], claim=Claim("7", game.press_root("7", 1)))]
    [sheet] = game.score_game([PokerPlayer(multiplier=7, hands=hands)]).players
    assert all("no_equals" in column.message_id for column in sheet.claim_checks[0][:2])
    summary = poker_report.summarise([sheet.claim_checks] * 3)
    assert [(each.rows, each.column) for each in summary.mistakes] == [(3, 0)]
