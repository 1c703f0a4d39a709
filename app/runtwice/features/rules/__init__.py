"""A room's own rule sets: saving, editing, showing and printing them."""
