"""The catalogues and the code agree, and the pages say nothing that is not in them."""

import ast
import re
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import jinja2
import pytest
from jinja2 import nodes

import numdeck_service
from numdeck_service import messages
from numdeck_service.classroom.errors import PageError
from numdeck_service.classroom.games.numbers.answer_sheet import HintForm
from numdeck_service.classroom.games.numbers.marked import UNREADABLE
from numdeck_service.classroom.games.numbers.play import PileForm
from numdeck_service.classroom.games.poker.play import MultiplierForm, OrderForm, RootForm
from numdeck_service.classroom.games.poker.progress import SheetRow
from numdeck_service.classroom.gradebook import CountedAttempt, Outcome
from numdeck_service.classroom.lti.assignment import Assignment
from numdeck_service.classroom.marking.form import MarkForm
from numdeck_service.classroom.marking.register import ID_KINDS
from numdeck_service.classroom.play.open import Link
from numdeck_service.classroom.printing.order import PrintOrder
from numdeck_service.messages.languages import TAGS, read_catalogue
from numdeck_service.numbers_game.answers import ProblemCode
from numdeck_service.numbers_game.options import Level
from numdeck_service.poker import Combination
from numdeck_service.poker.options import Calculator
from numdeck_service.variants import Catalogue
from tests.classroom.course import sealed_play
from tests.classroom.seat import Seat, answers, text_of

SOURCE = Path(numdeck_service.__file__).parent
TEMPLATES = sorted((SOURCE / "classroom").rglob("*.html"))
SCRIPTS = sorted((SOURCE / "classroom").rglob("*.js"))

CATALOGUES = {tag: read_catalogue(tag) for tag in TAGS}
TEXTS_BY_TAG = {
    tag: {
        each.id[0] if each.pluralizable else each.id: (
            each.string if each.pluralizable else [each.string]
        )
        for each in catalogue
        if each.id
    }
    for tag, catalogue in CATALOGUES.items()
}
TEXTS = TEXTS_BY_TAG["en"]
PLURALS = {each.id[0] for each in CATALOGUES["en"] if each.pluralizable}
every_language = pytest.mark.parametrize("tag", TAGS)
SECTIONS = {message_id.partition(".")[0] for message_id in TEXTS}

# The functions that take IDs, and then their arguments by name.
TAKE_IDS = {"word", "PageError", "ProblemKind", "form", "not_set_up", "unsupported"}
TAKE_IDS |= {"_advice", "_wrong"}
TAKE_IDS |= {"FileError", "UnclearError", "__init__"}
# How the IDs that are built from a value can end. A form's are found by filling it in wrongly.
MISCOPIED = [
    "leading_zero",
    "decimal_point",
    "wrong_order",
    "too_few_digits",
    "too_many_digits",
    "wrong",
]
ENDINGS = {
    "claim.number.": [*MISCOPIED, "cards_alone", "no_equals"],
    "claim.display.": MISCOPIED,
    "claim.combination.": ["follows", "no_equals", "not_best", "overlooked", "wrong"],
    "claim.points.": [
        "follows",
        "no_equals",
        "bonus_forgotten",
        "wrong_bonus",
        "no_bonus",
        "wrong",
    ],
    "print.calculator.": [each.name.lower() for each in Calculator],
    "print.choose.calculator.": [each.name.lower() for each in Calculator],
    "combination.": [each.name.lower() for each in Combination],
    "play.counts.": list(CountedAttempt),
    "play.has_grade.": list(CountedAttempt),
    "play.grade.": [each.name.lower() for each in Outcome],
    "play.advice.": [each.name.lower() for each in Outcome if each.can_be_resent],
    "mark.mistake.": [
        *(each.name.lower() for each in set(ProblemCode) - UNREADABLE),
        *(each.removeprefix("advice.") for each in TEXTS if each.startswith("advice.")),
    ],
    "mark.note.attempts.": list(CountedAttempt),
    "mark.took.": [each.name.lower() for each in ID_KINDS],
    "level.": [each.name.lower() for each in Level],
}


def arguments_of(message_id, tag="en"):
    names = set(re.findall(r"%\((\w+)\)s", " ".join(TEXTS_BY_TAG[tag][message_id])))
    return names | {"count"} if message_id in PLURALS else names


