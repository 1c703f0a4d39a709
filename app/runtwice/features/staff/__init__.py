"""The staff and their PINs, the controls on them, and the room's settings."""
