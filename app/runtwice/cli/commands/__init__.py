"""One module a subcommand, named after it. Each has a click `command`, and is loaded only when it is run."""
