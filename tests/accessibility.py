"""What every state of every page must pass."""

from importlib.resources import files

AXE = (files("axe_playwright_python") / "axe.min.js").read_text()
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
DESK = {"width": 1200, "height": 800}
PHONE = {"width": 320, "height": 640}

_FAULTS = """async (tags) => {
    const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
    const faults = violations.flatMap((rule) => rule.nodes.map((at) => `${rule.id}: ${at.html}`));
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [...faults, "scrolls sideways"] : faults;
}"""


def assert_accessible(page, frame=None, sizes=(PHONE, DESK)):
    """axe-core finds nothing at WCAG 2.2 AA, and nothing sticks out, on a desk or a phone."""
    shown = frame or page
    if not shown.evaluate("'axe' in window"):
        shown.evaluate(AXE)
    for size in sizes:
        page.set_viewport_size(size)
        shown.evaluate("scrollTo(0, 0)")
        faults = shown.evaluate(_FAULTS, WCAG_22_AA)
        assert not faults, (size, faults)
