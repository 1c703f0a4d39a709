"""The parts that only the floor's window and pages have."""