def ids_in(node):
    """The IDs that are written in some Python, or that an f-string in it can give."""
    if isinstance(node, ast.JoinedStr):
        start = getattr(node.values[0], "value", None)
        return [start + ending for ending in ENDINGS.get(start, [])]
    if isinstance(node, ast.Constant):
        return re.findall(r"\A[a-z]+(?:\.[a-z_]+)+(?<!\.html)\Z", str(node.value))
    return [each for child in ast.iter_child_nodes(node) for each in ids_in(child)]


def python_uses(node):
    """Each place that names some messages, as their IDs and the arguments that it gives them."""
    match node:
        case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name)) if name in TAKE_IDS:
            listed = [n.value for arg in node.args if isinstance(arg, ast.Tuple) for n in arg.elts]
            if ids := [each for arg in node.args for each in ids_in(arg)]:
                yield ids, {*listed, *(each.arg for each in node.keywords if each.arg)}
        case ast.Call(func=ast.Name(name)) if name == "inside" or name.startswith("check_"):
            pass  # these take a field's path, such as "claim.number"
        case ast.Tuple([first, ast.Dict(keys)]) if ids_in(first):
            yield ids_in(first), {key.value for key in keys}
        case ast.Constant():
            yield from (([each], set()) for each in ids_in(node) if each.split(".")[0] in SECTIONS)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from python_uses(child)


def template_uses(path):
    for call in jinja2.Environment().parse(path.read_text()).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and call.node.name == "_":
            [named] = call.args
            start = named.nodes[0].value if isinstance(named, nodes.Concat) else named.value
            for ending in ENDINGS.get(start, [""]):
                yield [start + ending], {each.key for each in call.kwargs}


def script_uses(path):
    for message_id, values in re.findall(r'\bword\("([^"]*)"(?:, \{(.*?)\})?', path.read_text()):
        assert message_id in messages.for_scripts()
        yield [message_id], set(re.findall(r"(?:^|,) (\w+)", values))


def form_uses():
    """The refusal of each field of each form that can be wrong."""
    games = Catalogue.load()
    contexts = {
        PrintOrder: games,
        Link: games,
        Assignment: games,
        PileForm: games.find("countdown"),
        HintForm: SimpleNamespace(targets=[24]),
        OrderForm: "012",
        MultiplierForm: None,
        RootForm: None,
        SheetRow: None,
        MarkForm: None,
    }
    activity = ["variant", "mode", "time_limit", "solutions", "closes_at", "caller", "multiplier"]
    activity += ["numbers", "targets", "entry"]
    right = {"v": "1", "seed": "a", "variant": "countdown"}
    for form, context in contexts.items():
        for field in [*form.model_fields, *activity]:
            try:
                form.from_fields(right | {field: "?" * 999}, context)
            except PageError as error:
                yield error.message_ids, set(error.arguments)


def preset_uses():
    for game in Catalogue.load():
        name = game.name.replace("-", "_")
        piles = [f"pile.{pile.name}" for pile in getattr(game.options, "piles", ())]
        yield [f"variant.{name}", f"variant.{name}.about", *piles], set()


@pytest.fixture(scope="module")
def uses():
    modules = set(SOURCE.rglob("*.py")) - {SOURCE / "classroom/forms.py"}  # `form_uses` runs it
    modules.remove(SOURCE / "server/telemetry/traces.py")  # whose "error.type" is OpenTelemetry's
    return [
        *(use for path in modules for use in python_uses(ast.parse(path.read_text()))),
        *(use for path in TEMPLATES for use in template_uses(path)),
        *(use for path in SCRIPTS for use in script_uses(path)),
        *form_uses(),
        *preset_uses(),
    ]


@every_language
def test_each_catalogue_holds_just_the_messages_that_are_used(uses, tag):
    translated = {message_id for message_id, texts in TEXTS_BY_TAG[tag].items() if all(texts)}
    assert {message_id for ids, _ in uses for message_id in ids} == translated
    assert translated == set(TEXTS_BY_TAG[tag])
    assert not any(message.fuzzy for message in CATALOGUES[tag] if message.id)


@every_language
def test_a_translation_has_the_arguments_the_tags_and_the_plural_forms_that_it_needs(tag):
    for message_id, texts in TEXTS_BY_TAG[tag].items():
        assert arguments_of(message_id, tag) == arguments_of(message_id), message_id
        assert len(texts) == (CATALOGUES[tag].num_plurals if message_id in PLURALS else 1)
        tags = sorted(re.findall("<.*?>", TEXTS[message_id][0]))
        for text in texts:
            assert sorted(re.findall("<.*?>", text)) == tags, message_id
            assert text % dict.fromkeys(arguments_of(message_id), "x")


