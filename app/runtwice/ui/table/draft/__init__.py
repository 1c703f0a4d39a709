"""The hand that is being entered, and what follows from it. Pure: no Qt, no clock, no files."""
