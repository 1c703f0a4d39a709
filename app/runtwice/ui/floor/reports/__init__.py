"""The odds of a hand, the room report and who runs it together. Only the floor view shows them."""
