"""The command: the files that it reads, its flags and what it prints."""

import csv
import re
from datetime import date, time, timedelta

import pytest

from tests.classroom.marking.command import IN_ORDER, NO_HAND, refusal, report, scored, totals
from tests.classroom.marking.costly_files import SHEET, parts_of, whole_year, zipped
from tests.classroom.marking.exports import (
    ANSWERS,
    FOR_274,
    TARGETS,
    TOTALS,
    as_csv,
    as_xlsx,
    blackboard,
    brightspace,
    canvas,
    google,
    microsoft,
    moodle,
    plain,
    quiz,
)
from tests.cli.running import HAND, refused

SAVED_AS = {
    "utf-8": as_csv,
    "a byte-order mark": lambda rows: as_csv(rows, "utf-8-sig", quoting=csv.QUOTE_ALL),
    "windows": lambda rows: as_csv(rows, "cp1252", delimiter=";"),
    "utf-16": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "old line ends": lambda rows: as_csv(rows).replace(b"\r\n", b"\r"),
    "a title": lambda rows: as_csv([["Make 274"], ["Name", "Week 3"], [], *rows], delimiter=";"),
    "blank rows": lambda rows: as_csv([each for row in rows for each in (row, [], [" ", ""])]),
    "reversed": lambda rows: as_csv([row[::-1] for row in rows]),
    "zipped": lambda rows: zipped({"Week 3.csv": as_csv(rows)}),
    "zipped on a Mac": lambda rows: zipped({"a.csv": as_csv(rows), "__MACOSX/._a.csv": b"\0"}),
    "joined exports": lambda rows: as_csv([*rows[:-1], rows[0], rows[-1]]),
    "xlsx": as_xlsx,
    "xlsx with a cover": lambda rows: as_xlsx([["Week 3"]], Answers=[["Class 7"], [], *rows]),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("export", [google, microsoft, moodle, canvas, blackboard, brightspace])
def test_every_export_gives_what_score_round_gives(rest, export, saved_as):
    players = [{"name": name, "expressions": answers} for name, answers in ANSWERS.items()]
    request = {"numbers": HAND.split(), "targets": TARGETS, "players": players}
    expected = rest.post("/v1/score-round", json=request).json()
    assert scored(SAVED_AS[saved_as](export()), IN_ORDER) == expected


@pytest.mark.parametrize(
    "rows",
    [
        moodle("Nachname", "Vorname", "E-Mail-Adresse", "Antwort"),
        moodle("Apellido(s)", "Nombre", "Dirección de correo", "Respuesta"),
        moodle("Nom de famille", "Prénom", "Adresse de courriel", "Réponse"),
        moodle("Nom", "Prénom", "Adresse de courriel", "Réponse"),
        google("Dein Name", "Erreiche", "Punktzahl", "Feedback"),
        google("Tu nombre", "Consigue", "Puntuación", "Comentarios"),
        google("Ton nom", "Trouve", "Score", "Commentaires"),
        microsoft("E-Mail", "Name", "Erreiche", "Punkte – ", "Feedback – "),
        microsoft("Correo electrónico", "Nombre", "Consigue", "Puntos: ", "Comentarios: "),
        microsoft("Adresse de messagerie", "Nom", "Trouve", "Points - ", "Commentaires - "),
    ],
)
def test_translated_headers_are_read(rows):
    assert totals(rows, IN_ORDER) == TOTALS


def test_the_report_says_what_it_took_and_how_the_class_did():
    said = report(google())
    assert "Names are from column C “Your name”. Answers for 274 are from column F" in said
    assert "Pupil A 10 10 20 Élève B 10 - 10 Schüler C 0 3 3" in said
    assert "Hardest targets 247: solved by 1 of 3 pupils, with a mean mark of 4.3" in said
    assert "A division with a remainder. In 1 answer, that of Schüler C for 274: 75÷10 75" in said


def test_a_quizs_columns_are_passed_over_in_a_language_that_has_no_catalogue():
    assert totals(google("Name", "Ottieni", "Punteggio", "Commenti")) == TOTALS


def test_a_pupils_row_is_never_taken_for_the_header():
    rows = [
        ["Child", "First one"],
        ["A", FOR_274],
        ["Answer", FOR_274],
        ["Mark", "score"],
        ["D", FOR_274],
    ]
    assert [*totals(rows, "--name Child --answer B -t 274").values()] == [10, 10, 0, 10]


def test_a_title_with_a_name_and_an_email_is_no_header():
    rows = [
        ["Name", "The teacher", "Email", "t@school.example"],
        ["Name", "Make 274"],
        ["A", FOR_274],
    ]
    assert totals(rows) == {"A": 10}


def test_a_question_that_is_answered_in_words_is_no_target():
    rows = [["Name", "Make 274", "Did you make 247?"], ["A", FOR_274, "yes"]]
    assert refusal(rows).endswith("Use --answer.")
    assert totals(rows, "--answer B") == {"A": 10}


TWO_NAMES = [[*row, extra] for row, extra in zip(plain(), ["Pupil", *"XYZ"], strict=True)]


@pytest.mark.parametrize(
    ("file", "flag", "value"),
    [
        (moodle(), "--target", "274,247"),
        (plain("Puzzle 2", "Puzzle 1"), "--target", "247,274"),
        (plain(name="Who"), "--name", "who"),
        (TWO_NAMES, "--name", "A"),
        (plain("This", "That"), "--target", "274,247 --answer B --answer That"),
        (plain("Make 274", "The other"), "--target", "274,247 --answer b --answer c"),
        (as_xlsx(plain()[:2], Later=plain()), "--sheet", "later"),
    ],
    ids=range(7),
)
def test_what_is_unclear_asks_for_a_flag(file, flag, value):
    assert refusal(file).endswith(f"Use {flag}.")
    assert totals(file, f"{flag} {value}") == TOTALS


@pytest.mark.parametrize(
    ("file", "flags", "words"),
    [
        (plain(), "--target 274,248", "C “Make 247” asks for 247"),
        (plain(), "--target 274", "asks for 247"),
        (moodle(), "--target 274,247,300", "There are 3 targets"),
        (plain(), "--variant twenty-four", "asks for 274"),
        (plain("Make 274", "Other"), "--answer C --answer B --target 274,247", "asks for 274"),
        (plain("Make 274 from 75 10 7 6 4 3", "Make 247"), "", "lists other numbers"),
        (plain("Make 274", "Make 274"), "", "cannot be told apart"),
        (plain(), "--name Nome", "A “Name”, B “Make 274” and C “Make 247”"),
        (plain()[:1], "", "no answers"),
        (
            [["Name", "Q. 1 /1.00"], ["Pupil A", "1.00"]],
            "-t 274",
            "No column clearly holds answers",
        ),
        (b"", "", "is empty"),
        (b"Name\nPupil A\n", "", "only one column"),
        (b'Name,Make 274\nPupil A,"75*4\nPupil B,75\n', "", "quotation mark"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "", "old .xls"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "", "neither a CSV nor"),
        (as_xlsx(plain())[:-50], "", "damaged"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}), "", "as .xlsx"),
        ([*plain(), *plain("Make 300", "Make 85")], "", "Row 5 starts another table"),
        (plain(), "--encoding klingon", "cannot be read as klingon"),
        (plain(), "--encoding ascii", "Use --encoding"),
        (plain(), "--link /play", "give one of"),
    ],
    ids=range(21),
)
def test_what_cannot_be_marked_is_refused_with_its_cause(file, flags, words):
    assert words in refusal(file, flags)


