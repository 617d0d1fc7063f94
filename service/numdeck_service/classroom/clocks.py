"""How long a round lasts in competition."""

from numdeck_service.numbers_game import NumbersGame
from numdeck_service.variants import AnyGame

# Not in the presets, since the API's deal for a seed holds its time limit and never changes.
_SECONDS_IF_UNTIMED = {"twenty-four": 60, "krypto": 120}


def usual_time_limit(game: AnyGame) -> int:
    """The whole seconds on a variant's own clock, or 0 if it has none."""
    if not isinstance(game, NumbersGame):
        return 0
    duration = game.options.duration
    return int(duration.total_seconds()) if duration else _SECONDS_IF_UNTIMED.get(game.name, 0)
