"""The Qt half of the kit."""
