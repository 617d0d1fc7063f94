"""Retakes the pictures in this folder: `.venv/bin/python -m docs.images.retake`."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from numdeck import Client
from tests.classroom import players
from tests.servers import start_server

SEED = "7b-week-3"


def take(page, name, height):
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    clip = {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": height}
    page.screenshot(path=Path(__file__).with_name(f"{name}.png"), full_page=True, clip=clip)


def numbers_game(page, url, client):
    page.goto(f"{url}/play?v=1&variant=ordinals&level=easy&seed={SEED}")
    numbers, targets = players.turn_numbers(page)
    [solution] = client.solve_target(numbers=numbers, targets=targets[:1]).solutions
    players.write_answers(page, [solution.expression, f"{numbers[0]} × 12 + {numbers[-1]}"])
    page.keyboard.press("Enter")
    players.press(page, f"Hint for {targets[2]}")
    page.locator(".hints p").wait_for()
    take(page, "numbers", 640)


def tapping(page, url):
    page.goto(f"{url}/play?v=1&variant=countdown&numbers=75+10+7+6+4+2&targets=294&seed={SEED}")
    players.turn_cards(page)
    players.tap(page, "75 * 4", "300 -")
    page.locator(".near-miss:not(:empty)").wait_for()
    take(page, "tapping", 640)
    page.goto(f"{url}/play?v=1&variant=add-and-take&seed={SEED}")
    players.turn_cards(page)
    take(page, "young", 640)


def poker(page, url, client):
    page.goto(f"{url}/play?v=1&variant=calculator-poker&seed={SEED}")
    hand = client.score_hand(cards=players.turn_poker_hand(page)).hand
    for key in [*hand.number, "square root"]:
        players.press(page, key)
    page.locator("output", has_text=hand.display).wait_for()
    page.get_by_label("Number", exact=True).fill(hand.number)
    take(page, "poker", 760)


def board(page, url):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{url}/board?v=1&variant=ordinals&level=easy&mode=competition&seed={SEED}")
    page.locator("#face-down").wait_for()
    page.locator("#joining .code").wait_for()
    for _ in range(3):
        page.keyboard.press("PageDown")
    take(page, "board", 720)


def main():
    with start_server() as server, Client(server.grpc) as client, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": 1100, "height": 700}
        page = browser.new_page(viewport=size, device_scale_factor=0.75, reduced_motion="reduce")
        page.goto(server.http)
        take(page, "choose", 760)
        numbers_game(page, server.http, client)
        tapping(page, server.http)
        poker(page, server.http, client)
        page.goto(f"{server.http}/print/sheets?variant=ordinals&fill=class&pupils=2&seed={SEED}")
        take(page, "print", 880)
        board(page, server.http)


if __name__ == "__main__":
    main()
