import csv
import json
import re
from datetime import date, time, timedelta

import pytest

from numdeck_service import load_game
from tests.classroom.marking.costly_files import SHEET, parts_of, zipped
from tests.classroom.marking.exports import (
    ANSWERS,
    TARGETS,
    TOTALS,
    as_csv,
    as_xlsx,
    google,
    microsoft,
    moodle,
    plain,
)
from tests.cli.running import HAND, printed, refused, run

MARK = f"mark - --numbers '{HAND}'"
IN_ORDER = "--target 274,247"
EXACT = "10*7*4-6"


def content_of(file):
    return file if isinstance(file, bytes) else as_csv(file)


def scored(file, flags="", line=MARK):
    result = run(f"{line} {flags} --json", stdin=content_of(file))
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def totals(file, flags="", line=MARK):
    return {player["name"]: player["total"] for player in scored(file, flags, line)["players"]}


def report(file, flags=""):
    return printed(f"{MARK} {flags}", stdin=content_of(file))


def refusal(file, flags="", line=MARK):
    return refused(f"{line} {flags}", stdin=content_of(file))


@pytest.fixture
def gradebook(tmp_path):
    """Gives the rows of the file for one gradebook, and the report."""

    def write(kind, file, flags=""):
        said = report(file, f"{flags} --title Week --{kind} {tmp_path / 'grades.csv'}")
        with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as written:
            return list(csv.reader(written)), said

    return write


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
    "xlsx": as_xlsx,
    "xlsx with a cover": lambda rows: as_xlsx([["Week 3"]], Answers=[["Class 7"], [], *rows]),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("export", [google, microsoft, moodle])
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
    said = " ".join(report(google()).split())
    assert "Names are from column C “Your name”. Answers for 274 are from column F" in said
    assert "Pupil A 10 10 20 Élève B 10 - 10 Schüler C 0 3 3" in said
    assert "Hardest targets 247: solved by 1 of 3 pupils, with a mean mark of 4.3" in said
    assert "In 1 answer, that of Schüler C for 274: 75÷10 75" in said


@pytest.mark.parametrize(
    "header",
    [
        "{target}",
        "Q{at}. Make {target}",
        "{at}) Make {target} (10 points)",
        "Target {at}: {target}",
        "Round 3, question {at}: make {target}",
        "Make {target} from 75, 10, 7, 6, 4, 2",
        "Using 2,4,6,7,10,75, can you find {target}?",
        "Erreiche {target}",
        "Answer {target}",
    ],
)
@pytest.mark.parametrize("delimiter", ",;")
def test_a_header_gives_its_target(header, delimiter):
    headers = [header.format(at=at, target=t) for at, t in enumerate(TARGETS, start=1)]
    assert totals(as_csv(plain(*headers), delimiter=delimiter)) == TOTALS


def test_a_quizs_columns_are_passed_over_in_a_language_that_has_no_catalogue():
    assert totals(google("Name", "Ottieni", "Punteggio", "Commenti")) == TOTALS


def test_moodles_question_text_gives_the_target():
    rows = moodle()
    rows[0] += ["Question 2", "Question 1", "Right answer 1"]
    for row in rows[1:]:
        row += ["Make 247.", "Make 274.", EXACT]
    assert totals(rows) == TOTALS
    rows[1][-2] = "Make 300."
    assert "asked for different targets" in refusal(rows)


def test_a_pupils_row_is_never_taken_for_the_header():
    rows = [
        ["Child", "First one"],
        ["A", EXACT],
        ["Answer", EXACT],
        ["Mark", "score"],
        ["D", EXACT],
    ]
    assert [*totals(rows, "--name Child --answer B -t 274").values()] == [10, 10, 0, 10]


def test_a_title_with_a_name_and_an_email_is_no_header():
    rows = [
        ["Name", "The teacher", "Email", "t@school.example"],
        ["Name", "Make 274"],
        ["A", EXACT],
    ]
    assert totals(rows) == {"A": 10}


