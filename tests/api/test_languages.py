"""The `language` of a request, over both transports."""

import pytest

from numdeck_service import LocalClient, in_language, load_game, messages
from tests.transports import RefusedError

HAND = {"numbers": [75, 10, 7, 6, 4, 2], "target": 274}
INEXACT = {
    "en": "75 ÷ 10 leaves a remainder. Every division must come out exact.",
    "de": "Bei 75 : 10 bleibt ein Rest. Jede Division muss aufgehen.",
    "es": "75 ÷ 10 deja resto. Todas las divisiones deben ser exactas.",
    "fr": "75 ÷ 10 laisse un reste. Chaque division doit tomber juste.",
}


def problem(call, language):
    request = {**HAND, "expression": "75/10", "language": language}
    return call("ValidateExpression", request)["verdict"]["problems"][0]


@pytest.mark.parametrize(
    ("language", "answered_in"),
    [
        *((tag, tag) for tag in INEXACT),
        *[
            ("de-AT", "de"),
            ("DE_ch", "de"),
            ("es-419", "es"),
            ("fr-Latn-CA", "fr"),
            ("en-US", "en"),
        ],
        *((unknown, "en") for unknown in ["", "ja", "deu-x", "-", "*", "../de", "de\n\x00", "İ"]),
    ],
)
def test_a_tag_chooses_the_sentence_and_nothing_else(call, language, answered_in):
    assert problem(call, language) == problem(call, "") | {"message": INEXACT[answered_in]}


@pytest.mark.parametrize("language", INEXACT)
def test_an_illegal_move_has_the_markers_sentence(call, language):
    moves = [{"left": "75", "operator": "/", "right": "10"}]
    played = call("PlayMoves", {**HAND, "moves": moves, "language": language})
    assert played["position"]["problem"]["message"] == INEXACT[language]


def test_a_tag_has_a_limit(call):
    with pytest.raises(RefusedError, match="language: must be at most 200 characters"):
        problem(call, "x" * 201)


def test_a_hint_has_school_signs_in_its_text_alone(call):
    request = {"numbers": [3, 3, 8, 8], "target": 24, "variant": "twenty-four", "level": 4}
    english, german = (call("GetHint", request | {"language": tag}) for tag in ["en", "de"])
    assert english["text"].startswith("8 ÷ 3 = 8/3; 3 − (8/3) = 1/3; 8 ÷ (1/3) = 24. On one line")
    assert german["text"].endswith("In einer Zeile: 8 : (3 − 8 : 3) = 24.")
    assert german | {"text": ""} == english | {"text": ""}
    assert german["expression"] == "8 / (3 - 8 / 3)"


def test_a_claim_check_has_the_decimal_mark_in_its_text_alone(call):
    scored = call("ScoreHand", {"number": "142", "claim": {"display": "1"}, "language": "fr"})
    column = scored["claimCheck"]["display"]
    assert column["message"].endswith("L’écran affiche 11,916375.")
    assert scored["hand"]["display"] == column["arguments"]["display"] == "11.916375"


def test_a_decimal_comma_is_clear_where_the_language_writes_one(call):
    request = {"number": "81/72", "claim": {"number": "1,125"}}
    checks = (call("ScoreHand", request | {"language": tag})["claimCheck"] for tag in ["de", "en"])
    assert [check["number"]["mark"] for check in checks] == ["MARK_RIGHT", "MARK_WRONG"]


def test_each_call_of_a_batch_has_its_own_language(call):
    sheet = {"numbers": HAND["numbers"], "targets": [274], "players": [{"expressions": ["75/10"]}]}
    game = {"players": [{"hands": [{"cards": [1, 4, 2], "claim": {"points": 31}}]}]}
    calls = [
        {"scoreRound": sheet | {"language": "es"}},
        {"scoreRound": sheet},
        {"scoreGame": game | {"language": "de"}},
    ]
    spanish, english, german = call("Batch", {"calls": calls})["results"]
    for result, tag in [(spanish, "es"), (english, "en")]:
        [verdict] = result["scoreRound"]["players"][0]["verdicts"]
        assert verdict["problems"][0]["message"] == INEXACT[tag]
    [check] = german["scoreGame"]["players"][0]["claimChecks"]
    assert check["points"]["message"] == "Das ist richtig."


def test_the_library_words_a_result_in_the_language_in_use():
    [slip] = load_game("countdown").mark("75/10", **HAND).problems
    with in_language("ja", "fr-CA"):
        assert slip.message == INEXACT["fr"]
        verdict = LocalClient().validate_expression(expression="75/10", **HAND).verdict
    assert slip.message == verdict.problems[0].message == INEXACT["en"]


@pytest.mark.parametrize(
    ("tag", "forms"),
    [
        ("en", ["0 points", "1 point", "2 points"]),
        ("de", ["0 Punkte", "1 Punkt", "2 Punkte"]),
        ("es", ["0 puntos", "1 punto", "2 puntos"]),
        ("fr", ["0 point", "1 point", "2 points"]),
    ],
)
def test_plurals_follow_the_languages_rule(tag, forms):
    with in_language(tag):
        assert [messages.word("page.points", count=count) for count in range(3)] == forms
