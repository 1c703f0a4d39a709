"""The parts that every window is built from."""
