"""Calculator Poker in the classroom."""
