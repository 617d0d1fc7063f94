"""What a teacher may choose in the numbers game."""

from numdeck_service.budget import Budget
from numdeck_service.classroom.activity import STAR_LEVELS, Activity, Offer
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.numbers.dealing import check_puzzle
from numdeck_service.numbers_game import NumbersGame
from numdeck_service.numbers_game.limits import MAX_FRACTION_NUMBERS, can_solve
from numdeck_service.numbers_game.options import Notation


class NumbersOffer(Offer[NumbersGame]):
    @property
    def levels(self) -> list[str]:
        named = [each.level.name.lower() for each in self.game.options.difficulties if each.level]
        return [*STAR_LEVELS, *named]

    @property
    def has_split(self) -> bool:
        return any(len(counts) > 1 for counts in self.game.draw_choices().values())

    @property
    def can_tap(self) -> bool:
        # Tapping writes lines of working, and strict notation takes only one calculation.
        return self.game.options.notation is not Notation.STRICT

    @property
    def is_for_young_children(self) -> bool:
        options = self.game.options
        adds_and_takes = set(options.step_rules.operations) <= set("+-")
        return adds_and_takes and options.targets_in_round == 1 and self.can_tap

    @property
    def has_fixed_targets(self) -> bool:
        return bool(self.game.options.fixed_targets)

    @property
    def usual_time_limit(self) -> int:
        options = self.game.options
        if options.duration:
            return int(options.duration.total_seconds())
        # At a table, a game that uses every card is a race, and a pupil alone races the clock:
        # a minute for four cards, and another for each further one.
        is_race = options.use_all and options.targets_in_round == 1
        return 60 * max(1, options.hand_size - 3) if is_race else 0

    @property
    def most_answers(self) -> int:
        return self.game.options.targets_in_round

    def check_own_puzzle(self, activity: Activity) -> None:
        numbers, targets = activity.numbers, activity.targets
        if len(numbers) == 1:
            raise PageError(400, "form.title", "form.own.one_number", sent=numbers[0])
        if not can_solve(len(numbers), self.game.options.step_rules):
            name, most = self.game.name, MAX_FRACTION_NUMBERS
            raise PageError(400, "form.title", "form.own.fractions", variant=name, most=most)
        if repeated := [target for target in targets if targets.count(target) > 1]:
            raise PageError(400, "form.title", "form.own.repeated_target", target=repeated[0])
        if activity.level and activity.is_whole_puzzle:
            raise PageError(400, "form.title", "form.own.level")

    def check_playable(self, activity: Activity, budget: Budget) -> None:
        check_puzzle(activity, budget)
