"""Putting a recorded hand right, and voiding one."""
