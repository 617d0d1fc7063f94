from numdeck_service import load_game
from numdeck_service.classroom.marking import poker_summary
from numdeck_service.classroom.marking.summary import PlayedRound, summarise
from numdeck_service.numbers_game import NumbersPlayer
from numdeck_service.poker import Claim, PlayedHand, PokerPlayer


def summary_of(targets, *answers):
    players = [NumbersPlayer(f"Pupil {at}", each) for at, each in enumerate(answers)]
    numbers = [75, 10, 7, 6, 4, 2]
    scored = load_game("ordinals").score_round(numbers, targets, players)
    return summarise(PlayedRound(numbers, scored, answers))


def test_the_hardest_target_won_the_least_of_its_points():
    summary = summary_of([85, 999_999, 274, 300], ["75+10", "", "75*4", "75*4"], ["75+10"])
    found = [(each.solution.target, each.solved, each.mean_points) for each in summary.hardest]
    assert found == [(274, 0, 0), (300, 1, 5), (85, 2, 10)]


def test_a_mistake_counts_once_in_an_answer_and_shows_its_shortest_example():
    summary = summary_of([85, 300], ["75/10", "11+12+13"], ["", "99+2"], ["75+10", "75+4+3"])
    found = [(each.answers, *each.example[:3]) for each in summary.mistakes]
    assert found == [(3, "Pupil 1", 300, "99+2"), (1, "Pupil 0", 85, "75/10")]


def test_a_missing_equals_is_one_mistake_however_many_columns_it_spoils():
    game = load_game("poker-multiples")
    hands = [PlayedHand([6, 5, 7], claim=Claim("7", game.press_root("7", 1)))]
    [sheet] = game.score_game([PokerPlayer(multiplier=7, hands=hands)]).players
    assert all("no_equals" in column.message_id for column in sheet.claim_checks[0][:2])
    summary = poker_summary.summarise([sheet.claim_checks] * 3)
    assert [(each.rows, each.column) for each in summary.mistakes] == [(3, 0)]
