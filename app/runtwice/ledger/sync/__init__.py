"""Keeping a table's ledger in step with its room's."""
