"""The lobby and the table. `words` needs no Qt."""
