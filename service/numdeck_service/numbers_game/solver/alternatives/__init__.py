"""Other solutions that really differ. docs/alternatives.md says what counts."""

from numdeck_service.numbers_game.solver.alternatives.listing import alternatives

__all__ = ["alternatives"]
