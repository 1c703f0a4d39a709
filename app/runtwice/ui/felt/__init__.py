"""The felt with its seats and cards, for the table and the floor. `model` needs no Qt."""