def test_a_question_that_is_answered_in_words_is_no_target():
    rows = [["Name", "Make 274", "Did you get 10 out of 10?"], ["A", EXACT, "yes"]]
    assert refusal(rows).endswith("Use --answer.")
    assert totals(rows, "--answer B") == {"A": 10}


@pytest.mark.parametrize("space", [" ", "\u202f"])
def test_a_space_may_part_a_targets_thousands(space):
    assert totals([["Nom", f"Trouve 1{space}050"], ["A", "75*7*2"]]) == {"A": 10}


TWO_NAMES = [[*row, extra] for row, extra in zip(plain(), ["Pupil", *"XYZ"], strict=True)]


@pytest.mark.parametrize(
    ("file", "flag", "value"),
    [
        (moodle(), "--target", "274,247"),
        (plain("Puzzle 2", "Puzzle 1"), "--target", "247,274"),
        (plain(name="Who"), "--name", "who"),
        (TWO_NAMES, "--name", "A"),
        (plain("This", "That"), "--answer", f"B --answer That {IN_ORDER}"),
        (plain("Make 274", "The other"), "--answer", f"b --answer c {IN_ORDER}"),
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
        (plain(), "--target 274", "There is 1 target"),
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
        (plain(), "--link /play", "give one of"),
    ],
    ids=range(17),
)
def test_what_cannot_be_marked_is_refused_with_its_cause(file, flags, words):
    assert words in refusal(file, flags)


def test_headers_keep_their_targets_whatever_the_order_of_the_flag():
    assert totals(plain(), "--target 247,274") == TOTALS


def test_a_deal_gives_the_hand_and_is_checked_against_the_headers(tmp_path):
    deal = tmp_path / "deal.json"
    deal.write_text(printed(f"deal --numbers '{HAND}' --target-cards 274 --json"))
    line = f"mark - --deal {deal}"
    assert totals(plain(), line=line) == totals(moodle(), IN_ORDER, line) == TOTALS
    assert "targets of the deal are not in the file" in printed(line, stdin=as_csv(plain()))
    assert "asks for 300" in refusal(plain("Make 274", "Make 300"), line=line)
    assert "one target for each column" in refusal(moodle(), line=line)


def test_a_link_gives_the_round_that_pupils_play():
    game, link = load_game("countdown"), "http://school.example/play?v=1&variant=countdown&seed=a"
    dealt = game.deal("a")
    [best] = game.solve(dealt.numbers, dealt.targets)
    rows = [["Name", "Answer"], ["Pupil A", best.expression]]
    assert totals(rows, line=f"mark - --link '{link}'") == {"Pupil A": best.points}
    assert "call the split" in refusal(rows, line=f"mark - --link '{link}&caller=player'")


DATES = ["06-Feb", "2-Nov", "Jan-75", "02. Nov", "06.02.2030", "6/2/2030", "2030-02-06", "6:02:00"]


@pytest.mark.parametrize(
    "cell", [*DATES, date(2030, 2, 6), time(6, 2), timedelta(hours=75)], ids=str
)
def test_a_date_is_reported_and_is_no_mistake(cell):
    write = as_csv if isinstance(cell, str) else as_xlsx
    said = report(write([["Name", "Make 3"], [], ["Pupil A", cell]]))
    assert re.search(r"turned 1 answer into a date or a time: “.*” in B3 \(Pupil A\)", said)
    assert "No answer broke a rule." in said


@pytest.mark.parametrize("cell", ["6/2", "11-2", "100/10/2", "10-2-4", "6:2", "75:10", "6 plus"])
def test_working_is_not_taken_for_a_date(cell):
    assert "date" not in report([["Name", "Make 3"], ["Pupil A", cell]])


def test_a_workbooks_numbers_are_whole_and_its_formulas_are_text():
    parts = parts_of(as_xlsx([["Name", "Make 75", "Make 274"], ["Pupil A", 75, f"={EXACT}"]]))
    written, numbers = re.subn(b"<v>75</v>", b"<v>75.0</v>", parts[SHEET])
    written, values = re.subn(rb"</f><v ?/>|</f><v></v>", b"</f><v>1</v>", written)
    written, sizes = re.subn(b'ref="A1:C2"', b'ref="A1:XFD1048576"', written)
    assert (numbers, values, sizes) == (1, 1, 1)
    assert totals(zipped(parts | {SHEET: written})) == {"Pupil A": 20}


