"""What the operator can set about the pages."""

from numdeck_service.classroom.lti.settings import LtiSettings


class ClassroomSettings(LtiSettings):
    play: bool = True
    """Serve the open play, print and marking pages. They are off where API keys are set."""
