"""An LTI 1.3 Advantage tool that stores nothing, so any replica can serve any step.

A launch goes through `login`, then `launch`, and on to `deep_linking` or the card table, which
hands its score to `grades`. Whatever must last between steps is sealed into `tokens`.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from starlette.routing import BaseRoute

    from numdeck_service.classroom.site import Site


def routes(site: "Site") -> "list[BaseRoute]":
    # Every server imports this package for its settings; only the tool needs the rest.
    from numdeck_service.classroom.lti import endpoints

    return endpoints.routes(site)
