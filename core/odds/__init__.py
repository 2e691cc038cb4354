"""Blackjack mathematics: the exact solver, strategy charts, card counting and simulation."""
