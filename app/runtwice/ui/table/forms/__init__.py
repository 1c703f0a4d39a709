"""The few dialogs of the table: whatever needs letters."""
