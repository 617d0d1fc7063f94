from numdeck_service import load_game
from numdeck_service.classroom.marking.summary import PlayedRound, summarise
from numdeck_service.numbers_game import NumbersPlayer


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