DATES = ["06-Feb", "2-Nov", "Jan-75", "02. Nov", "06.02.2030", "6/2/2030", "2030-02-06", "6:02:00"]


@pytest.mark.parametrize(
    "cell", [*DATES, "#NAME?", date(2030, 2, 6), time(6, 2), timedelta(hours=75)], ids=str
)
def test_a_date_is_reported_and_is_no_mistake(cell):
    write = as_csv if isinstance(cell, str) else as_xlsx
    said = report(write([["Name", "Make 3"], [], ["Pupil A", cell]]))
    assert re.search(r"turned 1 answer into a date or a time: “.*” in B3 \(Pupil A\)", said)
    assert "No answer broke a rule. Answers that could not be read Pupil A, for 3" in said


@pytest.mark.parametrize("cell", ["6/2", "11-2", "100/10/2", "10-2-4", "6:2", "75:10", "6 plus"])
def test_working_is_not_taken_for_a_date(cell):
    assert "a date" not in report([["Name", "Make 3"], ["Pupil A", cell]])


def test_a_workbooks_numbers_are_whole_and_its_formulas_are_text():
    parts = parts_of(as_xlsx([["Name", "Make 75", "Make 274"], ["Pupil A", 75, f"={FOR_274}"]]))
    written, numbers = re.subn(b"<v>75</v>", b"<v>75.0</v>", parts[SHEET])
    written, values = re.subn(rb"</f><v ?/>|</f><v></v>", b"</f><v>1</v>", written)
    written, sizes = re.subn(b'ref="A1:C2"', b'ref="A1:XFD1048576"', written)
    assert (numbers, values, sizes) == (1, 1, 1)
    assert totals(zipped(parts | {SHEET: written})) == {"Pupil A": 20}


