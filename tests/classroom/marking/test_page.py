"""The upload page, over HTTP and in a browser."""

import base64
import itertools
import re
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.classroom.marking.costly_files import LARGEST, REFUSED
from tests.classroom.marking.exports import (
    FOR_274,
    TOTALS,
    as_csv,
    as_xlsx,
    google,
    moodle,
    plain,
    quiz,
)
from tests.classroom.seat import text_of
from tests.cli.running import HAND, printed
from tests.servers import PATIENT, peak_megabytes, start_server


def post(http, content, deal=None, **fields):
    files = {"file": ("answers", content)} | ({"deal": ("deal", deal)} if deal else {})
    return http.post("/mark", data={"numbers": HAND} | fields, files=files)


def totals(page):
    found = re.findall(r"<bdi>([^<]*)</bdi></th>\s*<td><b>(\d+)", page.text)
    return {name: int(total) for name, total in found}


def choose_file(page, content):
    file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("Answers, as CSV").set_input_files(file)


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_the_page_gives_the_commands_marks_and_files(rest, write, tmp_path):
    content, paths = write(moodle()), [tmp_path / "moodle", tmp_path / "canvas"]
    page = post(rest, content, target="274, 247", title="Week 3")
    line = f"mark - --numbers '{HAND}' -t 274,247 --title 'Week 3'"
    printed(line, "--moodle", paths[0], "--canvas", paths[1], stdin=content)
    assert (totals(page), page.headers["cache-control"]) == (TOTALS, "no-store")
    offered = map(base64.b64decode, re.findall(r'href="data:text/csv;base64,([^"]*)', page.text))
    assert list(offered) == [path.read_bytes() for path in paths]


def test_the_page_needs_only_the_file_and_takes_its_encoding(rest):
    content = as_csv(quiz(["Zoë", f"Make 246 from {HAND}", "(75+7)*6÷2"]), "mac-roman")
    assert "was read as Windows-1252" in post(rest, content, numbers="").text
    assert totals(post(rest, content, numbers="", encoding="mac-roman")) == {"Zoë": 10}


def test_the_page_saves_the_report_that_the_command_writes(rest, tmp_path):
    content, path = as_csv(plain()), tmp_path / "marks.html"
    printed(f"mark - --numbers '{HAND}' --title 7B --report {path}", stdin=content)
    saved = post(rest, content, title="7B", save="1")
    assert (saved.content, totals(saved)) == (path.read_bytes(), TOTALS)
    assert saved.headers["content-disposition"].startswith("attachment")


def test_the_hand_may_come_from_a_saved_deal_with_its_rules(rest):
    deal = printed(f"deal --numbers '{HAND}' --target-cards 274 --set closestOnly=true --json")
    page = post(rest, as_csv(plain()), deal, numbers="")
    assert totals(page) == TOTALS | {"Schüler C": 0}


def test_the_hand_may_come_from_a_link(rest, client):
    dealt = client.deal(variant="countdown", seed="a").numbers_deal
    content = as_csv([["Name", "Answer"], ["Pupil A", "1"]])
    page = post(rest, content, numbers="", link="/play?v=1&variant=countdown&seed=a")
    assert f"Answers for {dealt.targets[0]} are from column B" in text_of(page.text)


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"numbers": ""}, 422, "No numbers are listed"),
        ({"link": "/play"}, 422, "Give just one of these"),
        ({"encoding": "punycode"}, 400, "The encoding must be"),
        ({"numbers": "75 ten"}, 400, "not “75 ten”"),
        ({"target": "1,250"}, 400, "with spaces between them"),
        ({"variant": "calculator-poker"}, 422, "Only the numbers game"),
        ({"variant": "snap"}, 400, "snap"),
        ({"counts": "worst"}, 400, "best, first or last"),
        ({"numbers": "", "link": "https://school.example/"}, 400, "This link is incomplete"),
        ({"numbers": "", "deal": b"[1"}, 422, "The saved deal must be"),
        ({"name": "ZZ"}, 422, "does not pick out one column"),
    ],
)
def test_a_wrong_field_is_named_and_the_file_is_kept(rest, fields, status, words):
    page = post(rest, as_csv(plain()), **fields)
    assert (page.status_code, words in text_of(page.text)) == (status, True)
    assert base64.b64encode(as_csv(plain())).decode() in page.text


def test_what_is_not_the_form_is_refused(rest):
    assert rest.post("/mark", json={}).status_code == 400
    assert "Choose the file" in rest.post("/mark", files={"kept_file": (None, "?")}).text


def test_a_pupils_text_stays_text(rest):
    content = as_csv([["Name", "Make 274 &lt;u&gt;"], *[["<u>A", "&lt;u&gt;75+"]] * 2])
    for page in (post(rest, content, title="<u>", save=save) for save in ("", "1")):
        assert (page.status_code, "<u>" in page.text) == (200, False)
        assert "&lt;u&gt;A" in page.text


def test_marking_is_heavy_work_within_the_budget(course):
    assert totals(post(course.http, as_csv(plain()))) == TOTALS
    assert course.heavy_calls == 1
    course.work_seconds = 0
    assert "Mark one class at a time" in post(course.http, as_xlsx(plain())).text
    course.is_busy = itertools.repeat(True)
    assert post(course.http, as_csv(plain())).status_code == 503


