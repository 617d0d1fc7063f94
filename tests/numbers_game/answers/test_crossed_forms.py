"""The documented ways of writing, crossed with each other in each language."""

import itertools
import random
import re
from typing import NamedTuple

import pytest

from numdeck_service.numbers_game.answers import mark
from tests.numbers_game.answers.test_forms import HAND, TWENTY_FOUR, WHOLE


class Language(NamedTuple):
    words: str
    """For + - * / and =."""
    joining_words: list[str]
    step: str
    labels: list[str]
    before: list[str]
    after: list[str]
    thousands: str
    decimal_mark: str


LANGUAGES = {
    "en": Language(
        "plus|take away|times|divided by|is",
        [" then ", " and ", ", so ", ". Then "],
        "Step {}: ",
        ["Answer: ", "So my answer is "],
        ["I did ", "First, ", "Here's my go: "],
        [" (1 away)", ", closest I could get", " 1 off", " - easy!"],
        ",",
        ".",
    ),
    "de": Language(
        "plus|minus|mal|geteilt durch|ergibt",
        [" dann ", " und ", ", also ", ". Danach "],
        "Schritt {}: ",
        ["Lösung: ", "Die Antwort lautet "],
        ["Ich rechne ", "Zuerst ", "Mein Weg: "],
        [" (1 daneben)", ", näher geht es nicht", ". Geschafft!"],
        ".",
        ",",
    ),
    "es": Language(
        "más|menos|por|entre|son",
        [" luego ", " y ", ", entonces ", ". Después "],
        "Paso {}: ",
        ["Respuesta: ", "La solución es "],
        ["Hice ", "Primero ", "Lo hice así: "],
        [" (me falta 1)", ", lo más cerca que pude", " ¡fácil!"],
        ".",
        ",",
    ),
    "fr": Language(
        "plus|moins|fois|divisé par|égale",
        [" puis ", " et ", ", donc ", ". Ensuite "],
        "Étape {} : ",
        ["Réponse : ", "Le résultat est "],
        ["J'ai fait ", "D'abord ", "Voilà : "],
        [" (à 1 près)", ", c'est le plus proche", " peut-être"],
        "\u202f",
        ",",
    ),
}
SIGNS = ["+|-|*|/|=", " + | − | × | ÷ | = ", "+|-|·|:|=", r"+|-|\times |\div |=", "+|-|x|/| → "]
JOINTS = ["\n", ".\n", "; ", ", ", ". ", " ", " " * 6, " => ", "、"]
NUMBERINGS = ["", "{}) ", "{}. ", "({}) ", "{}: ", "• ", "- ", "* "]

# Each has its steps, their summary, its hand and its rules. {T} parts thousands, {D} a decimal.
WORKINGS = [
    (["75*4=300", "300-6=294"], "75*4-6=294", HAND, WHOLE),
    (["6+4=10", "75*2=150", "150-10=140"], "75*2-(6+4)=140", HAND, WHOLE),
    (["75*10=750", "750*2=1{T}500", "1{T}500/4=375"], "75*10*2/4=375", HAND, WHOLE),
    (["1/5=0{D}2", "5-0{D}2=4{D}8", "4{D}8*5=24"], "(5-1/5)*5=24", [1, 5, 5, 5], TWENTY_FOUR),
]


def choices(language):
    """Each choice that a writer makes, with its options."""
    return [
        WORKINGS,
        [*SIGNS, "|".join(f" {word} " for word in language.words.split("|"))],
        [*JOINTS, *language.joining_words],
        [*NUMBERINGS, language.step],
        [None, "", *language.labels],
        ["", '"', *language.before],
        ["", ".", "!", " :)", " 👍", *language.after],
    ]


def write(language, working, signs, joint, numbering, label, before, after):
    steps, summary, _, _ = working
    spelt = str.maketrans(dict(zip("+-*/=", signs.split("|"), strict=True)))
    lines = [numbering.format(at) + step.translate(spelt) for at, step in enumerate(steps, 1)]
    text = before + "\n" * bool(before and numbering) + joint.join(lines)
    if label is not None:
        text += f"\n{label}{summary.translate(spelt)}"
    return (text + after).format(T=language.thousands, D=language.decimal_mark)


def crossings(rng, options):
    """Every pair of options of two choices, with the other choices made at random."""
    for first, second in itertools.combinations(range(len(options)), 2):
        for pair in itertools.product(options[first], options[second]):
            chosen = [rng.choice(each) for each in options]
            chosen[first], chosen[second] = pair
            yield chosen


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_two_forms_work_together(language):
    wrong = []
    for working, *style in crossings(random.Random(1), choices(language)):
        _, summary, hand, rules = working
        text = write(language, working, *style)
        is_ambiguous = re.search(r"→ \d[\d.,\u202f]* +[-*•] \d", text)  # it reads as a calculation
        if not is_ambiguous and mark(text, hand, rules).result != int(summary.partition("=")[2]):
            wrong.append(text)
    assert wrong == []
