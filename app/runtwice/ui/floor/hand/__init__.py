"""One hand: what happened, and what the floor can do about it."""
