"""Exact odds, and patterns across hands. Nothing here pays anyone, and none of it is for a live table."""
