"""Figures that pay nobody: the room report, the pairs, the odds and the audit of histories."""
