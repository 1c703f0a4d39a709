"""What every window is built from. Only `widgets` uses Qt."""
