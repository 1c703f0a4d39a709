"""Sets up a checkout, and builds the bundles. Only the standard library is used: nothing else is installed yet."""
