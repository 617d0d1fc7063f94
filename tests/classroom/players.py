"""Playing at the table as a pupil would. `table` is a Playwright page or frame."""

from urllib.parse import urlencode

from playwright.sync_api import expect

DENY_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("Denied") } });
"""
"""A script for a browser that gives a cross-site frame no storage."""


def sit(page, course, variant, **fields):
    """Open a link to the deal named "a"."""
    page.goto(f"{course.url}/play?{urlencode({'v': 1, 'variant': variant, 'seed': 'a', **fields})}")


def press(table, name):
    table.get_by_role("button", name=name, exact=True).click()


def insist(table, name):
    """Press a button, and go on if the page asks first."""
    press(table, name)
    if table.get_by_role("alertdialog").is_visible():
        press(table, "Yes, go on")


def turn_cards(table):
    """Turn the cards over, past an earlier result that this browser kept and the call."""
    for _ in range(3):
        at_rest = table.locator("#table:not([aria-busy])")
        button = at_rest.locator("button[value=again], button[value=call], button[value=turn]")
        move = button.get_attribute("value")
        button.click()
        if move == "again":
            press(table, "Yes, go on")
        expect(table.locator(f"button[value={move}]")).to_have_count(0)
        if move == "turn":
            return


def turn_numbers(table):
    """From the face-down cards to the sheet for typing. Gives the numbers and the targets."""
    turn_cards(table)
    if table.locator(".tapping").count():
        table.locator("button[value=type]").click()
    table.locator(".answer").first.wait_for()
    numbers = table.locator("[data-number]").all_text_contents()
    targets = table.locator(".answer .target").all_text_contents()
    return [int(number) for number in numbers], [int(target) for target in targets]


def tap(table, *moves):
    """Tap cards and signs: "75 * 4". Of equal cards, a move takes the first and then the last."""
    for move in moves:
        for at, word in enumerate(move.split()):
            card = table.locator(".mat .cards").get_by_role("button", name=word, exact=True)
            sign = table.locator(f'[data-sign="{word}"]')
            [card.first, sign, card.last][at].click()


def write_answers(table, expressions):
    for index, expression in enumerate(expressions):
        table.locator(f"#answer-{index}").fill(expression)


def turn_poker_hand(table):
    """Turn this round's cards over as they lie, and give them."""
    turn_cards(table)
    table.locator(".calculator").wait_for()
    return [int(card) for card in table.locator(".my-hand .card b").all_text_contents()]


def write_row(table, number="", root="", combination="", points=""):
    """Fill in this round's row and have it checked. `combination` is as in the API."""
    table.get_by_label("Number", exact=True).fill(number)
    table.get_by_label("Root", exact=True).fill(root)
    table.get_by_label("Combination", exact=True).select_option(combination)
    table.get_by_label("Points", exact=True).fill(str(points))
    insist(table, "Check my row")
    expect(table.locator(".calculator")).to_have_count(0)


def next_round(table):
    press(table, "Next round")


def hand_in(table):
    """Hand in either game. Gives the gradebook's Outcome as text, or None in open play."""
    insist(table, "Hand in")
    return table.locator("#result").get_attribute("data-outcome")
