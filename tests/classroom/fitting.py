"""The fullest pages, and how to tell that they fit."""

import re

from playwright.sync_api import expect

PROJECTOR = {"width": 1280, "height": 720}
THIRTY = "+".join(map(str, range(101, 131)))

FULLEST_BOARDS = [
    ("ordinals&mode=competition", 48),
    ("ordinals&caller=player&lang=de", 44),
    ("countdown&time_limit=86400&lang=fr", 48),
    ("twenty-four&level=hard&lang=es", 48),
    (f"countdown&numbers=1+2+3+4+5+6&targets={THIRTY}", 36),
]
"""Each with the least size of its figures on a projector, in pixels."""

LONGEST_SHEETS = [
    "variant=ordinals",
    "variant=ordinals&form=competition",
    "variant=countdown&form=competition",
    "variant=poker-neighbor",
    "variant=school-poker",
    "variant=long-school-poker",
    "variant=long-poker",
]
LONGEST_OWN_SHEET = f"variant=ordinals&form=competition&numbers=100+75+7+6+4+2&targets={THIRTY}"

_STICKING_OUT = """() => [document.documentElement, ...document.querySelectorAll(
    "#round, .panel, #targets, .target, .card, .solution, #rules, .clock, .controls, .address"
)].filter((part) => part.scrollWidth > part.clientWidth + 1
    || (!part.matches(".target") && part.scrollHeight > part.clientHeight + 1)
).map((part) => part.id || part.className || part.tagName)"""

_BROKEN_NUMBERS = r"""() => {
    const signs = [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const node = texts.currentNode;
        let block = node.parentElement;
        while (getComputedStyle(block).display === "inline") block = block.parentElement;
        if (block !== signs.at(-1)?.block) signs.push({ text: " " });
        node.data.split("").forEach((text, at) => signs.push({ text, node, at, block }));
    }
    const placeOf = ({ node, at }) => {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        return range.getBoundingClientRect();
    };
    const numbers = signs.map(({ text }) => text).join("").matchAll(/\d[\d.,]*\d/g);
    return [...numbers].filter(({ 0: number, index }) => {
        const [first, last] = [signs[index], signs[index + number.length - 1]].map(placeOf);
        return last.top > first.top + first.height / 2;
    }).map(({ 0: number, index }) => `${number} in ${signs[index].block.cloneNode().outerHTML}`);
}"""


def link_of(choices):
    return f"v=1&seed=2&variant={choices}"


def open_board(course, page, choices):
    page.set_viewport_size(PROJECTOR)
    page.goto(f"{course.url}/board?{link_of(choices)}")
    expect(page.locator("#joining .address")).to_be_attached()
    expect(page.locator("#run")).to_have_attribute("aria-disabled", "false")


def sticking_out(board):
    """The parts that do not hold all that is in them."""
    return board.evaluate(_STICKING_OUT)


def broken_numbers(page):
    """The numbers that begin on one line and end on another."""
    return page.evaluate(_BROKEN_NUMBERS)


def assert_large_and_on_the_screen(course, page, choices, least_pixels):
    open_board(course, page, choices)
    for _ in range(3):
        page.keyboard.press("PageDown")
    for width, height in [(1280, 720), (1920, 1080), (1280, 800), (1024, 768)]:
        page.set_viewport_size({"width": width, "height": height})
        assert set(sticking_out(page)) <= ({"address"} if THIRTY in choices else set()), choices
        sizes = page.locator(".card b, .target, .clock").evaluate_all(
            "(parts) => parts.map((part) => parseFloat(getComputedStyle(part).fontSize))"
        )
        assert min(sizes) >= least_pixels * width / 1280, choices


def pages_in(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def pages_on_the_smallest_paper(page, address):
    """It is as narrow as A4 and as short as Letter, so what fits it fits both."""
    page.goto(address)
    return pages_in(page.pdf(width="210mm", height="11in"))
