"""All that is done for the sake of what earlier releases stored."""
