"""All that the pages need to know of the numbers game."""

from numdeck_service.classroom.games.numbers import wording
from numdeck_service.classroom.games.numbers.board import NumbersPresenter
from numdeck_service.classroom.games.numbers.comment import NumbersComment
from numdeck_service.classroom.games.numbers.offer import NumbersOffer
from numdeck_service.classroom.games.numbers.play import NumbersController
from numdeck_service.classroom.games.numbers.printing import NumbersPrinter
from numdeck_service.classroom.games.numbers.progress import NumbersProgress
from numdeck_service.classroom.games.numbers.report import NumbersReport
from numdeck_service.classroom.games.numbers.scoreboard import NumbersScorer

PARTS = (
    NumbersOffer,
    NumbersProgress,
    NumbersController,
    NumbersComment,
    NumbersReport,
    NumbersPrinter,
    NumbersPresenter,
    NumbersScorer,
)
TEMPLATE_GLOBALS = {"numbers_wording": wording}
