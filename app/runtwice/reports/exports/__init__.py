"""One module a format. The ledger knows what each seat put in, not how the betting went, and no export invents it."""
