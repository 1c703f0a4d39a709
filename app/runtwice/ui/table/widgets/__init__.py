"""The table window's helpers that need Qt."""
