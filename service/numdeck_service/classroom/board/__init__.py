"""The board: a link's rounds on a projector, a code by which pupils join, and a scoreboard."""
