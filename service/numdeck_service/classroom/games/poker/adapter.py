"""All that the pages need to know of Calculator Poker."""

from numdeck_service.classroom.games.poker import wording
from numdeck_service.classroom.games.poker.board import PokerPresenter
from numdeck_service.classroom.games.poker.comment import PokerComment
from numdeck_service.classroom.games.poker.offer import PokerOffer
from numdeck_service.classroom.games.poker.play import PokerController
from numdeck_service.classroom.games.poker.printing import PokerPrinter
from numdeck_service.classroom.games.poker.progress import PokerProgress
from numdeck_service.classroom.games.poker.report import PokerReport
from numdeck_service.classroom.games.poker.scoreboard import PokerScorer
from numdeck_service.poker import Combination, Mark
from numdeck_service.poker.options import Calculator, Neighbor, NumberForm

PARTS = (
    PokerOffer,
    PokerProgress,
    PokerController,
    PokerComment,
    PokerReport,
    PokerPrinter,
    PokerPresenter,
    PokerScorer,
)
TEMPLATE_GLOBALS = {
    "poker_wording": wording,
    **{kind.__name__: kind for kind in (Calculator, Combination, Mark, Neighbor, NumberForm)},
}
