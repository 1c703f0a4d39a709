"""Figures that pay nobody: the shift report, the room report, the pairs, the odds and the audit of histories."""
