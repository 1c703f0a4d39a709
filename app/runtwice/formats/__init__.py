"""Hands, rule sets and results as text, in and out."""
