"""What is said to pupils and teachers.

Code never holds a sentence for them. It gives a message's ID and arguments, and `word` turns those
into text in the language that `in_language` has chosen.
"""

from numdeck_service.messages.languages import ENGLISH, first_known, in_language, language
from numdeck_service.messages.vocabulary import fold, spellings
from numdeck_service.messages.wording import (
    NO_ARGUMENTS,
    Arguments,
    arguments,
    combination_name,
    date,
    decimal_mark,
    duration,
    for_scripts,
    language_names,
    listed,
    percent,
    school_notation,
    times,
    word,
)

__all__ = [
    "ENGLISH",
    "NO_ARGUMENTS",
    "Arguments",
    "arguments",
    "combination_name",
    "date",
    "decimal_mark",
    "duration",
    "first_known",
    "fold",
    "for_scripts",
    "in_language",
    "language",
    "language_names",
    "listed",
    "percent",
    "school_notation",
    "spellings",
    "times",
    "word",
]
