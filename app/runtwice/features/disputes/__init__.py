"""Disputes, the chips that are held over them, and their register."""
