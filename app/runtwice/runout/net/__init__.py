"""Playing across a network. `codes`, `admission`, `limits`, `protocol` and `tickets` need no Qt."""
