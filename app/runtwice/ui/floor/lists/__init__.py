"""The lists of hands: what needs attention, a search, and another room's history."""
