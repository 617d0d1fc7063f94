"""Replicas of the tool behind a balancer on localhost, which is another site than 127.0.0.1."""

import json
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from numdeck_service.classroom.lti.keys import ToolKeys
from tests.classroom.lti.web import Balancer, serving
from tests.servers import start_server

SECRET = "open sesame, said the admin"
API_KEY = "not-for-pupils"


@dataclass
class School:
    folder: Path
    balancer: Balancer
    url: str

    @cached_property
    def keys(self):
        return ToolKeys.read(self.folder / "old-keys.json")

    @property
    def log(self):
        return "".join(replica.log for replica in self.balancer.replicas)

    def ticket(self, page):
        """What a launch sealed for the card table."""
        return json.loads(self.keys.unseal("ticket", page.ticket))[1]

    def register(self, *platforms):
        registrations = {"platforms": [platform.registration for platform in platforms]}
        (self.folder / "platforms.json").write_text(json.dumps(registrations))

    @contextmanager
    def replicas(self, *key_files, platforms="platforms.json", env=None):
        """Put one replica for each key file behind the balancer, until the block ends."""
        flags = ["--public-url", self.url, "--lti-platforms", self.folder / platforms]
        with ExitStack() as stack:
            stack.callback(setattr, self.balancer, "replicas", self.balancer.replicas)
            self.balancer.replicas = [
                stack.enter_context(start_server(*flags, "--lti-keys", self.folder / name, env=env))
                for name in key_files
            ]
            yield


@contextmanager
def open_school(folder):
    keys = ToolKeys.make()
    (folder / "old-keys.json").write_text(keys.written())
    (folder / "new-keys.json").write_text(keys.rotated().written())
    balancer = Balancer()
    with serving(balancer) as origin:
        yield School(folder, balancer, origin.replace("127.0.0.1", "localhost") + Balancer.PREFIX)
