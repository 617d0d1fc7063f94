"""Plays a game of Calculator Poker and two rounds of the numbers game, holding no rule itself.

Usage: python whole_games.py [HOST:PORT]
"""

import sys

from numdeck import Client


def play_poker(client: Client, names: list[str]) -> None:
    variant = "poker-neighbor"
    players = client.deal(
        variant=variant, player_count=len(names), seed="friday"
    ).poker_deal.players
    game = client.score_game(variant=variant, players=players)
    for name, sheet in zip(names, game.players, strict=True):
        print(name, *(f"{hand.display} ({hand.points})" for hand in sheet.hands), "=", sheet.total)
    print("Poker goes to", " and ".join(names[seat] for seat in game.winners))


def play_numbers(client: Client, rounds: int) -> None:
    piles = None
    for number in range(1, rounds + 1):
        deal = client.deal(seed="friday", piles=piles).numbers_deal
        piles = deal.piles  # the next round goes on from these, unshuffled
        solutions = client.solve_target(numbers=deal.numbers, targets=deal.targets).solutions
        players = [
            {"name": "Solver", "expressions": [solution.expression for solution in solutions]},
            {"name": "Guesser", "expressions": [f"{deal.numbers[0]} x {deal.numbers[2]}"] * 18},
        ]
        marked = client.score_round(numbers=deal.numbers, targets=deal.targets, players=players)
        totals = ", ".join(f"{sheet.name} {sheet.total}" for sheet in marked.players)
        print(f"Round {number} with {list(deal.numbers)}: {totals}, of {marked.best_possible}")


if __name__ == "__main__":
    with Client(*sys.argv[1:]) as client:
        play_poker(client, ["North", "East", "South"])
        play_numbers(client, rounds=2)
