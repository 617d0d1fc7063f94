"""What the two game classes share."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from numdeck_service.options import GameOptions

OptionsType = TypeVar("OptionsType", bound=GameOptions, covariant=True)


@dataclass(frozen=True, eq=False)
class Game(Generic[OptionsType]):
    """A game under one variant's rules. It holds no state, so threads may share it."""

    kind: ClassVar[str]
    """Either "numbers" or "poker": the heading of its options in a file or a request."""

    name: str
    """The variant's name."""
    description: str = field(repr=False)
    options: OptionsType = field(repr=False)

    def with_options(self, /, **options: Any) -> Self:
        """The same game with some options changed. Raises InvalidError if they do not fit."""
        return replace(self, options=self.options.overridden(options))
