"""Exercises to work out by hand: drawing them, marking them, and setting them for a class."""
