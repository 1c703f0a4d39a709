"""The shift report, the staff and the settings."""
