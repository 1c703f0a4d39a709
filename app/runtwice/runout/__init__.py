"""Run Out, a card game for the break room. It has no money, and knows nothing of the ledger."""
