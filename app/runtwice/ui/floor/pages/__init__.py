"""The floor's pages. Each draws what a presenter gives it."""
