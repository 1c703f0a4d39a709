"""Playing across a network. `admission`, `codes`, `limits`, `protocol` and `tickets` need no Qt."""
