"""Playing across a network. `protocol` and `tickets` need no Qt."""
