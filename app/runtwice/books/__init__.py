"""What the ledger's entries mean: a hand's history, disputes, debts and staff. Pure, like the core."""
