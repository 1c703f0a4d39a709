"""Other rooms' hand histories: `files` finds the hands, `stars` and `pokernow` read them, `audit` judges them."""
