"""Grades that wait on disk. Real crashes are in test_whole_class.py."""

import asyncio
import errno
import os
import shutil
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from numdeck_service.classroom.gradebook import Outcome, Standing
from numdeck_service.classroom.lti import courier, delivery, outbound
from numdeck_service.classroom.lti.gradebook_client import GradebookCell
from numdeck_service.classroom.lti.keys import ToolKeys
from numdeck_service.classroom.lti.outbox import Outbox, WaitingGrade
from numdeck_service.classroom.lti.settings import LtiSettings
from numdeck_service.classroom.play.comments import MAX_COMMENT
from numdeck_service.cli import main
from tests.classroom.lti.desk import sheet, until
from tests.servers import NUMDECK, clean_environment

STORED = Path(__file__).with_name("stored")

pytestmark = pytest.mark.usefixtures("no_pauses")


def leave(desk, score, days_ago=0):
    """Put a grade in the outbox, as a worker that has since died did."""
    since = datetime.now(UTC) - timedelta(days=days_ago)
    grade = WaitingGrade(cell=GradebookCell(**desk.context), score=score, waiting_since=since)
    desk.outbox.put(name := desk.outbox.name_of(grade), grade)
    return name


def take_up(desk, done, workers=1):
    async def serve():
        for _ in range(workers):
            desk.restart()
            desk.courier.start()
        await until(done)

    asyncio.run(serve())


def test_a_grade_is_sealed_on_disk_while_it_is_called_on_its_way(sit, platform, monkeypatch):
    desk, six = sit("best"), sheet(6)
    monkeypatch.setattr(courier, "WAIT_SECONDS", 0)
    platform.gradebook.is_in_maintenance = True

    async def hand_in():
        return await desk.record(six), await desk.grades.standing(desk.context, False)

    assert asyncio.run(hand_in()) == (Outcome.SENDING, Standing.HANDED_IN)
    [file] = desk.outbox.folder.glob("*.grade")
    assert not any(text in file.name + file.read_text() for text in (desk.user.id, "Ada"))
    assert file.stat().st_mode & 0o077 == 0
    desk.restart()
    assert desk.follow_up(six, Outcome.SENDING) is Outcome.SENDING
    file.rename(elsewhere := file.with_suffix(".on-another-replica"))
    assert desk.follow_up(six, Outcome.SENDING) is Outcome.SENDING
    platform.gradebook.is_in_maintenance = False
    assert desk.follow_up(six, Outcome.SENDING) is Outcome.FAILED
    elsewhere.rename(file)
    take_up(desk, lambda: not file.exists())
    assert (desk.grade, desk.follow_up(six, Outcome.SENDING)) == (0.6, Outcome.SAVED)


@pytest.mark.parametrize(("counts", "grade"), [("first", 0.5), ("best", 0.8), ("last", 0.3)])
def test_workers_that_share_a_folder_post_each_sheet_once(sit, hosted, counts, grade):
    desk, hosted.gradebook.seconds_a_post = sit(counts, on=hosted), 0.05
    for points, days_ago in (8, 7), (3, 1), (5, 8):
        leave(desk, sheet(points, days_ago * 86_400), days_ago)
    take_up(desk, lambda: hosted.gradebook.let_a_second_pass() or not desk.outbox.names(), 3)
    comments = [score["comment"] for score in desk.link.scores]
    assert (desk.grade, len(comments)) == (grade, len(set(comments)))


def test_a_second_attempt_does_not_overtake_one_that_waits(sit, hosted):
    desk = sit("first", on=hosted)
    desk.link.allowed_attempts = 1
    leave(desk, sheet(3, seconds_ago=60))
    assert (desk.hand_in(9), desk.grade) == (Outcome.KEPT_EARLIER, 0.3)


def test_a_zero_that_is_typed_during_an_outage_does_not_cost_the_sheet(sit, caplog):
    desk = sit("first")
    leave(desk, nine := sheet(9))
    desk.link.override(desk.user, 0)
    take_up(desk, lambda: "a teacher may have typed" in caplog.text)
    assert desk.send(nine) is Outcome.HELD_UP
    desk.link.untick_override(desk.user)
    take_up(desk, lambda: not desk.outbox.names())
    assert desk.grade == 0.9


def test_a_damaged_file_is_written_again_when_its_sheet_is_sent_again(sit):
    desk, six = sit("best"), sheet(6)
    (desk.outbox.folder / f"{leave(desk, six)}.grade").write_text("damaged")
    assert (desk.send(six), desk.outbox.names()) == (Outcome.SAVED, [])


def test_a_post_that_outlasts_its_time_out_is_not_repeated(sit, hosted, monkeypatch):
    desk, hosted.gradebook.seconds_a_post = sit("last", on=hosted), 1.5
    monkeypatch.setattr(outbound, "CALL_SECONDS", 0.5)
    monkeypatch.setattr(delivery, "HOLD_SECONDS", 60)
    assert desk.hand_in(6) is Outcome.SAVED
    assert hosted.gradebook.calls.count("scores") == 1


def test_a_stopping_worker_tries_once_more_and_leaves_the_rest(sit, platform, monkeypatch, caplog):
    desk, classmate = sit("best"), sit("best")
    monkeypatch.setattr(courier.random, "uniform", lambda *_: 6000)  # so no pause ends by itself
    for each in desk, classmate:
        leave(each, sheet(6))
    platform.gradebook.mishaps["scores"] = [503] * 3

    async def serve_and_stop():
        desk.courier.start()
        await until(lambda: caplog.text.count("will be sent again") == 2)
        await desk.courier.finish(by=time.monotonic() + 60)

    asyncio.run(serve_and_stop())
    assert ({desk.grade, classmate.grade}, len(desk.outbox.names())) == ({0.6, None}, 1)
    assert "for the next start: 1" in caplog.text


