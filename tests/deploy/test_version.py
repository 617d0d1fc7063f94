"""The places that name the release."""

import tomllib

import yaml

from tests.programs import ROOT


def version_in(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]["version"]


def test_the_client_and_the_image_have_the_servers_version():
    [image] = yaml.safe_load((ROOT / "deploy/kubernetes/kustomization.yaml").read_text())["images"]
    assert version_in(ROOT / "client") == image["newTag"] == version_in(ROOT)
