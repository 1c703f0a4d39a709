"""Hands, amounts, periods and statuses in words, the same on every screen and sheet. No Qt."""
