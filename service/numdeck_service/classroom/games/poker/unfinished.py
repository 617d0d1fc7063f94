"""A row that the clock has cut short, and what its columns held when they were last complete.

The page never says whether a column is right until its row is final. So an earlier entry counts
only if the present one goes back over it or is unfinished, or a pupil could try each in turn.
"""

import re

from numdeck_service.classroom.games.poker.progress import SheetRow

_OPEN_SIGN = r"[-+−*×/÷(=]\s*$"
_LAST_STEP = re.compile(rf"\s*(=[^=]*$|[-+−*×/÷][\d\s.,]*$|{_OPEN_SIGN})")


def earlier_rows(row: SheetRow, erased: SheetRow) -> list[SheetRow]:
    """The row without each column's last step, and the row with what was being erased."""
    shortened = {name: _LAST_STEP.sub("", text, count=1) for name, text in row}
    restored = {name: text for name, text in erased if _is_rewriting(getattr(row, name), text)}
    return [row.model_copy(update=shortened), row.model_copy(update=restored)]


def _is_rewriting(text: str, erased: str) -> bool:
    return erased.startswith(text.strip()) or bool(re.search(_OPEN_SIGN, text))
