"""Long lists in a sentence."""

from collections.abc import Iterable

from numdeck_service import messages

MOST_LISTED = 20


def first_few(items: Iterable[object]) -> str:
    """Columns, targets or names as a list in a sentence, of bounded length."""
    every = list(items)
    if len(every) <= MOST_LISTED:
        return messages.listed(every)
    first = ", ".join(map(str, every[:MOST_LISTED]))
    return messages.word("mark.and_more", items=first, count=len(every) - MOST_LISTED)
