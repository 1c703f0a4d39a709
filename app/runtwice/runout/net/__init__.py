"""Playing across a network. `codes`, `door`, `limits`, `protocol` and `tickets` need no Qt."""
