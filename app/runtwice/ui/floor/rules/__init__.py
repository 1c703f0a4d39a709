"""The house rules: reading, changing and trying them."""
