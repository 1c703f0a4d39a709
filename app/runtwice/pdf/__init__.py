"""The sheets that are printed and signed."""
