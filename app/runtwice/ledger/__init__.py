"""The ledger: an append-only chain of entries, and the search tables derived from it. The only user of SQL."""
