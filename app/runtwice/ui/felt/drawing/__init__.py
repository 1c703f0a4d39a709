"""Where each part of the felt goes, and how it is painted."""
