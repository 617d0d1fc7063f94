"""The names of a setting: its flag, and its environment variable."""


def flag(setting: str) -> str:
    """For http_port, --http-port."""
    return "--" + setting.replace("_", "-")


def variable(setting: str) -> str:
    """For http_port, NUMDECK_HTTP_PORT."""
    return f"NUMDECK_{setting.upper()}"


def names(setting: str) -> str:
    """Both, as an error shows them."""
    return f"{flag(setting)} ({variable(setting)})"
