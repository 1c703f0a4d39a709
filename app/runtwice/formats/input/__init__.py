"""Lenient readers for what people write: hand files, rule files and table files."""