def test_an_encoding_that_is_not_unicode_is_named_and_may_be_given():
    rows = [["Name", "Make 246"], ["Zoë", "(75+7)*6÷2"]]
    assert "read as" not in report(rows) + report(as_csv(rows, "utf-16"))
    assert "not in Unicode, and was read as Windows-1252" in report(as_csv(rows, "cp1252"))
    from_a_mac = as_csv(rows, "mac-roman")
    assert "perhaps because the file has another encoding" in report(from_a_mac)
    assert totals(from_a_mac, "--encoding mac-roman") == {"Zoë": 10}
    assert totals(as_csv(rows, "utf-8-sig"), "--encoding utf-8") == {"Zoë": 10}


def test_unread_answers_are_listed_apart_from_mistakes_and_advice():
    rows = [["Name", "Make 474"], ["A", "75+4 x 6"], ["B", "75*(4"], ["C", ""], ["D", "75+75"]]
    said = report(rows)
    mistakes, unread = said.split("Commonest mistakes")[1].split("Answers that could not be read")
    assert "A 0 0 B ? 0 C - 0 D 0 0" in said
    assert re.findall(r"([A-Z][a-z ]+)\. In 1 answer, that of (.)", mistakes) == [
        ("Forgotten brackets", "A"),
        ("A number used twice", "D"),
    ]
    assert "B, for 474, in cell B3: 75*(4 This bracket is never closed." in unread
    [advice] = scored(rows)["players"][0]["verdicts"][0]["advice"]
    assert (advice["messageId"], advice["message"] in mistakes) == ("advice.brackets", True)


def test_json_gives_each_verdict_its_puzzle_where_there_are_several_hands():
    rows = quiz(["A", "Make 24 from 1, 2, 3, 4", "1*2*3*4"], ["B", "Make 24 from 8 8 3 3", "8*3"])
    response = scored(rows, "--variant twenty-four", NO_HAND)
    found = [
        (
            each["verdicts"][0]["numbers"],
            each["verdicts"][0]["target"],
            each["bestPossible"],
            each["rank"],
        )
        for each in response["players"]
    ]
    assert found == [([4, 3, 2, 1], 24, 10, 1), ([8, 8, 3, 3], 24, 10, 2)]
    assert [each["numbers"] for each in response["solutions"]] == [[4, 3, 2, 1], [8, 8, 3, 3]]


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_the_report_is_in_the_chosen_language(language):
    assert "Commonest mistakes" not in report(canvas(), f"--language {language}")


def test_a_year_group_is_an_ordinary_file():
    marked = totals(whole_year(2_000, 18, "75*2+10*6"), "--set closestOnly=true")
    assert (len(marked), set(marked.values())) == (2_000, {sum(range(11)) + sum(range(3, 10))})


def test_empty_formatted_rows_count_for_nothing():
    parts = parts_of(as_xlsx(plain()))
    empty = "".join(f'<row r="{n}" s="0"><c r="A{n}" s="0"/></row>' for n in range(5, 250_000))
    written = parts[SHEET].replace(b"</sheetData>", f"{empty}</sheetData>".encode())
    assert totals(zipped(parts | {SHEET: written})) == TOTALS
    assert totals(as_csv(plain()) + b",,\r\n" * 20_000) == TOTALS


@pytest.mark.parametrize("flag", ["--canvas", "--report"])
def test_the_answers_are_never_overwritten(tmp_path, flag):
    file = tmp_path / "answers.csv"
    file.write_bytes(as_csv(plain()))
    assert "would overwrite" in refused("mark", file, "--numbers", HAND, flag, file)
    assert file.read_bytes() == as_csv(plain())