def test_an_upload_never_touches_the_disk(course, monkeypatch, tmp_path):
    workbook = as_xlsx(plain())
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    assert "at most 1,048,576 bytes" in post(course.http, b"a" * 3_000_000).text
    assert totals(post(course.http, workbook)) == TOTALS


def test_costly_files_take_little_memory_and_the_libraries_load_late():
    with start_server(*PATIENT) as server, httpx.Client(base_url=server.http, timeout=90) as http:
        assert http.get("/mark").status_code == 200
        assert "clevercsv" not in Path(f"/proc/{server.process.pid}/maps").read_text()
        for write in (as_csv, as_xlsx):
            assert totals(post(http, write(plain()))) == TOTALS
        before = peak_megabytes(server)
        for name, (make, words) in REFUSED.items():
            page = post(http, make())
            assert (page.status_code, words in text_of(page.text)) == (400, True), name
        for name, make in LARGEST.items():
            assert len(totals(post(http, make(), confirm="on"))) == 555, name
        assert peak_megabytes(server) - before < 100
        assert "Pupil" not in server.log


def test_a_browser_is_told_when_the_page_is_off():
    with start_server("--no-play") as server:
        page = httpx.post(f"{server.http}/mark", headers={"Accept": "text/html"})
    assert (page.status_code, "<h1>The open" in page.text) == (403, True)


def test_a_teacher_is_asked_for_what_is_unclear_and_downloads_the_grades(page, server):
    rows = moodle(last="Family", first="Who", email="Contact")
    rows.append([*rows[1][:-2], "06-Feb", "75+75"])
    page.goto(server.http)
    page.get_by_role("link", name="Mark").click()
    assert_accessible(page)
    choose_file(page, as_csv(rows))
    page.get_by_label("Numbers (such").fill(HAND)
    submit = page.get_by_role("button", name="Mark", exact=True)
    submit.click()

    expect(page.get_by_role("alert")).to_contain_text("No column clearly holds the pupils' names")
    assert_accessible(page)
    page.get_by_label("Name, or first name").select_option("B")
    page.get_by_label("Last name").select_option("A")
    submit.click()

    expect(page.get_by_label("Targets (in")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Targets (in").fill("274 247")
    submit.click()

    expect(page.get_by_text("There can be no file for Moodle")).to_be_visible()
    expect(page.get_by_text("“06-Feb” in F5")).to_be_visible()
    page.get_by_text("More choices").click()
    assert_accessible(page)
    page.get_by_text("Choose the columns").click()
    page.get_by_label("Email, username").select_option("C")
    submit.click()

    expect(page.get_by_text("Pupil A has attempts in rows 2 and 5")).to_be_visible()
    expect(page.get_by_text("“06-Feb” in F5")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Moodle").click()
    assert "b@school.example,Élève B,10,50.00" in download.value.path().read_text("utf-8")

    # The columns that were chosen for one file say nothing of the next.
    choose_file(page, as_csv(google()))
    submit.click()
    expect(page.get_by_text("Names are from column C “Your name”")).to_be_visible()


def test_a_doubt_holds_back_the_marks_until_the_teacher_confirms_for_that_file(page, server):
    page.goto(f"{server.http}/mark")
    choose_file(page, as_csv(moodle()))
    page.get_by_label("Numbers (such").fill(HAND)
    page.get_by_label("Targets (in").fill("247 274")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Check the targets and their order")
    expect(page.get_by_role("link", name="Download for Moodle")).to_have_count(0)

    page.get_by_label("I have checked this").check()
    page.get_by_label("Targets (in").press("Enter")
    expect(page.get_by_role("link", name="Download for Moodle")).to_be_visible()

    page.get_by_label("Numbers (such").fill("50 9 8 3 3 1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Check the numbers")

    page.get_by_label("I have checked this").check()
    choose_file(page, as_csv(moodle()))
    page.get_by_label("Targets (in").press("Enter")
    expect(page.get_by_label("I have checked this")).not_to_be_checked()


def test_each_cell_opens_to_its_reason_on_the_page_and_in_the_saved_report(page, server, tmp_path):
    page.goto(f"{server.http}/mark")
    choose_file(page, bytes(5_000_000))
    assert "at most" in page.locator("#file").evaluate("field => field.validationMessage")
    answers = ["75+4 x 6", "75*75", "75*(4", "", "75*4-10*2-7", *[FOR_274] * 13]
    choose_file(page, as_csv([["Name", 474, *range(270, 287)], ["Maximiliana " * 7, *answers]]))
    page.get_by_label("Numbers (such").fill(HAND)
    page.get_by_role("button", name="Mark", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save this report").click()
    download.value.save_as(tmp_path / "marks.html")

    reasons = ["brackets", "no 75 left", "never closed", "no answer", "makes the target: 10 points"]
    for address in (None, (tmp_path / "marks.html").as_uri()):
        if address:
            page.goto(address)
        page.set_viewport_size({"width": 1280, "height": 800})
        assert page.locator(".scrolls").evaluate("table => table.scrollWidth <= table.clientWidth")
        for at, reason in enumerate(reasons):
            page.locator(".marks button").nth(at).click()
            expect(page.locator(":popover-open")).to_contain_text(answers[at])
            expect(page.locator(":popover-open")).to_contain_text(reason)
            page.keyboard.press("Escape")
        expect(page.get_by_role("list", name="could not be read")).to_contain_text("75*(4")
        expect(page.get_by_role("list", name="mistakes")).to_contain_text("Forgotten brackets")
        assert_accessible(page)
