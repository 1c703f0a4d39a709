"""The chains of entries, and the tables derived from them, in SQLite or PostgreSQL."""
