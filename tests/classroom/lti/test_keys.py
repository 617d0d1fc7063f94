"""The key file, the command that makes it, and rotation."""

import json
import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from numdeck_service.classroom.lti.keys import KEPT_FOR, ToolKeys
from numdeck_service.cli import main
from tests.classroom.lti.courses import pupil, teacher

STORED = Path(__file__).parent / "stored" / "keys-1.json"  # made for this test, and guards nothing
SEALED = (
    "eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIiwia2lkIjoiYjM0MGVhYThiNTJjYWMxOCJ9..vWRYBkAlNWIjRoho"
    ".LoNRY7pcSHmGjQ9N373AHYb2tw.b0UIAGt2dx2GQjst_f6u8Q"
)


def lti_keys(*arguments):
    return CliRunner().invoke(main, ["lti-keys", *map(str, arguments)])


def kids(keys):
    return [key["kid"] for key in keys.public()["keys"]]


def test_a_version_1_file_keeps_its_keys_tokens_and_deals():
    keys = ToolKeys.read(STORED)
    assert kids(keys) == ["d2a7fb52de1e6722", "b3d01a520ee538c1", "b340eaa8b52cac18"]
    assert keys.unseal("ticket", SEALED) == b"sealed by version 1"
    seed = "7dd403314ae1e01cb1d3b22ef971eebce4417a6e0ed6f1a22a7f6d60c0ecde5d"
    assert keys.seed("deal", "a", "b") == keys.rotated().seed("deal", "a", "b") == seed


def test_a_token_opens_only_for_its_purpose_and_its_keys():
    assert ToolKeys.read(STORED).unseal("teacher", SEALED) is None
    assert ToolKeys.make().unseal("ticket", SEALED) is None


@pytest.mark.parametrize(
    "token", ["", "....", "W10.W10.W10.W10.W10", "e30....", "é\ud800", "a" * 10**6], ids=len
)
def test_nonsense_is_no_token(token):
    assert ToolKeys.read(STORED).unseal("ticket", token) is None


def test_the_command_makes_a_private_file_and_never_overwrites_one(tmp_path):
    path = tmp_path / "keys.json"
    made = lti_keys(path)
    assert made.exit_code == 0
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    keys = ToolKeys.read(path)
    assert keys.deal_secret not in made.output + repr(keys)
    again = lti_keys(path)
    assert (again.exit_code, "--rotate" in again.output) == (1, True)
    assert ToolKeys.read(path).written() == keys.written()


def test_files_either_side_of_a_rotation_work_together(tmp_path):
    path, link = tmp_path / "keys.json", tmp_path / "link.json"
    lti_keys(path)
    path.chmod(0o640)
    link.symlink_to(path)
    old = ToolKeys.read(path)
    assert lti_keys("--rotate", link).exit_code == 0
    new = ToolKeys.read(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert sorted(tmp_path.iterdir()) == [path, link]
    assert new.current.kid != old.current.kid
    for maker, reader in (old, new), (new, old):
        assert reader.unseal("state", maker.seal("state", b"content")) == b"content"
        assert maker.current.kid in kids(reader)


def test_a_retired_key_outlasts_hasty_rotations_but_not_for_ever():
    first = ToolKeys.make()
    token = first.seal("ticket", b"content")
    later = first.rotated().rotated()
    assert later.unseal("ticket", token) == b"content"
    long_ago = {"retired": datetime.now(UTC) - KEPT_FOR - timedelta(minutes=1)}
    aged = tuple(old.model_copy(update=long_ago) for old in later.previous)
    assert later.model_copy(update={"previous": aged}).rotated().unseal("ticket", token) is None


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda stored: json.dumps(stored)[:900], "is not a key file"),
        (lambda stored: json.dumps(stored | {"version": 2}), "needs a later numdeck"),
        (lambda stored: json.dumps(stored | {"deal_secret": "1234"}), "deal_secret is missing or"),
        (lambda stored: json.dumps(stored).replace('"d":', '"x":'), "next is missing or damaged"),
        (lambda stored: json.dumps(stored).replace('"n": "', '"n": "AAAB'), "next is missing or"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(tmp_path, damage, words):
    path, text = tmp_path / "keys.json", damage(json.loads(STORED.read_text()))
    path.write_text(text)
    outcome = lti_keys("--rotate", path)
    assert outcome.exit_code == 1
    assert outcome.output.startswith(f"Error: {path}: ")
    assert words in outcome.output
    assert path.read_text() == text


def test_a_missing_file_or_folder_is_named(tmp_path):
    for arguments in ["--rotate", tmp_path / "keys.json"], [tmp_path / "no" / "keys.json"]:
        assert "No such file or directory" in lti_keys(*arguments).output


def test_published_keys_have_alg_use_and_kid_and_nothing_private(visitor, school):
    keys = visitor.get(f"{school.url}/lti/jwks").response.json()["keys"]
    assert len(keys) == 2
    for key in keys:
        assert set(key) == {"kty", "n", "e", "alg", "use", "kid"}
        assert (key["alg"], key["use"]) == ("RS256", "sig")


def test_what_began_before_a_rotation_ends_after_it(visitor, platform, school, monkeypatch):
    old, new = school.balancer.replicas
    monkeypatch.setattr(school.balancer, "replicas", [old])
    launch = visitor.log_in(platform.visit(pupil(), platform.add_link()))
    choices = visitor.launch(platform.visit(teacher())).forms[0]
    signed_before = visitor.submit(choices, variant="countdown").response.text
    monkeypatch.setattr(school.balancer, "replicas", [new])
    assert visitor.submit(launch).ticket
    assert visitor.submit(choices, variant="countdown").status == 200
    assert platform.from_tool(signed_before, platform.issuer)["iss"] == platform.client_id
