"""Settling, recording, finding and showing a hand."""