THRICE = [
    ["Name", "Email", "Make 274"],
    ["Pupil A", "a@school.example", "75*4-10*2-7"],
    ["Pupil A", "A@school.example", EXACT],
    ["Pupil A", "a@school.example", "-"],
]


@pytest.mark.parametrize(("attempt", "total"), [("best", 10), ("first", 9), ("last", 0)])
def test_one_attempt_counts(gradebook, attempt, total):
    rows, said = gradebook("moodle", THRICE, f"--attempt {attempt}")
    assert [row[2] for row in rows[1:]] == [str(total)]
    assert f"Pupil A has attempts in rows 2, 3 and 4. The {attempt} counts" in said


def test_pupils_with_one_name_are_merged_only_on_request():
    rows = [["Name", "Email", "Make 274"], *[["Pupil A", "anonymous", a] for a in ("", EXACT)]]
    assert totals(rows) == {"Pupil A (row 2)": 0, "Pupil A (row 3)": 10}
    assert "marked as different pupils" in report(rows)
    assert totals(rows, "--merge-names") == {"Pupil A": 10}
    rows[1][1], rows[2][1] = "a@x", "b@x"
    assert totals(rows, "--merge-names") == {"Pupil A (a@x)": 0, "Pupil A (b@x)": 10}


def test_two_names_under_one_id_are_pointed_out():
    rows = [*THRICE[:2], ["Pupil B", "a@school.example", EXACT]]
    assert "Pupil A and Pupil B all have the ID a@school.example" in report(rows)


def test_moodles_file_has_only_pupils_whom_it_can_match(gradebook):
    export = moodle()
    export[1][2] = ""
    rows, said = gradebook("moodle", export, IN_ORDER)
    assert rows == [
        ["Email address", "Pupil", "Week (points of 20)", "Week (percent)"],
        ["b@school.example", "Élève B", "10", "50.00"],
        ["c@school.example", "Schüler C", "3", "15.00"],
    ]
    assert "is left out: Pupil A" in said


def test_no_file_is_written_that_moodle_would_refuse(tmp_path):
    assert "never by name" in refusal(microsoft(), f"--moodle {tmp_path / 'grades.csv'}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "ids"),
    [
        (moodle(), ["", "a@school.example"]),
        (moodle(email="ID number"), ["a@school.example", ""]),
        (microsoft(), ["", ""]),
    ],
)
def test_canvass_file_has_its_own_columns(gradebook, file, ids):
    rows, _ = gradebook("canvas", file, IN_ORDER)
    assert rows[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week"],
        ["Points Possible", "", "", "", "", "20"],
        ["Pupil A", "", *ids, "", "20"],
    ]


@pytest.mark.parametrize("kind", ["moodle", "canvas"])
def test_a_pupils_text_stays_text(gradebook, kind):
    names = ["=1+1", "+1", "'-1", "@A1", "\t=2", "\x01=3", "A;=1", "A\n=1", "\x1b[31mA"]
    export = [[name, f"{at}@x", "\x1b[2J"] for at, name in enumerate(names)]
    rows, said = gradebook(kind, [THRICE[0], *export, ["Points Possible", "=1@x", ""]])
    assert len(rows) > len(names)
    assert not [cell for row in rows for cell in row if re.search(r"(^|;)\s*[=+\-@]", cell)]
    assert not [row for row in rows[2:] if "Points Possible" in row[0]]
    assert "\x1b" not in said


def test_the_answers_are_never_overwritten(tmp_path):
    file = tmp_path / "answers.csv"
    file.write_bytes(as_csv(plain()))
    assert "would overwrite" in refused("mark", file, "--numbers", HAND, "--canvas", file)
    assert file.read_bytes() == as_csv(plain())