@pytest.mark.parametrize("is_full", ["disk", "outbox"])
def test_a_grade_that_could_not_be_kept_is_never_on_its_way(
    sit, platform, monkeypatch, caplog, is_full
):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    desk, six = sit("best"), sheet(6)
    if is_full == "disk":
        monkeypatch.setattr(os, "fsync", no_space)
    else:
        monkeypatch.setattr(courier, "MOST_WAITING", 0)
    platform.gradebook.mishaps["scores"] = [503]
    assert (desk.send(six), desk.grade) == (Outcome.FAILED, None)
    assert "could not be put in the outbox" in caplog.text
    assert [path.name for path in desk.outbox.folder.iterdir()] == ["locks"]
    assert (desk.send(six), desk.grade) == (Outcome.SAVED, 0.6)


@pytest.mark.parametrize(
    ("days", "seconds_of_tries", "event"),
    [(13.9, 0, "will be sent again"), (99, 60, "will be sent again"), (14.1, 0, "was given up")],
)
def test_a_grade_is_given_up_after_two_weeks_and_some_tries(
    sit, platform, monkeypatch, caplog, days, seconds_of_tries, event
):
    monkeypatch.setattr(delivery, "LEAST_SECONDS_OF_TRIES", seconds_of_tries)
    desk, platform.gradebook.is_in_maintenance = sit("best"), True
    name, is_kept = leave(desk, sheet(6), days), "again" in event
    take_up(desk, lambda: caplog.text and desk.outbox.has(name) == is_kept)
    assert f"Maths 7 (2) / Week 3 ({desk.link.id}) at {platform.issuer} {event}" in caplog.text
    assert desk.user.id not in caplog.text


def test_a_folder_that_has_been_removed_is_made_again(sit, platform):
    desk, platform.gradebook.mishaps["token"] = sit("best"), [400]
    shutil.rmtree(desk.outbox.folder)
    assert (desk.hand_in(6), len(desk.outbox.names())) == (Outcome.HELD_UP, 1)


def test_a_file_that_cannot_be_opened_is_left_and_holds_up_no_other(sit, caplog):
    desk = sit("best")
    ours = desk.outbox
    desk.outbox = Outbox(desk.state_dir, ToolKeys.read(STORED / "keys-1.json"))
    foreign, desk.outbox = leave(desk, sheet(9, seconds_ago=60)), ours
    leave(desk, sheet(6))
    take_up(desk, lambda: ours.names() == [foreign])
    assert (desk.grade, "needs another key file" in caplog.text) == (0.6, True)


def test_the_longest_sheet_opens_after_its_keys_have_been_rotated_away(sit, school):
    desk, longest = sit("best"), sheet(6)._replace(comment="↵" * MAX_COMMENT)
    name = leave(desk, longest)
    rotated = school.keys.rotated().rotated().model_copy(update={"previous": ()})
    assert Outbox(desk.state_dir, rotated).get(name).score == longest


def test_version_1_is_read_in_every_later_release(tmp_path):
    shutil.copytree(STORED / "outbox-1", tmp_path / "outbox")
    outbox = Outbox(tmp_path, ToolKeys.read(STORED / "keys-1.json"))
    [name] = outbox.names()
    grade = outbox.get(name)
    assert (grade.cell.user_id, grade.cell.counts, grade.score[:2]) == ("5", "best", (18, 40))
    assert (grade.score.comment, outbox.name_of(grade)) == ("85: «75 + 10»", name)


def test_the_command_lists_and_resends_what_waits(sit, school, platform):
    desk = sit("best")
    leave(desk, sheet(6))
    settings = {
        "NUMDECK_STATE_DIR": str(desk.state_dir),
        "NUMDECK_LTI_KEYS": str(school.folder / "new-keys.json"),
        "NUMDECK_LTI_PLATFORMS": str(school.folder / "platforms.json"),
    }

    def run(*arguments):
        result = CliRunner().invoke(main, ["outbox", *arguments], env=settings)
        return result.exit_code, " ".join(result.output.split())

    status, listed = run("list")
    assert (status, f"{desk.user.id} 6/10 1 grade in" in listed) == (0, True)
    assert "Maths 7 (2) / Week 3" in listed
    for is_down, status, words in (True, 1, "still waits 1 grade"), (False, 0, "saved 0 grades"):
        platform.gradebook.is_in_maintenance = is_down
        ended, said = run("resend")
        assert (ended, words in said) == (status, True)
    assert desk.grade == 0.6
    status, said = run("list", "--state-dir", str(desk.state_dir / "elsewhere"))
    assert (status, "--state-dir" in said) == (1, True)


def test_a_server_that_cannot_keep_grades_does_not_start(school):
    keys = school.folder / "old-keys.json"
    flags = ["--public-url", school.url, "--lti-keys", keys, "--state-dir", keys / "state"]
    ended = subprocess.run(
        [NUMDECK, "serve", *flags],
        env=clean_environment(),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ended.returncode == 1
    assert "--state-dir (NUMDECK_STATE_DIR): grades cannot be kept in" in ended.stderr


def test_the_users_state_folder_is_the_default_and_only_the_tool_touches_it(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    LtiSettings().prepare_outbox(ValueError)
    assert not list(tmp_path.iterdir())
    tool = LtiSettings(lti_keys=STORED / "keys-1.json", public_url="https://school.example")
    tool.prepare_outbox(ValueError)
    assert (tmp_path / "numdeck" / "outbox").is_dir()
