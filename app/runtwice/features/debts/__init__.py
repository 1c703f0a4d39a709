"""The debts that a correction leaves, and the book of them."""
