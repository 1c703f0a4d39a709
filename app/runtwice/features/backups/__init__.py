"""Keeping a ledger whole: verifying, backing up, restoring and rebuilding it."""
