"""What goes into the self-contained folder. This runs inside PyInstaller, where RunTwice is installed."""
