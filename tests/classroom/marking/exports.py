"""One class's answers, in the shapes in which forms export them."""

import csv
import io

import openpyxl

TARGETS = [274, 247]
QUESTIONS = ["Make 274", "Make 247"]
FOR_274, FOR_247 = "10*7*4-6", "6*4*10+7"
ANSWERS = {
    "Pupil A": ["10×7=70\n70×4=280\n280-6=274", "6*4*10+7"],
    "Élève B": ["=75*4-10*2-6", ""],
    "Schüler C": ["75÷10", "6×4×10"],
}
TOTALS = {"Pupil A": 20, "Élève B": 10, "Schüler C": 3}


def plain(*headers, name="Name"):
    return [[name, *(headers or QUESTIONS)], *([n, *a] for n, a in ANSWERS.items())]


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


def quiz(*attempts, status="Finished"):
    """Moodle's export with the questions' text. An attempt is a name, then texts and answers."""
    count = max(map(len, attempts)) // 2
    pairs = [f"{word} {at + 1}" for at in range(count) for word in ("Question", "Response")]
    rows = [[name, f"{name.lower()}@school.example", status, *rest] for name, *rest in attempts]
    return [["First name", "Email address", "Status", *pairs], *rows]


def cloze():
    text = "Make 274: _____ Now make 247: _____"
    one_line = {name: [each.replace("\n", ", ") for each in a] for name, a in ANSWERS.items()}
    return quiz(*([name, text, f"part 1: {a}; part 2: {b}"] for name, (a, b) in one_line.items()))


def canvas(*texts):
    asked = [each for at, q in enumerate(texts or QUESTIONS) for each in (f"88{at}: {q}", "10.0")]
    rows = [
        [
            n,
            70 + at,
            f"S{at}",
            "7B",
            12,
            "2030-03-04 10:00:00 UTC",
            1,
            *(c for x in a for c in (x, 0)),
        ]
        for at, (n, a) in enumerate(ANSWERS.items())
    ]
    head = ["name", "id", "sis_id", "section", "section_id", "submitted", "attempt"]
    return [
        [*head, *asked, "n correct", "n incorrect", "score"],
        *([*row, 0, 2, 0] for row in rows),
    ]


def blackboard():
    six = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score"]
    rows = [["Username", "Last Name", "First Name", *(f"{c} {n}" for n in (1, 2) for c in six)]]
    for name, answers in ANSWERS.items():
        rows.append([f"user{len(rows)}", *name.split()[::-1]])
        for number, text, answer in zip((1, 2), QUESTIONS, answers, strict=True):
            rows[-1] += [
                f"Question ID {number}",
                f"<p>{text}</p>",
                answer or "<Unanswered>",
                10,
                "",
                "",
            ]
    return rows


def brightspace():
    who = ["Org Defined ID", "Username", "FirstName", "LastName", "Attempt #", "Attempt End"]
    rows = [[*who, "Q #", "Q Type", "Q Title", "Q Text", "Answer", "Answer Match", "Out Of"]]
    for at, (name, (long, short)) in enumerate(ANSWERS.items()):
        sitting = [500 + at, f"user{at}", *name.split(), 1, "2030-03-04 9:20 AM"]
        rows.append([*sitting, 1, "LA", "Week 3", QUESTIONS[0], long, "", 10])
        rows.append([*sitting, 2, "SA", "Week 3", QUESTIONS[1], FOR_247, short, 10])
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
