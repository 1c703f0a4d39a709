"""The dealer's table window."""
