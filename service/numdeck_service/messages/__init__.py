"""What is said to pupils and teachers.

Code never holds a sentence for them. It gives a message's ID and arguments, and `word` turns those
into text from the catalogue, `en.po`.
"""

from numdeck_service.messages.catalogue import locale, translations
from numdeck_service.messages.wording import (
    NO_ARGUMENTS,
    Arguments,
    arguments,
    combination_name,
    date,
    duration,
    fold,
    for_scripts,
    listed,
    spellings,
    times,
    word,
)

__all__ = [
    "NO_ARGUMENTS",
    "Arguments",
    "arguments",
    "combination_name",
    "date",
    "duration",
    "fold",
    "for_scripts",
    "listed",
    "locale",
    "spellings",
    "times",
    "translations",
    "word",
]
