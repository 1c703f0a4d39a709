"""Records that leave the ledger: exports and imports, printed sheets, and the signatures on them."""