def test_english_describes_each_preset_as_its_file_does():
    for game in Catalogue.load():
        assert TEXTS[f"variant.{game.name.replace('-', '_')}.about"] == [game.description]


def test_each_message_is_given_just_its_arguments(uses):
    wrong = [(ids, given) for ids, given in uses if set().union(*map(arguments_of, ids)) != given]
    assert wrong == []


@every_language
def test_a_catalogue_has_each_id_once_and_a_plural_for_each_count(tag):
    catalogue = (SOURCE / f"messages/{tag}.po").read_text("utf-8")
    written = re.findall(r'^msgid "(.+)"', catalogue, re.MULTILINE)
    assert sorted(written) == sorted(TEXTS)
    assert {each for each in TEXTS if "count" in arguments_of(each)} == PLURALS


@every_language
def test_what_the_templates_say_is_safe_as_html(tag):
    for path in TEMPLATES:
        for [message_id], _ in template_uses(path):
            text = re.sub(r"</?(b|bdi|code)>", "", " ".join(TEXTS_BY_TAG[tag][message_id]))
            assert not set(text) & set('"<>&'), message_id


def words_in(html):
    """The words that a page shows or speaks."""
    spoken = re.findall(r'\b(?:aria-label|label|title|alt|placeholder)="([^"]*)"', html)
    text = unescape(" ".join([re.sub(r"<[^>]*>", " ", html), *spoken]))
    while (rest := re.sub("⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = rest
    return set(re.findall(r"[a-z]{2,}", text.lower()))


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_a_template_has_no_words_of_its_own(path):
    literal = jinja2.Environment().parse(path.read_text()).find_all(nodes.TemplateData)
    assert words_in(" ".join(each.data for each in literal)) <= {"numdeck"}


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.name)
def test_a_script_has_no_sentences_of_its_own(path):
    code = re.sub(r"//.*|/\*.*\*/", "", path.read_text())
    keys = {"Enter", "Backspace", "Escape"}
    assert set(re.findall(r'["`]([A-Z][a-z]+)[ ."`]', code)) <= keys


def every_page(tag):
    plays = {
        "variant=countdown&caller=player&time_limit=60": ["look", "call", "turn", "hand-in"],
        "variant=countdown&entry=type": ["turn"],
        "variant=add-and-take&round=2": ["look", "turn", "hand-in"],
        "variant=twenty-four&level=easy&closes_at=2020-01-01": ["look"],
        "variant=school-poker": ["look", "multiply", "turn", "record", "hand-in"],
    }
    paths = [
        "/",
        "/print",
        "/print/sheets",
        "/mark",
        "/nowhere",
        "/play?v=1&variant=countdown&seed=1",
    ]
    paths += ["/play/new?variant=?", "/play/new?variant=countdown&time_limit=0"]
    for variant in ["countdown", "school-poker&multiplier=2"]:
        paths += [f"/board?v=1&variant={variant}&caller=player&seed=1"]
        paths += [f"/print/{page}?variant={variant}&fill=deal&seed=1" for page in ["sheets", "key"]]
    with sealed_play() as course:
        course.http.headers["Accept-Language"] = tag
        shown = [course.http.get(path).text for path in paths]
        for link, moves in plays.items():
            seat = Seat(course.http, "/play/move", f"v=1&seed=1&{link}")
            fields = {"multiplier": 2, "number": 1, "combination": Combination.RUN, **answers("1+")}
            shown += [seat.move(move, fields)["html"] for move in moves]
    return shown


@every_language
def test_every_page_can_be_shown_in_each_language(tag):
    fault = TEXTS_BY_TAG[tag]["error.fault"][0]
    for html in every_page(tag):
        assert fault not in unescape(html)
        assert set(text_of(html).split()).isdisjoint(TEXTS)


def test_in_another_language_the_pages_keep_no_english(monkeypatch):
    """Each message is put in brackets, and nothing but names may be left outside them."""
    english = messages.language().translations
    for name in ["gettext", "ngettext"]:
        translate = getattr(english, name)
        monkeypatch.setattr(english, name, lambda *ids, f=translate: f"⟦{f(*ids)}⟧")
    shown = every_page("en")
    names = words_in(
        "School poker, Long poker, Long shot, Primes, Strict, Deutsch Español Français"
    )
    units = {"seconds", "minute", "minutes"}  # Babel words these
    assert all("⟦" in html for html in shown)
    assert set().union(*map(words_in, shown)) - names - units == {"numdeck"}
