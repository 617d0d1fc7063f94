"""The numbers game: make each target from a hand of numbers."""
