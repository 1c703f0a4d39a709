"""Where each part of the screen goes, and how it is painted."""
