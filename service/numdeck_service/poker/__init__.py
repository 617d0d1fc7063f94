"""Calculator Poker: the digits of a square root are the hand."""
