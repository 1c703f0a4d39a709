"""Copying a ledger, and putting a copy in its place."""
