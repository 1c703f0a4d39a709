"""Putting sheets on paper."""
