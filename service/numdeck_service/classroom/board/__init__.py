"""The board: a play link's rounds on a projector, with a code by which pupils join."""
