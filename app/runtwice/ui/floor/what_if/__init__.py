"""Trying a hand another way, and posting that as a correction."""
