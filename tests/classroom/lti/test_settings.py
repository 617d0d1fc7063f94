"""The tool's settings, and the file of registrations."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from numdeck_service.classroom.lti.platforms import Registrations
from numdeck_service.classroom.lti.settings import LtiSettings
from numdeck_service.flags import flag
from numdeck_service.server.settings import Settings, SettingsError

STORED = Path(__file__).parent / "stored"
DOCS = (Path(__file__).parents[3] / "docs" / "lms.md").read_text()
TOML = (STORED / "platforms-1.toml").read_text()
JSON = json.dumps(tomllib.loads(TOML), indent=2)
ON = {"lti_keys": STORED / "keys-1.json", "public_url": "https://numdeck.example"}


def read(folder, content, name="platforms.toml"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    Settings.read(ON | {"lti_platforms": path})
    return Registrations.read_file(path)


def test_a_version_1_file_keeps_its_meaning(tmp_path):
    registrations = read(tmp_path, TOML)
    assert registrations.model_dump(mode="json", exclude_defaults=True) == {
        "platforms": tomllib.loads(TOML)["platforms"]
    }
    (canvas,) = registrations.find("https://canvas.example", "10000000000042")
    hosts = {"canvas.example", "sso.example", "school.canvas.example"}
    assert canvas.own_origins == {f"https://{host}" for host in hosts}


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (TOML.replace("\n", "\r\n").encode("utf-8-sig"), "platforms.toml"),
        (TOML.encode("utf-16"), "PLATFORMS.TOML"),
        (TOML, "platforms.toml.txt"),
        (TOML.replace(" = ", "\xa0=\xa0"), "platforms.toml"),
        (TOML.replace('["3"]', '["3"]\ntoken_audience = ""'), "platforms.toml"),
        (JSON, "platforms.json"),
        (JSON.encode("utf-16"), "platforms"),
        (TOML.replace("version = 1", ""), "platforms"),
        (TOML.replace('["3"]', "3").replace('"10000000000042"', "10000000000042"), "a.toml"),
        (TOML.replace('= "', '= " ').replace("client_id", "clientId"), "a.toml"),
        (
            TOML.replace('["https://school.canvas.example"]', '"HTTPS://School.canvas.example/"'),
            "a",
        ),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_files_as_people_save_them(tmp_path, content, name):
    assert read(tmp_path, content, name) == Registrations.read_file(STORED / "platforms-1.toml")


@pytest.mark.parametrize("name", ["platforms.toml", "platforms.json"])
def test_an_empty_file_waits_for_its_first_registration(tmp_path, name):
    assert read(tmp_path, "\n", name).platforms == ()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (TOML.replace("version = 1", "version = 2"), "version: must be 1"),
        (TOML.replace("jwks_url", "jwks_uri"), "did you mean jwks"),
        (TOML.replace('client_id = "Xy', '# "'), "platforms[0].clientId: is needed"),
        (TOML.replace("https://sso", "http://sso"), "platforms[1].authUrl: must start with https"),
        (TOML.replace("https://moodle", "moodle"), "platforms[0].issuer: must be a whole address"),
        (TOML.replace('l.canvas.example"', 'l.canvas.example/a"'), "origins[0]: must be a scheme"),
        (TOML.replace('["3"]', "[true]"), "deploymentIds[0]"),
        (TOML.replace('["3"]', "[“3”]"), "curly quotes"),
        (TOML + TOML.replace("version = 1", ""), "platforms[2]: repeats an issuer and client ID"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_faulty_file_stops_the_start_with_its_cause(tmp_path, content, words):
    with pytest.raises(SettingsError, match=r"^--lti-platforms .*platforms\.toml: .*\Z") as caught:
        read(tmp_path, content)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"lti_keys": ON["lti_keys"]}, "--public-url .*: the LTI tool needs it"),
        ({"lti_platforms": STORED / "platforms-1.toml"}, "--lti-keys .*numdeck lti-keys FILE"),
        ({"lti_registration_secret": "long enough to be a secret"}, "--lti-keys "),
        (ON | {"public_url": "http://numdeck.example"}, "--public-url .*https://"),
        (ON | {"public_url": "https://numdeck.example/?a"}, "--public-url .*no query"),
        (ON | {"lti_keys": STORED / "platforms-1.toml"}, "--lti-keys .*toml: is not a key file"),
        (ON | {"lti_registration_secret": "hunter2"}, "--lti-registration-secret .*16 characters"),
        (
            ON | {"lti_registration_secret": "hunter2", "lti_registration_secret_file": __file__},
            "--lti-registration-secret-file .*not both",
        ),
    ],
)
def test_a_faulty_setting_stops_the_start_with_its_flag(flags, message):
    with pytest.raises(SettingsError, match=f"^{message}") as caught:
        Settings.read(flags)
    assert "hunter2" not in str(caught.value)


def test_settings_are_tidied_and_keep_their_secret(tmp_path):
    (tmp_path / "secret").write_bytes("a secret from Notepad\r\n".encode("utf-8-sig"))
    flags = {"public_url": "HTTPS://School.example:443/Maths/"}
    settings = Settings.read(ON | flags | {"lti_registration_secret_file": tmp_path / "secret"})
    assert settings.lti_enabled
    assert settings.public_url == "https://school.example/Maths"
    assert settings.registration_secret.get_secret_value() == "a secret from Notepad"
    assert "Notepad" not in repr(Settings.read(ON | {"lti_registration_secret": "Notepad" * 3}))


def test_a_server_without_the_tool_loads_none_of_it():
    script = (
        "import sys; from numdeck_service.classroom.lti.settings import LtiSettings;"
        "print(LtiSettings().lti_enabled, {'joserfc', 'httpx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False set()\n"


def test_the_admins_page_has_every_setting_and_its_examples_load(tmp_path):
    assert all(f"`{flag(setting)}`" in DOCS for setting in LtiSettings.model_fields)
    blocks = re.findall(r"```toml\n(.*?)```", DOCS, re.DOTALL)
    assert len(read(tmp_path, "\n".join(blocks)).platforms) == 2
