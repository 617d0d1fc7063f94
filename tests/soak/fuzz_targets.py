"""What `make fuzz` feeds. Each target takes bytes, and raises only if it has found a fault."""

import json
import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from numdeck_service import variants
from numdeck_service.errors import InvalidError
from numdeck_service.numbers_game import answers
from numdeck_service.numbers_game.answers import words
from numdeck_service.numbers_game.steps import StepRules
from numdeck_service.poker import playing_number
from numdeck_service.poker.options import Calculator
from tests.numbers_game.answers.writing import replay

HANDS = ([75, 10, 7, 6, 4, 2], [1, 1, 2, 2, 3, 3, 4, 4], [3, 3, 8, 8], [10_000, 1000, 1])
CALCULATORS = list(Calculator)


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: list[bytes]
    words: list[str]
    """Pieces of its language that a fuzzer would be slow to guess."""
    longest: int


def split(sent):
    """The first byte chooses the options, and the rest is the text."""
    return sent[0] if sent else 0, sent[1:].decode(errors="replace")


def mark_an_answer(sent):
    choice, text = split(sent)
    rules = StepRules(bool(choice & 1), bool(choice & 2), bool(choice & 4))
    hand = HANDS[choice >> 4 & 3]
    marking = answers.mark(text, hand, rules, strict=bool(choice & 8), target=24)

    assert (marking.result is None) == bool(marking.problems)
    assert marking.problems or marking.result in replay(marking.steps, hand)
    assert marking.numbers_used <= len(hand)
    assert len(marking.problems) <= 10
    for problem in [*marking.problems, *marking.advice]:
        assert 0 <= problem.start <= problem.end <= len(text)
        assert problem.message.encode()


def read_a_number(sent):
    choice, text = split(sent)
    calculator = CALCULATORS[choice % len(CALCULATORS)]
    try:
        number = playing_number.read(calculator, text)
    except InvalidError as refusal:
        str(refusal).encode()  # or it could not be sent
        return
    assert 0 < number.value < 10**8
    assert playing_number.read(calculator, number.text) == number


def load_variants(sent):
    """Up to three files, parted by a line that ends in 0xFF, so that they can extend each other."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in zip("abc", sent.split(b"\xff\n"), strict=False):
            suffix = ".json" if b"{" in content[:8] else ".toml"
            Path(folder, name + suffix).write_bytes(content)
        try:
            catalogue = variants.Catalogue.load(Path(folder))
        except variants.VariantFileError as refusal:
            assert str(refusal).startswith(folder)  # noqa: PT017 (either outcome is right)
            return
    for variant in catalogue:
        assert catalogue.find(variant.name) is variant
        assert (variant.name + variant.description).encode()


def variant_seeds():
    seeds = [b'extends = "b"\n[poker]\npresses = [1, 2]\n\xff\n{"poker": {"cardsPerHand": 4}}']
    for preset in files(variants).joinpath("presets").iterdir():
        lines = preset.read_bytes().splitlines(keepends=True)
        unnamed = b"".join(line for line in lines if not line.startswith(b"name"))
        seeds += [preset.read_bytes(), unnamed]
        seeds.append(json.dumps(variants.files.parse(unnamed, ".toml")).encode())
    return seeds


def schema_words(part):
    """Every option name and enum value in the variant schema."""
    if isinstance(part, dict):
        yield from part.get("properties", ())
        yield from map(str, part.get("enum", ()))
    if isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from schema_words(inner)


ODD_CHARACTERS = [*"×÷−²½٣７．⁄\u200b\u202e\ufe0f\xa0\u2028🟰"]
ANSWERS = [
    "\x00(75 - 7) * 4 + 2",
    "\x0075 − 7 = 68 × 4 = 272 + 2 = 274",
    "\x0075-7=68\n68x4=272; 272+2=\n274",
    "\x238 / (3 - 8 / 3)",
    "\x14[1 + 1](2 + 2){3 * 3}, 4 : 4",
    "\x3810,000 / 1 000 - -1.0",
    "\x001) 75*4=300 2) -6=294!\nAnswer: 75 xx 4 - 6",
    "\x00Paso 1: 10 por 7 son 70 y luego 70·4 → 280 280-6=274、274。",
    "\x123/4=0,75; 2+0.75=2 3/4; 1/2=½; 2¾+½",
    "\x00" r"\[ \frac{75\cdot4}{10} &= \boxed{30} \\ 6\left(30+2\right) \]",
]
ANSWER_WORDS = [
    *ODD_CHARACTERS,
    *words.meanings(),
    "Answer:",
    "Step 2:",
    *"→、①",
    r"\frac",
    r"\text{",
]
NUMBERS = ["\x00142", "\x01 38,2 ", "\x0212/43", "\x00٣٨٫٢", "\x011,000", "\x020.0000001"]
ODD_VALUES = ["inf", "nan", "1e999", "null", "true", "[]", "{}", "1979-05-27", "\\ud800", "-1"]

TARGETS = {
    "answers": Target(mark_an_answer, [a.encode() for a in ANSWERS], ANSWER_WORDS, 1200),
    "numbers": Target(read_a_number, [n.encode() for n in NUMBERS], ODD_CHARACTERS, 120),
    "variants": Target(
        load_variants,
        variant_seeds(),
        sorted({*schema_words(variants.json_schema()), *ODD_VALUES}),
        4096,
    ),
}
