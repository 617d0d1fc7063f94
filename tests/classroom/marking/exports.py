"""One class's answers, in the shapes in which forms export them."""

import csv
import io

import openpyxl

TARGETS = [274, 247]
ANSWERS = {
    "Pupil A": ["10×7=70\n70×4=280\n280-6=274", "6*4*10+7"],
    "Élève B": ["=75*4-10*2-6", ""],
    "Schüler C": ["75÷10", "6×4×10"],
}
TOTALS = {"Pupil A": 20, "Élève B": 10, "Schüler C": 3}


def plain(*headers, name="Name"):
    return [[name, *(headers or ["Make 274", "Make 247"])], *([n, *a] for n, a in ANSWERS.items())]


def google(name="Your name", make="Make", score="Score", feedback="Feedback"):
    questions = [name, *(f"{make} {target}" for target in TARGETS)]
    tagged = [each for q in questions for each in (q, f"{q} [{score}]", f"{q} [{feedback}]")]
    rows = [
        ["2030/03/04 10:00:00 am GMT", "0.00 / 0", *(c for x in (n, *a) for c in (x, "-- / 0", ""))]
        for n, a in ANSWERS.items()
    ]
    return [["Timestamp", "Total score", *tagged], *rows]


def microsoft(email="Email", name="Name", make="Make", points="Points - ", feedback="Feedback - "):
    questions = [f"{make} {target}" for target in TARGETS]
    tagged = [each for q in questions for each in (q, points + q, feedback + q)]
    rows = [
        [at, "04.03.30 10:00:00", "anonymous", n, "", *(c for x in a for c in (x, "", ""))]
        for at, (n, a) in enumerate(ANSWERS.items(), start=1)
    ]
    return [["ID", "Start time", email, name, "Total points", *tagged], *rows]


def moodle(last="Last name", first="First name", email="Email address", response="Response"):
    rows = [[last, first, email, "Status", "Grade/10.00", f"{response} 1", f"{response} 2"]]
    for name, answers in ANSWERS.items():
        given, family = name.split()
        escaped = ["'" + each if each.startswith("=") else each or "-" for each in answers]
        rows.append([family, given, f"{family.lower()}@school.example", "Finished", "-", *escaped])
    return rows


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, **more_sheets):
    book = openpyxl.Workbook()
    sheets = [(book.active, rows), *((book.create_sheet(n), r) for n, r in more_sheets.items())]
    for sheet, lines in sheets:
        for line in lines:
            sheet.append([None if cell == "" else cell for cell in line])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
