"""Hands as files for other programs: JSON, CSV, PHH and Open Hand History."""
