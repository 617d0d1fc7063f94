"""Holding a page's request back, as a slow network would."""

from tests.servers import wait_until


def hold(page, address, times=None):
    """Hold requests to an address. Gives a function that waits for the first one's route."""
    held = []
    page.route(address, lambda route: held.append(route), times=times)
    # Routes run only during a call to the page.
    return lambda: wait_until(lambda: (page.title(), held)[1], seconds=20)[0]
